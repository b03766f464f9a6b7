"""What owners and the operator do to sites."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction

from core.ids import random_id
from core.refusals import BadInput
from sites.models import Account, Commenter, Provider, Role, Site, Token
from sites.models.site import new_secret
from sites.origins import clean_origins, clean_site_name, default_origins


@transaction.atomic
def create_site(
    *, name: str = "", title: str = "", origins: Iterable[str] = (), owner: Account | None = None
) -> Site:
    """With no name, the site gets a generated one: only the operator gives out domains."""
    name = clean_site_name(name) if name else f"site-{random_id(10)}"
    allowed = clean_origins(" ".join([*default_origins(name), *origins]))
    try:
        site = Site.objects.create(name=name, title=title, origins=allowed)
    except IntegrityError:
        raise BadInput("site_exists", f"There is already a site named {name}.") from None
    if owner:
        Role.objects.create(site=site, account=owner, kind=Role.Kind.OWNER)
    return site


@transaction.atomic
def allow_origin(*, site: Site, origin: str) -> None:
    site.origins = Site.objects.select_for_update().get(pk=site.pk).origins
    site.origins = clean_origins(" ".join([*site.origins, origin]))
    site.save(update_fields=["origins"])


@transaction.atomic
def rotate_sso_secret(*, site: Site) -> None:
    """Also sign out everyone whom the old secret let in, since it may have leaked."""
    site.sso_secret = new_secret()
    site.save(update_fields=["sso_secret"])
    signed_in = Commenter.objects.filter(site=site, provider=Provider.SSO)
    Token.objects.filter(site=site, commenter__in=signed_in).delete()
