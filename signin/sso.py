"""Reading the claim that a host site signs for one of its users."""

from typing import Annotated

import jwt
import msgspec
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from core.refusals import BadInput, BadToken
from sites.names import tidy_name

MAX_FRIENDS = 5000
CLOCK_SKEW_SECONDS = 5

Subject = Annotated[str, msgspec.Meta(pattern=r"\A[^\x00\ud800-\udfff]{1,255}\Z")] | int


class Claim(msgspec.Struct):
    """A host's user ids are often numbers, and its empty fields null."""

    sub: Subject
    name: str
    email: str | None = None
    role: str | None = None
    friends: Annotated[list[Subject], msgspec.Meta(max_length=MAX_FRIENDS)] | None = None


def read_claim(signed: str, secret: str) -> Claim:
    try:
        payload = jwt.decode(
            signed,
            secret,
            algorithms=["HS256"],
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["exp", "sub"], "verify_sub": False, "verify_iat": False},
        )
    except (jwt.InvalidTokenError, OverflowError, TypeError) as error:
        raise BadToken("bad_sso", f"The SSO claim was refused: {error}.") from error
    try:
        claim = msgspec.convert(payload, Claim)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadInput("bad_sso", f"The SSO claim was refused: {error}.") from error
    claim.name = tidy_name(claim.name)
    if not claim.name:
        raise BadInput("name_blank", "The SSO claim's name is blank.")
    try:
        validate_email(claim.email)
    except ValidationError:  # No reason to lock a reader out.
        claim.email = None
    return claim
