"""What the manual says a site's comments and people come to, in memory.

A method that is to be refused raises `Refused` with every code that applies, and changes nothing.
"""

import math
from dataclasses import dataclass, field

HELD_WORD = "perhaps"
REPORTS_TO_HOLD = 2
STANDING = {"visible", "held"}
OUTCOMES = {"approve": "visible", "restore": "visible", "remove": "removed", "spam": "spam"}


class Refused(Exception):
    pass


def refuse(**reasons):
    if codes := {code for code, applies in reasons.items() if applies}:
        raise Refused(codes)


@dataclass(eq=False)
class Ban:
    minutes: float = math.inf


FOR_GOOD = Ban()


@dataclass(eq=False)
class Person:
    name: str
    is_guest: bool = False
    is_moderator: bool = False
    trusted: bool = False
    ban: Ban | None = None
    is_erased: bool = False
    # After an erasure, whether a nameless record of them remains for a ban.
    is_known: bool = True

    @property
    def barriers(self):
        return {"banned": self.ban, "bad_token": self.is_erased}

    @property
    def is_exempt(self):
        return self.is_known and (self.is_moderator or self.trusted)


@dataclass(eq=False)
class Place:
    name: str
    is_live: bool = False
    has_ended: bool = False
    merged_into: "Place | None" = None

    @property
    def current(self):
        return self.merged_into.current if self.merged_into else self


@dataclass(eq=False, repr=False)
class Comment:
    author: Person
    place: Place
    parent: "Comment | None"
    text: str
    state: str
    is_held_by_reports: bool = False
    pinned: bool = False
    names_author: bool = True
    # How often its text or state has changed.
    changes: int = 0
    votes: dict = field(default_factory=dict)
    # For each reporter, the entry that settled their report.
    reports: dict = field(default_factory=dict)

    def __repr__(self):
        return f"<{self.state} {self.text!r} by {self.author.name} on {self.place.name}>"

    @property
    def open_reports(self):
        return {person for person, entry in self.reports.items() if entry is None}

    def move(self, state, is_held_by_reports=False):
        if self.state not in {state, "deleted"}:
            self.state, self.is_held_by_reports, self.pinned = state, is_held_by_reports, False
            self.text = "" if state == "deleted" else self.text
            self.changes += 1


@dataclass(eq=False)
class Entry:
    """`cause` is the ban that a removal was part of."""

    act: str
    person: Person
    comment: Comment | None = None
    before: dict = field(default_factory=dict)
    cause: "Entry | None" = None
    has_moved: bool = False
    is_undone: bool = False

    @property
    def stands(self):
        return not (self.is_undone or (self.cause and self.cause.is_undone))


class Readers:
    """What readers do."""

    def __init__(self):
        self.comments = []
        self.log = []

    def post(self, author, place, text, parent=None):
        refuse(**author.barriers, gone=parent and parent.state != "visible", ended=place.has_ended)
        self.comments.append(Comment(author, place, parent, text, self._judge(author, text)))
        return self.comments[-1]

    def edit(self, comment, text):
        refuse(
            **comment.author.barriers,
            not_author=not comment.names_author,
            gone=comment.state not in STANDING,
        )
        comment.text, comment.is_held_by_reports = text, False
        comment.changes += 1
        if comment.state == "visible":
            comment.move(self._judge(comment.author, text))

    def delete(self, comment):
        refuse(not_author=not comment.names_author)
        comment.move("deleted")

    def vote(self, voter, comment, value):
        is_own = voter is comment.author
        refuse(**voter.barriers, own_comment=is_own, gone=comment.state != "visible")
        comment.votes.pop(voter, None)
        comment.votes |= {voter: value} if value else {}

    def report(self, reporter, comment):
        is_on_screens = comment.state == "visible" or comment.is_held_by_reports
        is_own = reporter is comment.author
        refuse(**reporter.barriers, own_comment=is_own, no_comment=not is_on_screens)
        comment.reports.setdefault(reporter, None)
        may_hold = comment.state == "visible" and not (comment.pinned or comment.author.is_exempt)
        if may_hold and len(comment.open_reports) >= REPORTS_TO_HOLD:
            comment.move("held", is_held_by_reports=True)
            self.write("hold", comment.author, comment)

    def write(self, *details, **more):
        self.log.append(Entry(*details, **more))
        return self.log[-1]

    def by(self, person):
        return [comment for comment in self.comments if comment.author is person]

    def on(self, place):
        return [comment for comment in self.comments if comment.place.current is place.current]

    def is_shown(self, comment):
        """A hidden comment stays, as a tombstone, for the sake of its replies."""
        replies = (each for each in self.comments if each.parent is comment)
        return comment.state == "visible" or any(map(self.is_shown, replies))

    def _judge(self, author, text):
        return "held" if HELD_WORD in text and not author.is_exempt else "visible"


