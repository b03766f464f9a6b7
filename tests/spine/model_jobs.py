"""The model's jobs. They say what a step may do and what the last must have done, in no order.

`follow` is given each comment's stored row after a step, and adopts the changes that are allowed.
Any other change is then a difference between the model and the database.
"""

from tests.spine.model import STANDING

BRINGING_BACK = {"approve", "restore", "undo"}


class Job:
    person = None

    def watch(self):
        """Take note of what has happened between steps."""

    def yields_to(self, earlier):
        """Whether its steps go to that job, as long as it lasts."""
        return False


class Clearing(Job):
    """It leaves alone what a moderator has published, or put back, since the ban."""

    def __init__(self, site, ban):
        self.site, self.ban, self.person = site, ban, ban.person
        self.allowed, self.owed = list(ban.before["clears"]), set(ban.before["clears"])

    def watch(self):
        later = self.site.log[self.site.log.index(self.ban) :]
        published = {e.comment for e in later if e.has_moved and e.act in BRINGING_BACK}
        self.allowed = [each for each in self.allowed if each not in published and self.ban.stands]
        self.owed &= {each for each in self.allowed if each.state in STANDING}

    def yields_to(self, earlier):
        return isinstance(earlier, Clearing) and earlier.person is self.person

    def follow(self, rows):
        for comment in self.allowed.copy():
            if comment.state in STANDING and rows[comment].state == "removed":
                self.site.decide("remove", comment, cause=self.ban)
                self.allowed.remove(comment)


class Restoring(Job):
    def __init__(self, site, ban):
        self.site, self.person = site, ban.person
        self.removals = [entry for entry in site.log if entry.cause is ban and not entry.is_undone]
        self.owed = set(self.removals)

    def watch(self):
        self.owed &= set(self._find_allowed())

    def follow(self, rows):
        for entry in self._find_allowed():
            if rows[entry.comment].state != "removed":
                self.site.take_back(entry)
                self.removals.remove(entry)

    def _find_allowed(self):
        site = self.site
        return [
            each for each in self.removals if site.has_effect(each) and not site.is_overruled(each)
        ]


class Erasing(Job):
    """A reported guest can still be banned, by the tombstones of what was reported."""

    def __init__(self, site, person):
        self.site, self.person = site, person
        for comment in site.comments:
            comment.reports.pop(person, None)
        may_escape = person.is_guest and not person.ban
        self.kept = {each for each in site.by(person) if may_escape and each.open_reports}
        person.is_erased = True
        person.is_known = bool(self.kept or (person.ban and not person.is_guest))

    @property
    def owed(self):
        named = {each for each in self.site.by(self.person) if each.names_author} - self.kept
        voted = {each for each in self.site.comments if self.person in each.votes}
        return named | voted | {each for each in self.kept if each.state != "deleted"}

    def follow(self, rows):
        for comment in self.site.by(self.person):
            if rows[comment].state == "deleted":
                comment.move("deleted")
                comment.names_author = comment in self.kept or bool(rows[comment].author_id)
        for comment in self.site.comments:
            if rows[comment].voters.isdisjoint({self.person}):
                comment.votes.pop(self.person, None)


class Merging(Job):
    """It has one step."""

    owed = ()

    def __init__(self, source, target):
        self.source, self.target = source, target

    def follow(self, rows):
        if self.source.current is not self.target.current:
            self.source.current.merged_into = self.target.current
