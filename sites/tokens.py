"""Bearer tokens. The host page's scripts can read one, so it is good for one site only."""

import hashlib
import re
import secrets
from base64 import urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from core.db import sql
from core.refusals import BadToken
from sites.access import get_staff_role
from sites.models import Account, Commenter, Provider, Site, Token

MODERATOR_LIFETIME = timedelta(hours=1)
SSO_LIFETIME = timedelta(days=1)
LIFETIME = timedelta(days=365)

# The site's name leads, so that looking a token up goes to one shard.
_TOKEN = re.compile(r"([a-z0-9.-]{1,100})_[0-9a-f]{48}")
_SITE = f"SELECT {sql.columns(Site)} FROM sites_site WHERE name = %s"  # noqa: S608
_BEARERS = f"""
    SELECT {sql.columns(Commenter)}, digest, moderates, t.created, expires
    FROM sites_token t JOIN sites_commenter ON id = commenter_id
        AND sites_commenter.site_id = t.site_id
    WHERE t.site_id = %s AND digest = ANY(%s::text[]) AND expires > %s
"""  # noqa: S608


class Session(NamedTuple):
    """What a good token stands for."""

    commenter: Commenter
    digest: str
    created: datetime
    expires: datetime


class Issued(NamedTuple):
    token: str
    expires: datetime


def issue_token(commenter: Commenter) -> Issued:
    token = f"{commenter.site_id}_{secrets.token_hex(24)}"
    if commenter.role:
        lifetime = MODERATOR_LIFETIME
    else:
        lifetime = SSO_LIFETIME if commenter.provider == Provider.SSO else LIFETIME
    row = Token.objects.create(
        digest=_digest(token),
        site_id=commenter.site_id,
        commenter=commenter,
        moderates=bool(commenter.role),
        expires=timezone.now() + lifetime,
    )
    return Issued(token, row.expires)


def revoke_token(session: Session) -> None:
    Token.objects.filter(site_id=session.commenter.site_id, digest=session.digest).delete()


def get_token(token: str) -> Session:
    if (session := _find([token]).get(token)) is None:
        raise bad_token()
    return session


def get_commenter(token: str) -> Commenter:
    return get_token(token).commenter


def get_commenters(tokens: Iterable[str]) -> dict[str, Commenter]:
    """Bad tokens are left out; `bad_token()` is the answer to them."""
    return {token: session.commenter for token, session in _find(tokens).items()}


def read_site_name(token: str) -> str:
    """The site that a token claims to be for, with no query."""
    if match := _TOKEN.fullmatch(token):
        return match[1]
    raise bad_token()


def bad_token() -> BadToken:
    return BadToken("bad_token", "Sign in first: the token is missing, expired or revoked.")


def _find(tokens: Iterable[str]) -> dict[str, Session]:
    by_site: dict[str, dict[str, str]] = defaultdict(dict)
    for token in tokens:
        if match := _TOKEN.fullmatch(token):
            by_site[match[1]][_digest(token)] = token
    found = {}
    for name, digests in by_site.items():
        for site_row in sql.execute(_SITE, [name]):
            site = sql.load(Site, site_row)
            rows = sql.execute(_BEARERS, [name, list(digests), timezone.now()])
            for *row, digest, moderates, created, expires in rows:
                commenter = sql.load(Commenter, row)
                commenter.site = site
                commenter.role = _current_role(commenter) if moderates else ""
                found[digests[digest]] = Session(commenter, digest, created, expires)
    return found


def _current_role(commenter: Commenter) -> str:
    """A token from before a promotion gains nothing, and one from before a demotion loses it."""
    if commenter.provider != Provider.ACCOUNT:
        return commenter.role
    account = Account.objects.filter(pk=commenter.subject).first()
    return get_staff_role(account, commenter.site_id) if account else ""


def _digest(token: str) -> str:
    return urlsafe_b64encode(hashlib.sha256(token.encode()).digest()).decode().rstrip("=")
