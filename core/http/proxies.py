"""Who is calling. Only configured proxies are believed."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings


@lru_cache(maxsize=4096)
def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def get_network(text: str) -> bytes:
    """What limits count as one address. That is a whole /64 of IPv6: a household has it all."""
    address = parse_address(text)
    return address.packed[:8] if address else b""


def is_trusted_proxy(peer: str) -> bool:
    address = parse_address(peer)
    return address is not None and any(address in net for net in settings.TRUSTED_PROXIES)


def client_address(peer: str, forwarded_for: str) -> str:
    """Walk X-Forwarded-For from the right, for as long as a trusted proxy is speaking."""
    for hop in reversed(forwarded_for.split(",")):
        if not is_trusted_proxy(peer) or (address := parse_address(hop.strip()[:64])) is None:
            break
        peer = str(address)
    return peer
