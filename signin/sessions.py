"""Finding or making the commenter who is signing in."""

from typing import Any

from django.utils import timezone

from core.db.sharding import update
from core.refusals import BadInput
from posting.words import find_word, fold
from signin.sso import read_claim
from sites.access import check_may_take_part
from sites.addresses import hash_address
from sites.limits import check_limit
from sites.models import Badge, Commenter, Provider, Site
from sites.models.commenter import new_commenter_id
from sites.names import clean_name

GUESTS_PER_ADDRESS_MINUTE = 300
GUESTS_PER_ADDRESS_DAY = 50_000
STAFF_TITLES = {"admin", "administrator", "host", "mod", "moderator", "owner", "staff"}


def sign_in_guest(*, site: Site, name: str, address: str) -> Commenter:
    check_may_take_part(Commenter(site=site, provider=Provider.GUEST))
    name = check_name(site, name)
    address_hash = hash_address(site, address)
    check_limit(f"guests:{address_hash}", GUESTS_PER_ADDRESS_MINUTE, 60)
    check_limit(f"guests-a-day:{address_hash}", GUESTS_PER_ADDRESS_DAY, 24 * 3600)
    subject = new_commenter_id()
    return sign_in(site=site, provider=Provider.GUEST, subject=subject, address=address, name=name)


def sign_in_with_sso(*, site: Site, signed: str, address: str) -> Commenter:
    claim = read_claim(signed, site.sso_secret)
    role = (claim.role or "").lower()
    return sign_in(
        site=site,
        provider=Provider.SSO,
        subject=str(claim.sub),
        address=address,
        name=claim.name,
        email=(claim.email or "")[:254],
        role=role if role in {Badge.MODERATOR, Badge.HOST} else "",
        friends=[str(friend) for friend in claim.friends or ()],
    )


def sign_in(*, site: Site, provider: str, subject: str, address: str, **fields: Any) -> Commenter:
    """Get or make a commenter, and bring the given fields up to date."""
    fields |= {"address_hash": hash_address(site, address), "address_seen": timezone.now()}
    commenter, is_new = Commenter.objects.get_or_create(
        site=site, provider=provider, subject=subject, defaults=fields
    )
    if not is_new:
        update(commenter, **fields)
    commenter.site = site
    return commenter


def check_name(site: Site, name: str) -> str:
    """Clean a name that a reader chose, and refuse one that passes for the site's staff."""
    name = clean_name(name)
    if find_word(site.banned_words, name):
        raise BadInput("name_banned", "This site does not allow that name.")
    staff = Commenter.objects.filter(site=site).exclude(role="").values_list("name", flat=True)
    # An account has no commenter until it first acts.
    team = site.roles.values_list("account__name", flat=True)
    taken = STAFF_TITLES.union(*map(_bare_forms, [*staff, *team]))
    if _bare_forms(name) & taken:
        raise BadInput("name_taken", "That name belongs to this site's moderators.")
    return name


def _bare_forms(name: str) -> set[str]:
    return {"".join(filter(str.isalnum, form)) or form for form in fold(name)}
