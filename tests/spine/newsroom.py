"""A cast on a stage, and their moves. Each is made both in the model and for real."""

import itertools
from functools import partial

from comments.kind import NESTED
from live.kind import LIVE
from moderation import reports
from moderation.acts import ACTS, Removal, Standing, Target, Terms, perform, undo
from posting.drafts import Draft
from posting.models import split_key
from posting.pipeline import post_comment
from sites.models import Commenter
from tests.spine import model, model_jobs
from tests.spine.model import Person, Place
from tests.spine.stage import Stage


def pick(items, number):
    return items[-1 - number % len(items)]


class Newsroom:
    def __init__(self, client):
        super().__init__()
        self.readers = [Person("Ana"), Person("Gus", is_guest=True)]
        self.readers += [Person("Cyril"), Person("Hal", is_guest=True)]
        self.moderators = [Person("Lia", is_moderator=True), Person("Mia", is_moderator=True)]
        self.people = self.readers + self.moderators
        self.pages = [Place(f"p{number}") for number in range(3)]
        self.shows = [Place(f"Show {number}", is_live=True) for number in range(2)]
        self.stage = Stage(client, self.people, self.pages + self.shows)
        self.model, self.both = self.stage.model, self.stage.both
        self.numbers = itertools.count()
        self.requests = {}
        # Moderators tend to act on the same comments as each other, and as readers.
        self.recent = []

    def choose(self, number, nested=False):
        comment = pick([c for c in self.recent if not (nested and c.place.is_live)], number)
        self.recent.remove(comment)
        self.recent.append(comment)
        return comment

    def write(self, author, is_held=False):
        return f"Remark {next(self.numbers)} by {author.name} {model.HELD_WORD * is_held}".strip()

    def request(self, person, comment):
        commenter = self.stage.as_request_saw(person)
        # From their usual one, a banned guest would not get as far as the look at their ban.
        address = (
            f"2001:db8:{next(self.numbers)}::1" if person.ban else self.stage.addresses[person]
        )
        return {"commenter": commenter, "comment": self.stage.find(comment), "address": address}

    def send(self, author, place, parent, is_held):
        commenter, text = self.stage.as_request_saw(author), self.write(author, is_held)
        if place.is_live:
            kind, name, options = LIVE, self.stage.videos[place].id, {}
        else:
            kind, name = NESTED, place.name
            options = {"parent": split_key(self.stage.keys[parent])[1]} if parent else {}

        def send():
            draft = Draft(commenter, text, self.stage.addresses[author], text, options)
            return post_comment(kind, name, draft)

        if posted := self.both(partial(self.model.post, author, place, text, parent), send):
            comment, row = posted
            self.stage.keys[comment], self.requests[comment] = row.key, send
            self.recent.append(comment)

    def meddle(self, comment, rng):
        """Its author posts, a reader reports it, or a moderator acts on it or undoes an act."""
        by, author, luck = rng.randrange(2), comment.author, rng.random()
        theirs = (e for e in self.model.log if e.person is author and e.act != "undo")
        entries = [e for e in theirs if e.comment in {comment, None} and e.stands]
        if luck < 0.1:
            self.send(author, comment.place, None, is_held=False)
            self.stage.compare()
        elif luck < 0.25:
            self.send_report(rng.choice(self.readers), comment)
        elif luck < 0.5 and entries:
            self.take_back(by, rng.choice(entries[-3:]))
        else:
            standing = Standing(comment.state, bool(comment.open_reports), comment.pinned)
            names = [name for name, act in ACTS.items() if act.is_offered(standing)] * 2
            minutes, remove = rng.choice([None, 60, 600]), rng.choice(list(Removal))
            terms = Terms(minutes=minutes, remove=remove, shorten=rng.random() < 0.3)
            self.perform(rng.choice([*names, "ban", "unban"]), by, author, comment, terms)

    def take_back(self, by, entry):
        moderator = self.stage.commenters[pick(self.moderators, by)]
        for_real = partial(undo, moderator=moderator, entry=self.stage.find_entry(entry))
        if self.both(partial(self.model.undo, entry), for_real) and entry.act == "ban":
            self.stage.adopt(model_jobs.Restoring(self.model, entry))
        self.stage.compare()

    def send_report(self, reporter, comment):
        commenter, row, address = self.request(reporter, comment).values()
        report = partial(reports.report, reporter=commenter, post=row, address=address)
        self.both(
            partial(self.model.report, reporter, comment),
            partial(report, reason=self.write(reporter)),
        )
        self.stage.compare()

    def perform(self, name, by, person, comment, terms, is_stale=False):
        if comment:
            revisions = list(self.stage.revisions[comment].values())[-1 - is_stale :]
            is_stale = len(revisions) > 1
            target = {"seen": {self.stage.find(comment): revisions[0]}}
        else:
            target = {"person": Commenter.objects.get(id=self.stage.commenters[person].id)}

        def in_model():
            is_known = person.is_known and (not comment or comment.names_author)
            is_on_nobody = ACTS[name].target is Target.PERSON and not is_known
            model.refuse(changed=is_stale, no_author=is_on_nobody)
            match name:
                case "pin" | "unpin":
                    return self.model.set_pinned(comment, name == "pin")
                case "trust" | "distrust":
                    return self.model.set_trusted(person, name == "trust")
                case "ban":
                    return self.model.ban(
                        person, comment, terms.minutes, terms.remove, terms.shorten
                    )
                case "unban":
                    return self.model.unban(person)
            return self.model.decide(name, comment)

        moderator = self.stage.commenters[pick(self.moderators, by)]
        for_real = partial(perform, name, moderator=moderator, terms=terms, **target)
        entry, stored = self.both(in_model, for_real) or (None, None)
        assert bool(entry) == bool(stored)
        if entry and name == "ban":
            assert stored.swept == len(entry.before["clears"])
            self.stage.adopt(model_jobs.Clearing(self.model, entry))
        self.stage.compare()
