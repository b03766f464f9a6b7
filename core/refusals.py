"""The ways to say no. Views, hot routes and commands each present them in their own form."""

from typing import ClassVar


class Refusal(Exception):
    """A stable `code` for programs and a `detail` sentence for people.

    `values` are the facts in that sentence, so that no client has to read them out of it.
    """

    status: ClassVar[int]

    def __init__(self, code: str, detail: str, **values: object) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail
        self.values = values

    def __str__(self) -> str:
        return self.detail

    @property
    def body(self) -> dict[str, object]:
        return {"code": self.code, "detail": self.detail, **self.values}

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


class Conflict(Refusal):
    """Someone else got there first."""

    status = 409


class TooLarge(Refusal):
    status = 413

    def __init__(self, limit_bytes: int) -> None:
        detail = f"The request is larger than {limit_bytes:,} bytes."
        super().__init__("too_large", detail, limit=limit_bytes)


class TooFast(Refusal):
    status = 429

    def __init__(self, code: str, detail: str, retry_after: int) -> None:
        super().__init__(code, detail, retry_after=retry_after)
        self.retry_after = retry_after

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)}


class Unavailable(Refusal):
    status = 503

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": "1"}


class Busy(Unavailable):
    """A wait for a lock, or for a turn, ran out."""

    def __init__(self) -> None:
        super().__init__("busy", "That is being changed just now. Try again in a moment.")
