"""Acts in words: for the log, for whoever has just acted, and for whoever came second."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.utils.text import capfirst

from moderation.acts.base import Target
from moderation.acts.table import ACTS
from moderation.history import find_latest, find_undos
from moderation.models import HOLD, UNDO, LogEntry
from posting.models import Post, State
from sites.models import FOR_GOOD

DONE = {name: act.done for name, act in ACTS.items()} | {HOLD: "Held", UNDO: "Undid"}

_PHRASES = {name: act.phrase for name, act in ACTS.items()}
_PHRASES |= {HOLD: "had {} held by reporting it", UNDO: "undid an act on {}"}


class Change(NamedTuple):
    """Why a comment is as it is. `act` is an act's name, "edit" or "delete"."""

    act: str
    by: str
    sentence: str


def describe_ban(until: datetime) -> str:
    return "Banned for good" if until >= FOR_GOOD else f"Banned until {until:%d %b %Y, %H:%M} UTC"


def summarize(entry: LogEntry) -> str:
    """A line of the log, such as "Banned for good, removing 2 comments"."""
    done = DONE.get(entry.act, entry.act)
    if entry.act == UNDO and entry.cause:
        return f"{done} “{DONE.get(entry.cause.act, entry.cause.act)}”"
    if entry.until is None:
        return done + (" with a ban" if entry.cause_id else "")
    return describe_ban(entry.until) + _removing(entry.swept)


def describe_done(entries: Iterable[LogEntry]) -> list[str]:
    """A sentence for each act among some that were just done, such as "Removed 2 comments."."""
    counts: Counter[str] = Counter()
    swept: Counter[str] = Counter()
    for entry in entries:
        counts[entry.act] += 1
        swept[entry.act] += entry.swept
    return [f"{capfirst(_count(act, n))}{_removing(swept[act])}." for act, n in counts.items()]


def tell(entry: LogEntry) -> str:
    """Who did what, such as "Mia marked this comment as spam"."""
    is_on_person = entry.act in ACTS and ACTS[entry.act].target is Target.PERSON
    phrase = _PHRASES.get(entry.act, "acted on {}")
    done = phrase.format("this person" if is_on_person else "this comment")
    return f"{entry.who} {done}{' with a ban' if entry.cause_id and entry.act != UNDO else ''}"


def explain(posts: Collection[Post]) -> dict[str, Change]:
    """By key, the last change to each of the comments that have had any."""
    changed = [post for post in posts if post.revision]
    latest = find_latest({post.site_id for post in changed}, [post.key for post in changed])
    undos = find_undos(latest.values())
    changes = {}
    for post in changed:
        entry = latest.get(post.key)
        # A ban's undo has no entry for each comment, which it moved on by one revision.
        if entry in undos and entry.revision == post.revision - 1:
            entry = undos[entry]
        elif entry and entry.revision != post.revision:
            entry = None
        changes[post.key] = _explain_act(entry) if entry else _explain_own(post)
    return changes


def _explain_act(entry: LogEntry) -> Change:
    return Change(entry.act, entry.who, f"{tell(entry)}.")


def _explain_own(post: Post) -> Change:
    if post.state == State.DELETED:
        return Change("delete", "", "Its author deleted this comment.")
    return Change("edit", post.author_name, "Its author edited this comment.")


def _count(act: str, count: int) -> str:
    if act == UNDO:
        return f"undid {count:,} act{pluralize(count)}"
    noun = "person,people" if ACTS[act].target is Target.PERSON else "comment,comments"
    return ACTS[act].phrase.format(f"{count:,} {pluralize(count, noun)}")


def _removing(count: int) -> str:
    return f", removing {count:,} comment{pluralize(count)}" if count else ""
