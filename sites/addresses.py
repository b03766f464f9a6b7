"""Readers' network addresses are kept only as keyed hashes, and not for long."""

import hmac
from datetime import timedelta
from ipaddress import IPv6Address

from django.conf import settings

from core.http.proxies import parse_address
from sites.models import Site

ADDRESS_LIFETIME = timedelta(days=30)


def hash_address(site: Site, address: str) -> str:
    """Differs from site to site. An IPv6 /64 counts as one address: a household has it all."""
    parsed = parse_address(address)
    network = parsed.packed[: 8 if isinstance(parsed, IPv6Address) else 4] if parsed else b""
    message = f"address {site.name} ".encode() + network
    return hmac.digest(settings.SECRET_KEY.encode(), message, "sha256")[:16].hex()
