"""Choosing what a viewer sees of one second's comments."""

from collections import Counter
from collections.abc import Collection, Container, Iterable
from typing import Literal

import msgspec

from live.feed.rating import STAFF
from live.ids import TIME_LENGTH

PER_SECOND = 10
PER_VOICE = 2


class ShownComment(msgspec.Struct, omit_defaults=True):
    """A live comment as viewers get it."""

    id: str
    user: str
    user_id: str
    text: str
    badge: str
    role: Literal["host", "moderator"] | None = None
    friend: bool = False
    at: float | None = None


class FeedComment(msgspec.Struct, array_like=True, frozen=True, gc=False):
    """A live comment as it travels between processes. `alias` is its author's name in SSO."""

    id: str
    user: str
    user_id: str
    text: str
    badge: str
    rating: int
    alias: str = ""

    def show(self, *, friend: bool = False, at: float | None = None) -> ShownComment:
        role = _ROLES.get(self.badge)
        return ShownComment(
            self.id, self.user, self.user_id, self.text, self.badge, role, friend, at
        )


_ROLES: dict[str, Literal["host", "moderator"]] = {"host": "host", "moderator": "moderator"}


def pick(cards: Collection[FeedComment], friends: Container[FeedComment] = ()) -> list[FeedComment]:
    """All of them if they fit, else the best. Either way in the order of posting."""
    chosen = cards if len(cards) <= PER_SECOND else _best(cards, friends)
    return sorted(chosen, key=_id)


def add_friends(
    picked: Iterable[FeedComment], friends: frozenset[FeedComment]
) -> list[FeedComment]:
    """Redo a sampled second for one viewer.

    This equals `pick` over the whole second: friends only push out the worst of the best.
    """
    return sorted(_best(friends.union(picked), friends), key=_id)


def _best(cards: Iterable[FeedComment], friends: Container[FeedComment]) -> list[FeedComment]:
    def rank(card: FeedComment) -> tuple[bool, bool, int, str]:
        # The random end of the id breaks ties: the same everywhere, and blind to who was first.
        return card.rating < STAFF, card not in friends, -card.rating, card.id[TIME_LENGTH:]

    best = []
    voices: Counter[str] = Counter()
    for card in sorted(cards, key=rank):
        voices[card.user_id] += 1
        if voices[card.user_id] <= PER_VOICE or card.rating == STAFF:
            best.append(card)
            if len(best) == PER_SECOND:
                break
    return best


def _id(card: FeedComment) -> str:
    return card.id
