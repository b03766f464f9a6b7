"""The table of acts. The API, the queue, the console and People are drawn from it."""

from functools import partial

from moderation.acts import people, pins, verdicts
from moderation.acts.base import Act, Standing, Target
from moderation.history import Overrulers
from posting.models import State

_verdict = partial(
    Act, target=Target.COMMENT, revert=verdicts.revert_one, overruled_by=verdicts.OVERRULERS
)
_pin = partial(Act, target=Target.COMMENT, overruled_by=pins.OVERRULERS)
_trust = partial(
    Act,
    target=Target.PERSON,
    revert=people.revert_trust,
    overruled_by=Overrulers(on_person=("trust", "distrust")),
)


def _is_reader(standing: Standing, **facts: bool) -> bool:
    author = standing.author
    return bool(author and not author.role and all(getattr(author, f) == facts[f] for f in facts))


_TABLE = (
    _verdict(
        name="approve",
        label="Approve",
        done="Approved",
        phrase="approved {}",
        description="Publish a held comment, and settle its reports.",
        is_offered=lambda it: (
            it.state == State.HELD or (it.state == State.VISIBLE and it.is_reported)
        ),
        apply=verdicts.publish,
    ),
    _verdict(
        name="restore",
        label="Restore",
        done="Restored",
        phrase="restored {}",
        description="Publish a comment that was removed or marked as spam.",
        is_offered=lambda it: it.state in {State.REMOVED, State.SPAM},
        apply=verdicts.publish,
    ),
    _verdict(
        name="remove",
        label="Remove",
        done="Removed",
        phrase="removed {}",
        description="Hide a comment and keep its replies.",
        is_offered=lambda it: it.state in {State.VISIBLE, State.HELD} or it.is_reported,
        apply=partial(verdicts.hide, "remove"),
    ),
    _verdict(
        name="spam",
        label="Spam",
        done="Marked as spam",
        phrase="marked {} as spam",
        description="Hide a comment, and teach the site's spam filter.",
        is_offered=lambda it: it.state in {State.VISIBLE, State.HELD, State.REMOVED},
        apply=partial(verdicts.hide, "spam"),
    ),
    _pin(
        name="pin",
        label="Pin",
        done="Pinned",
        phrase="pinned {}",
        description="Put a comment first.",
        is_offered=lambda it: it.state == State.VISIBLE and not it.is_pinned,
        apply=pins.pin,
        revert=pins.revert_pin,
    ),
    _pin(
        name="unpin",
        label="Unpin",
        done="Unpinned",
        phrase="unpinned {}",
        description="Return a pinned comment to its place.",
        is_offered=lambda it: it.is_pinned,
        apply=pins.unpin,
        revert=pins.revert_unpin,
    ),
    _trust(
        name="trust",
        label="Trust",
        done="Trusted",
        phrase="trusted {}",
        description="Let no rule, filter or number of reports hold the author's comments.",
        is_offered=lambda it: it.state != State.DELETED and _is_reader(it, trusted=False),
        apply=partial(people.set_trusted, True),
    ),
    _trust(
        name="distrust",
        label="Stop trusting",
        done="Stopped trusting",
        phrase="stopped trusting {}",
        description="Put the author's comments under the site's rules again.",
        is_offered=partial(_is_reader, trusted=True),
        apply=partial(people.set_trusted, False),
    ),
    Act(
        name="ban",
        target=Target.PERSON,
        label="Ban",
        done="Banned",
        phrase="banned {}",
        description="Ban the author from this site, and remove their live chat.",
        terms=("reason", "minutes", "remove", "shorten"),
        is_offered=partial(_is_reader, is_banned=False),
        apply=people.ban,
        revert=people.revert_ban,
        overruled_by=Overrulers(on_person=("ban",)),
    ),
    Act(
        name="unban",
        target=Target.PERSON,
        label="Unban",
        done="Unbanned",
        phrase="unbanned {}",
        description="Lift the author's ban. What it removed stays removed.",
        is_offered=lambda it: bool(it.author and it.author.is_banned),
        apply=people.unban,
        revert=people.revert_unban,
        overruled_by=Overrulers(on_person=("ban", "unban")),
    ),
)

ACTS = {act.name: act for act in _TABLE}
