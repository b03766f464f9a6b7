"""Who may do what on a site."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet

from core.db.sharding import update
from core.refusals import Forbidden, Missing
from sites.install_checks import record_widget_load
from sites.models import FOR_GOOD, Account, Badge, Commenter, Provider, Role, Rules, Site
from sites.names import tidy_name

STAFF = (Role.Kind.OWNER, Role.Kind.MODERATOR)
OWNERS = (Role.Kind.OWNER,)


def site_key(name: str) -> str:
    """The key to look up for a site's name, as it is spelled in a snippet or a command."""
    return name.strip().lower()


def get_site(name: str) -> Site:
    try:
        return Site.objects.get(name=site_key(name))
    except Site.DoesNotExist:
        raise no_such_site(name) from None


def no_such_site(name: str) -> Missing:
    return Missing("unknown_site", f"There is no site named {name[:100]!r}.")


def check_origin(site: Site, origin: str) -> None:
    """An empty origin is a server, or one of Hubbub's own pages."""
    if origin and origin not in site.origins:
        record_widget_load(site.name, "", origin)
        raise Forbidden("wrong_origin", f"The site has not allowed comments from {origin[:300]}.")


def check_belongs(commenter: Commenter, site_name: str) -> None:
    if commenter.site_id != site_key(site_name):
        raise Forbidden("wrong_site", "This token is for another site.")


def check_not_banned(commenter: Commenter) -> None:
    if commenter.is_banned and (until := commenter.banned_until):
        raise banned(until)


def banned(until: datetime) -> Forbidden:
    if until >= FOR_GOOD:
        return Forbidden("banned", "You are banned from this site.")
    detail = f"You are banned from this site until {until:%Y-%m-%d %H:%M} UTC."
    return Forbidden("banned", detail, until=until.isoformat())


def check_may_take_part(commenter: Commenter) -> None:
    """The check for a post, a vote or a report."""
    check_not_banned(commenter)
    who = commenter.site.who_may_post
    if who == Rules.Who.MEMBERS and commenter.is_guest:
        raise Forbidden("sign_in_required", "Sign in to take part on this site.")
    if who == Rules.Who.SSO and commenter.provider not in {Provider.SSO, Provider.ACCOUNT}:
        raise Forbidden("sign_in_required", "Sign in with this site's own account to take part.")


def check_moderates(commenter: Commenter, site_id: str) -> None:
    if commenter.site_id != site_id:
        raise Missing("not_found", "There is no such thing on your site.")
    if not commenter.role:
        raise Forbidden("not_moderator", "Only a moderator can do that.")
    check_not_banned(commenter)


def get_site_ids(account: Account, roles: Collection[str] = STAFF) -> list[str] | None:
    """The sites where the account has one of these roles; None, for all, if it is an operator."""
    if account.is_superuser:
        return None
    return list(account.roles.filter(kind__in=roles).values_list("site_id", flat=True))


def get_sites(account: Account, roles: Collection[str] = STAFF) -> QuerySet[Site]:
    ids = get_site_ids(account, roles)
    return Site.objects.all() if ids is None else Site.objects.filter(name__in=ids)


def get_staff_role(account: Account, site_id: str) -> str:
    """The `Commenter.role` that an account's place on a site is worth: "" for none."""
    if not account.is_active:
        return ""
    kind = account.roles.filter(site_id=site_id).values_list("kind", flat=True).first()
    if kind == Role.Kind.OWNER or (kind is None and account.is_superuser):
        return Badge.HOST.value
    return Badge.MODERATOR.value if kind else ""


def get_staff_commenter(account: Account, site: Site) -> Commenter:
    """Who an account acts as on a site, in the admin and in the widget."""
    role = get_staff_role(account, site.name)
    if not role:
        raise no_such_site(site.name)
    # Readers see this name, so it never falls back to the e-mail address.
    fields = {"name": tidy_name(account.name) or role.capitalize(), "role": role}
    commenter, _ = Commenter.objects.get_or_create(
        site=site,
        provider=Provider.ACCOUNT,
        subject=str(account.pk),
        defaults={"account": account, **fields},
    )
    if (commenter.name, commenter.role) != tuple(fields.values()):
        update(commenter, **fields)
    commenter.site = site
    return commenter
