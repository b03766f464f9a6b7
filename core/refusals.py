"""The ways to say no. Views, hot routes and commands each present them in their own form."""

from typing import ClassVar


class Refusal(Exception):
    """A stable `code` for programs and a `detail` sentence for people."""

    status: ClassVar[int]

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail

    @property
    def body(self) -> dict[str, str]:
        return {"code": self.code, "detail": self.detail}

    @property
    def headers(self) -> dict[str, str]:
        return {}


class BadInput(Refusal):
    status = 400


class BadToken(Refusal):
    status = 401

    @property
    def headers(self) -> dict[str, str]:
        return {"WWW-Authenticate": "Bearer"}


class Forbidden(Refusal):
    status = 403


class Missing(Refusal):
    """Also for what belongs to another site, so that its existence does not leak."""

    status = 404


class TooLarge(Refusal):
    status = 413

    def __init__(self, limit_bytes: int) -> None:
        super().__init__("too_large", f"The request is larger than {limit_bytes:,} bytes.")


class TooFast(Refusal):
    status = 429

    def __init__(self, code: str, detail: str, retry_after: int) -> None:
        super().__init__(code, detail)
        self.retry_after = retry_after

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)}


class Unavailable(Refusal):
    status = 503

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": "1"}
