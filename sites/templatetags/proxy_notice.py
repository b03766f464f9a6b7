"""The overview's notice about proxies that are not believed."""

from django import template

from core.http.unknown_proxies import list_unknown_proxies
from sites.models import Account

register = template.Library()


@register.inclusion_tag("sites/proxy_notice.html")
def proxy_notice(account: Account) -> dict[str, list[str]]:
    """For operators alone: nobody else can mend it, and an address may be a visitor's."""
    return {"proxies": list_unknown_proxies() if account.is_superuser else []}
