"""Choosing what a viewer sees of one second's comments."""

from collections import Counter
from collections.abc import Collection, Container, Iterable

from live.feed.rating import STAFF
from live.ids import TIME_LENGTH
from live.schemas import FeedComment

PER_SECOND = 10
PER_VOICE = 2


def pick(
    comments: Collection[FeedComment], friends: Container[FeedComment] = ()
) -> list[FeedComment]:
    """All of them if they fit, else the best. Either way in the order of posting."""
    chosen = comments if len(comments) <= PER_SECOND else _best(comments, friends)
    return sorted(chosen, key=_id)


def add_friends(
    picked: Iterable[FeedComment], friends: frozenset[FeedComment]
) -> list[FeedComment]:
    """Redo a sampled second for one viewer.

    This equals `pick` over the whole second: friends only push out the worst of the best.
    """
    return sorted(_best(friends.union(picked), friends), key=_id)


def _best(comments: Iterable[FeedComment], friends: Container[FeedComment]) -> list[FeedComment]:
    def rank(comment: FeedComment) -> tuple[bool, bool, int, str]:
        # The random end of the id breaks ties: the same everywhere, and blind to who was first.
        return (
            comment.rating < STAFF,
            comment not in friends,
            -comment.rating,
            comment.id[TIME_LENGTH:],
        )

    best = []
    voices: Counter[str | None] = Counter()
    for comment in sorted(comments, key=rank):
        voices[comment.author.id] += 1
        if voices[comment.author.id] <= PER_VOICE or comment.rating == STAFF:
            best.append(comment)
            if len(best) == PER_SECOND:
                break
    return best


def _id(comment: FeedComment) -> str:
    return comment.id
