"""Feeding a site's decisions, and its imported spam, to its filter."""

import time
from collections.abc import Iterator
from heapq import merge

from moderation.models import LogEntry, StaleFilter
from posting.kinds import KINDS
from posting.models import Reason, State
from posting.posts import find_posts
from posting.spam import MAX_EXAMPLES_PER_CLASS, learn

SWEEP_SECONDS = 10


def request_retraining(site_id: str) -> None:
    """However often it is asked, a site is trained once in the next sweep."""
    StaleFilter.objects.bulk_create([StaleFilter(site_id=site_id)], ignore_conflicts=True)


def train_stale_filters() -> None:
    """Longest waiting first, until the next sweep is due."""
    deadline = time.monotonic() + SWEEP_SECONDS
    for stale in StaleFilter.objects.order_by("noted"):
        if time.monotonic() > deadline:
            return
        # Taken first, so that a decision made during training asks for another round.
        if StaleFilter.objects.filter(site_id=stale.site_id).delete()[0]:
            learn(stale.site_id, get_examples(stale.site_id))


def get_examples(site_id: str) -> Iterator[tuple[str, bool]]:
    """Pairs of text and whether it is spam: what moderators approved, then the newest.

    They are read from the comments as they stand, so an undo or an erasure needs no unlearning.
    """
    approvals = LogEntry.objects.filter(site_id=site_id, act__in=["approve", "restore"])
    keys = approvals.order_by("-id").values_list("post_key", flat=True)
    approved = find_posts([site_id], keys[: MAX_EXAMPLES_PER_CLASS // 2]).values()
    yield from ((post.text, False) for post in approved if post.state == State.VISIBLE)
    batches = []
    for kind in KINDS.values():
        rows = kind.select([site_id]).order_by("-created")
        # What the filter itself marked would only teach it its own mistakes.
        spam = rows.filter(state=State.SPAM).exclude(reason=Reason.SPAM)
        batches += [
            some.values_list("created", "text", "state")[:MAX_EXAMPLES_PER_CLASS]
            for some in (spam, rows.filter(state=State.VISIBLE))
        ]
    yield from ((text, state == State.SPAM) for _, text, state in merge(*batches, reverse=True))
