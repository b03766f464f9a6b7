"""Plain-text mail, and sending it while someone waits."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from smtplib import SMTPRecipientsRefused
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.core.mail.message import sanitize_address
from django.core.validators import validate_email
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.crypto import salted_hmac

from core.refusals import BadInput, Forbidden, TooFast, Unavailable
from sites.limits import Limit, use

logger = logging.getLogger(__name__)

MAILS_PER_MAILBOX_HOUR = 5
MAX_EMAIL_CHARACTERS = 254


def write_mail(template: str, context: dict[str, Any], *, to: str, language: str) -> EmailMessage:
    """A template's first paragraph is the subject, and the rest is the body."""
    with translation.override(language):
        subject, _, body = render_to_string(template, context).strip().partition("\n\n")
    headers = {"Auto-Submitted": "auto-generated"}
    return EmailMessage(" ".join(subject.split()), f"{body}\n", to=[to], headers=headers)


def clean_email(email: str) -> str:
    email = email.strip().lower()
    try:
        validate_email(email)
        sanitize_address(email, "utf-8")
    except (ValidationError, ValueError):
        raise _bad_email() from None
    if len(email) > MAX_EMAIL_CHARACTERS:
        raise _bad_email()
    return email


def digest_email(email: str) -> str:
    return salted_hmac("e-mail address", email.lower(), algorithm="sha256").hexdigest()


def check_mail_enabled() -> None:
    if not settings.MAIL_ENABLED:
        raise Forbidden("no_mail", "This install has no mail server, so it cannot send mail.")


def check_may_mail(email: str, asker: Limit) -> None:
    """Anyone can name any address, so both the asker and the mailbox have a limit."""
    check_mail_enabled()
    local, _, domain = email.rpartition("@")
    mailbox = digest_email(f"{local.partition('+')[0]}@{domain}")
    for limit in (asker, Limit(f"mailbox:{mailbox}", MAILS_PER_MAILBOX_HOUR, 3600)):
        [wait] = use([limit])
        if wait:
            raise TooFast("too_much_mail", "Too many mails were asked for. Try again later.", wait)


@contextmanager
def refusing_mail_errors() -> Iterator[None]:
    try:
        yield
    except SMTPRecipientsRefused:
        raise _bad_email() from None
    except OSError as error:
        logger.warning("The mail server is away: %s", error)
        raise Unavailable("mail_failed", "The mail could not be sent. Try again later.") from None


def _bad_email() -> BadInput:
    return BadInput("bad_email", "Mail cannot be sent to that address.")
