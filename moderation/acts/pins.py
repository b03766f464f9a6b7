"""Pinning and unpinning."""

from moderation import log
from moderation.acts.base import Case
from moderation.history import Overrulers
from moderation.models import LogEntry
from posting import posts
from posting.kinds import kind_of
from posting.models import State

OVERRULERS = Overrulers(on_comment=("pin", "unpin"))


def pin(case: Case) -> LogEntry | None:
    rival = kind_of(case.post).find_rival_pin(case.post)
    if not posts.set_pinned(case.post, True):
        return None
    before = {"rival": rival.key} if rival else {}
    return log.write(
        case.moderator, "pin", case.terms.reason, before=before, **log.about(case.post)
    )


def unpin(case: Case) -> LogEntry | None:
    if not posts.set_pinned(case.post, False):
        return None
    return log.write(case.moderator, "unpin", case.terms.reason, **log.about(case.post))


def revert_pin(case: Case, entry: LogEntry) -> bool:
    """The comment whose pin it took gets that back."""
    if not posts.set_pinned(case.post, False):
        return False
    for rival in posts.find_posts([entry.site_id], [entry.before.get("rival", "")]).values():
        if rival.state == State.VISIBLE:
            posts.set_pinned(rival, True)
    return True


def revert_unpin(case: Case, _entry: LogEntry) -> bool:
    """A newer pin stays."""
    is_free = case.post.state == State.VISIBLE and not kind_of(case.post).find_rival_pin(case.post)
    return is_free and posts.set_pinned(case.post, True)
