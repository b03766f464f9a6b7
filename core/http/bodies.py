"""Reading a JSON request body."""

from typing import TypeVar

import msgspec

from core.refusals import BadInput, Refusal

T = TypeVar("T")

# Room for the longest comment that a site may allow, with every character escaped.
MAX_BODY_BYTES = 256 * 1024
# In each such period, a request must end or bring this much more of its body.
STALL_SECONDS = 30
STALL_BYTES = 16 * 1024


class Stalled(Refusal):
    status = 408

    def __init__(self) -> None:
        super().__init__("too_slow", "The request's body did not arrive in time.")


def decode_body(body: bytes, shape: type[T]) -> T:
    """An empty body counts as an empty object."""
    try:
        return msgspec.json.decode(body or b"{}", type=shape)
    except msgspec.ValidationError as error:
        raise BadInput("invalid", f"{error}.") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise BadInput("bad_json", f"The body is not JSON in UTF-8: {error}.") from error
    except RecursionError as error:
        raise BadInput("bad_json", "The body is nested too deeply.") from error
