"""One-time codes, which every sign-in by e-mail or popup ends with.

The widget holds a ticket, and the person who proved who they are gets the code. A token takes
both, so luring someone through a sign-in that another began gives that other nothing.
"""

import secrets
import unicodedata
from dataclasses import dataclass

from django.core.cache import cache

from core.refusals import BadInput, Forbidden, TooFast
from signin.mail import check_may_mail, clean_email, refusing_mail_errors, write_mail
from signin.sessions import check_name, sign_in
from sites.access import get_staff_commenter
from sites.addresses import hash_address
from sites.limits import Limit, use
from sites.models import Account, Commenter, Provider, Site

TICKET = r"^[A-Za-z0-9_-]{7,64}$"
CODE_DIGITS = 8
CODE_SECONDS = 600
TRIES_PER_TICKET = 5
# High, because a stadium or an office shares one address.
MAILS_PER_ADDRESS_HOUR = 100


@dataclass(frozen=True)
class Identity:
    """Someone whose sign-in has been checked. `email` is empty unless it is known to be theirs."""

    provider: str
    subject: str
    name: str
    email: str = ""


def check_takes_members(site: Site) -> None:
    if site.who_may_post == Site.Who.SSO:
        raise Forbidden("sign_in_required", "Sign in with this site's own account to take part.")


def mail_code(*, site: Site, email: str, name: str, language: str, address: str) -> str:
    """Send a code, and return the ticket that goes with it."""
    check_takes_members(site)
    email = clean_email(email)
    identity = Identity(Provider.EMAIL.value, email, check_name(site, name), email)
    # Hashed for no site in particular, so that asking on many sites gains nothing.
    asker = f"codes:{hash_address(Site(name=''), address)}"
    check_may_mail(email, Limit(asker, MAILS_PER_ADDRESS_HOUR, 3600))
    ticket = secrets.token_urlsafe()
    context = {"site": site, "code": issue_code(site=site, ticket=ticket, identity=identity)}
    with refusing_mail_errors():
        write_mail("signin/code.txt", context, to=email, language=language).send()
    return ticket


def issue_code(*, site: Site, ticket: str, identity: Identity) -> str:
    """Return the code, spaced for reading."""
    code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
    cache.set(_key(site, ticket), (code, identity), CODE_SECONDS)
    # Around a plain space, right-to-left text would swap the halves.
    return f"{code[:4]}\N{NO-BREAK SPACE}{code[4:]}"


def redeem_code(*, site: Site, ticket: str, typed: str, address: str) -> Commenter:
    key = _key(site, ticket)
    [wait] = use([Limit(key, TRIES_PER_TICKET, CODE_SECONDS)])
    if wait:
        cache.delete(key)
        raise TooFast("too_many_tries", "Too many wrong codes. Ask for a new one.", wait)
    code, identity = cache.get(key, ("", None))
    digits = "".join(str(unicodedata.decimal(each)) for each in typed if each.isdecimal())
    # Of two requests at once, only one deletes the key.
    if not (identity and secrets.compare_digest(code, digits) and cache.delete(key)):
        raise _wrong_code()
    if identity.provider != Provider.ACCOUNT:
        return sign_in(site=site, address=address, **vars(identity))
    if account := Account.objects.filter(pk=identity.subject).first():
        return get_staff_commenter(account, site)
    raise _wrong_code()


def _key(site: Site, ticket: str) -> str:
    return f"code:{site.name}:{ticket}"


def _wrong_code() -> BadInput:
    return BadInput("wrong_code", "That code is wrong or has expired.")
