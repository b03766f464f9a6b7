"""Acts in words: for the log, for whoever has just acted, and for whoever came second."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.utils.text import capfirst
from django.utils.timesince import timeuntil

from moderation.acts.base import Target
from moderation.acts.table import ACTS
from moderation.acts.verdicts import OUTCOMES
from moderation.history import find_latest, find_undos
from moderation.models import HOLD, UNDO, LogEntry
from posting.models import Post, State
from sites.models import FOR_GOOD, Commenter

NAMELESS = "Deleted account"
DONE = {name: act.done for name, act in ACTS.items()} | {HOLD: "Held", UNDO: "Undid"}

_PHRASES = {name: act.phrase for name, act in ACTS.items()}
_PHRASES |= {HOLD: "had {} held by reporting it", UNDO: "undid an act on {}"}


class Change(NamedTuple):
    """Why a comment is as it is. `act` is an act's name, "edit" or "delete"."""

    act: str
    by: str
    sentence: str
    entry: LogEntry | None = None


def describe_ban(until: datetime) -> str:
    return "Banned for good" if until >= FOR_GOOD else f"Banned until {until:%d %b %Y, %H:%M} UTC"


def describe_standing_ban(person: Commenter) -> str:
    ban = describe_ban(person.banned_until or FOR_GOOD)
    return f"{person.name or NAMELESS} is already {ban[0].lower()}{ban[1:]}."


def has_left_ban(entry: LogEntry) -> bool:
    """Whether it is a ban that found one at least as long, and so only removed comments."""
    earlier = entry.before.get("banned_until")
    return bool(earlier) and datetime.fromisoformat(str(earlier)) == entry.until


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
    by_act = defaultdict(list)
    swept = 0
    for entry in entries:
        if has_left_ban(entry):
            swept += entry.swept
        else:
            by_act[entry.act].append(entry)
    sentences = [
        _count(act, some) + _removing(sum(e.swept for e in some)) for act, some in by_act.items()
    ]
    if swept:
        sentences.append(f"removed {swept:,} comment{pluralize(swept)}")
    return [f"{capfirst(sentence)}." for sentence in sentences]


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


def explain_dismissals(posts: Collection[Post]) -> dict[str, Change]:
    """By key, the last act that settled a comment's reports and left its revision as it was."""
    entries = LogEntry.objects.filter(
        site_id__in={post.site_id for post in posts},
        post_key__in=[post.key for post in posts],
        act__in=OUTCOMES,
        revision=None,
    )
    return {entry.post_key: _explain_act(entry) for entry in entries.order_by("id")}


def _explain_act(entry: LogEntry) -> Change:
    return Change(entry.act, entry.who, f"{tell(entry)}.", entry)


def _explain_own(post: Post) -> Change:
    if post.state == State.DELETED:
        return Change("delete", "", "Its author deleted this comment.")
    return Change("edit", post.author_name, "Its author edited this comment.")


def _count(act: str, entries: Sequence[LogEntry]) -> str:
    count, first = len(entries), entries[0]
    if act == UNDO:
        return f"undid {count:,} act{pluralize(count)}"
    if ACTS[act].target is Target.COMMENT:
        whom = f"{count:,} comment{pluralize(count)}"
    elif count == 1 and first.author:
        whom = first.author.name or "a deleted account"
    else:
        whom = f"{count:,} {pluralize(count, 'person,people')}"
    return ACTS[act].phrase.format(whom) + _for_how_long(first)


def _for_how_long(entry: LogEntry) -> str:
    if entry.until is None:
        return ""
    if entry.until >= FOR_GOOD:
        return " for good"
    # The entry is a moment younger than the ban, and `timeuntil` rounds down.
    length = timeuntil(entry.until + timedelta(seconds=30), entry.created)
    return " for " + " ".join(length.split())


def _removing(count: int) -> str:
    return f", removing {count:,} comment{pluralize(count)}" if count else ""