class Site(Readers):
    """What moderators do. An act returns its entry, or None if that was how things stood."""

    def decide(self, act, comment, cause=None):
        state = OUTCOMES[act]
        refuse(deleted=state == "visible" and comment.state == "deleted")
        if state == "visible":
            act = "restore" if comment.state in {"removed", "spam"} else "approve"
        was, had_pin = (comment.state, comment.is_held_by_reports), comment.pinned
        comment.move(state)
        if comment.state == was[0] and not comment.open_reports:
            return None
        before = {"state": was, "lost_pin": had_pin and not comment.pinned}
        entry = self.write(act, comment.author, comment, before, cause, comment.state != was[0])
        comment.reports |= dict.fromkeys(comment.open_reports, entry)
        return entry

    def set_pinned(self, comment, pinned):
        if comment.pinned == pinned:
            return None
        refuse(not_visible=comment.state != "visible")
        if rival := self._find_rival(comment):
            rival.pinned = False
        comment.pinned = pinned
        return self.write("pin" if pinned else "unpin", comment.author, comment, {"rival": rival})

    def set_trusted(self, person, trusted):
        if person.trusted == trusted:
            return None
        person.trusted = trusted
        return self.write("trust" if trusted else "distrust", person)

    def ban(self, person, cited, minutes, remove, shorten):
        """`before["clears"]` are the comments for a job to remove."""
        refuse(is_staff=person.is_moderator)

        def is_cleared(comment):
            is_chat = comment.place.is_live and (
                not minutes or not comment.place.has_ended or comment is cited
            )
            return is_chat or remove == "all" or (remove == "cited" and comment is cited)

        asked, old = Ban(minutes) if minutes else FOR_GOOD, person.ban
        if not old or asked.minutes > old.minutes or (shorten and asked.minutes < old.minutes):
            person.ban = asked
        clears = [each for each in self.by(person) if each.state in STANDING and is_cleared(each)]
        if person.ban is old and not clears and (remove != "all" or self._was_just_banned(person)):
            return None
        return self.write("ban", person, before={"ban": old, "set": person.ban, "clears": clears})

    def unban(self, person):
        refuse(is_staff=person.is_moderator)
        old, person.ban = person.ban, None
        return old and self.write("unban", person, before={"ban": old})

    def undo(self, entry):
        refuse(
            undone=not entry.stands,
            overruled=self.is_overruled(entry),
            no_author=not (entry.comment or entry.person.is_known),
            cannot_undo=not self.has_effect(entry),
        )
        comment = entry.comment
        changes = comment and comment.changes
        self.take_back(entry)
        entry.is_undone = True
        self.write("undo", entry.person, comment, has_moved=comment and comment.changes != changes)

    def is_overruled(self, entry):
        if entry.act in OUTCOMES:
            on_comment, on_person = {*OUTCOMES, "hold"}, {"ban"}
        elif entry.comment:
            on_comment, on_person = {"pin", "unpin"}, ()
        else:
            rivals = {"ban": {"ban"}, "unban": {"ban", "unban"}}
            on_comment, on_person = (), rivals.get(entry.act, {"trust", "distrust"})
        return any(
            (later.act in on_comment and later.comment is entry.comment)
            or (later.act in on_person and later.person is entry.person)
            for later in self.log[self.log.index(entry) + 1 :]
            if later.stands
        )

    def has_effect(self, entry):
        """Whether anything is left of it to take back."""
        comment = entry.comment
        match entry.act:
            case "pin":
                return comment.pinned
            case "unpin":
                is_free = not (comment.pinned or self._find_rival(comment))
                return is_free and comment.state == "visible"
            case "ban":
                return entry.person.ban is entry.before["set"] or entry.before["clears"]
            case "unban":
                lifted = entry.before["ban"]
                bans = (each for each in self.log if each.act == "ban")
                return next(each for each in bans if each.before["set"] is lifted).stands
            case "trust" | "distrust":
                return True
        return comment.state == OUTCOMES.get(entry.act)

    def take_back(self, entry):
        comment, person, before = entry.comment, entry.person, entry.before
        match entry.act:
            case "pin" | "unpin":
                comment.pinned = not comment.pinned
                if (rival := before["rival"]) and rival.state == "visible":
                    rival.pinned = True
            case "ban" | "unban":
                if entry.act == "unban" or person.ban is before["set"]:
                    person.ban = before["ban"]
            case "trust" | "distrust":
                person.trusted = entry.act == "distrust"
            case _:
                comment.move(*before["state"])
                comment.pinned |= before["lost_pin"] and not self._find_rival(comment)
                comment.reports |= {p: None for p, by in comment.reports.items() if by is entry}

    def _find_rival(self, comment):
        """A show has one pin."""
        others = (each for each in self.on(comment.place) if each is not comment and each.pinned)
        return next(others, None) if comment.place.is_live else None

    def _was_just_banned(self, person):
        theirs = [entry for entry in self.log if entry.person is person and not entry.cause]
        return theirs[-1].act == "ban" and theirs[-1].stands
