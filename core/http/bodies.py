"""Reading a JSON request body."""

from typing import TypeVar

import msgspec

from core.refusals import BadInput

T = TypeVar("T")

# Room for the longest comment that a site may allow, with every character escaped.
MAX_BODY_BYTES = 256 * 1024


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
