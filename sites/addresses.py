"""Readers' network addresses are kept only as keyed hashes, and not for long."""

import hmac
from datetime import timedelta

from django.conf import settings

from core.http.proxies import get_network
from sites.models import Commenter, Site

ADDRESS_LIFETIME = timedelta(days=30)


def hash_address(site: Site, address: str) -> str:
    """Differs from site to site."""
    message = f"address {site.name} ".encode() + get_network(address)
    return hmac.digest(settings.SECRET_KEY.encode(), message, "sha256")[:16].hex()


def hash_guest_address(commenter: Commenter, address: str) -> str:
    """Guests can take any number of tokens, so rules follow their address. Others get ""."""
    return hash_address(commenter.site, address) if commenter.is_guest else ""
