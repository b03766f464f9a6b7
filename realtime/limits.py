"""How many sockets and streams one address may hold open in this process."""

from collections import Counter
from typing import NamedTuple

from django.conf import settings

from core.concurrency.loops import per_loop
from core.http.proxies import get_network
from core.refusals import TooFast

# Anyone can make up pages without end, and each costs a room and a subscription in Redis.
MAX_UNKNOWN_PAGES_PER_ADDRESS = 500
RETRY_SECONDS = 30


class TooManyConnections(TooFast):
    def __init__(self) -> None:
        detail = "Too many connections are open from this address. Try again later."
        super().__init__("too_many_connections", detail, RETRY_SECONDS)


class Slot(NamedTuple):
    """One open connection's share of a limit. Release it once, when the connection ends."""

    limit: str
    network: bytes

    def release(self) -> None:
        taken = _get_taken()
        taken[self] -= 1
        if not taken[self]:
            del taken[self]


_get_taken = per_loop(Counter[Slot])


def take_connection_slot(address: str) -> Slot:
    return _take(Slot("connections", get_network(address)), settings.CONNECTIONS_PER_ADDRESS)


def take_unknown_page_slot(address: str) -> Slot:
    return _take(Slot("unknown pages", get_network(address)), MAX_UNKNOWN_PAGES_PER_ADDRESS)


def _take(slot: Slot, most: int) -> Slot:
    taken = _get_taken()
    if taken[slot] >= most:
        raise TooManyConnections
    taken[slot] += 1
    return slot
