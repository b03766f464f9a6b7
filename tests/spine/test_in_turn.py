"""Any run of posts, acts, undos, merges and erasures ends as the model says, however jobs fall."""

import itertools
import os
import sys
from datetime import timedelta
from functools import partial

from django.db import connection
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from comments import actions
from core import caches
from core.redis import get_redis
from live.actions import end_video
from moderation.acts import ACTS, Removal, Terms, people
from privacy.actions import delete_account
from tests.spine import model_jobs
from tests.spine.newsroom import Newsroom, pick

SEED = int(os.environ.get("HUBBUB_TEST_SEED", "0"))
EXAMPLES = int(os.environ.get("HUBBUB_TEST_EXAMPLES", "20"))

# A place in a list, counted from its end, and round again.
PICKS = st.integers(0, 23)
RECENT = st.integers(0, 2) | PICKS
RARELY = st.sampled_from([False, False, False, True])
TERMS = st.builds(
    Terms,
    minutes=st.sampled_from([None, 60, 600]),
    remove=st.sampled_from([Removal.ALL, Removal.CITED, Removal.CHAT]),
    shorten=st.booleans(),
)


class Machine(Newsroom, RuleBasedStateMachine):
    @initialize(held=st.sets(st.integers(0, 13), max_size=4))
    def begin(self, held):
        """Two readers have written enough for jobs of several steps."""
        places = [*self.pages, *self.shows, self.pages[0], self.shows[0]]
        for number, (place, author) in enumerate(itertools.product(places, self.readers[:2])):
            self.send(author, place, None, number in held)

    @rule(author=PICKS, place=PICKS, is_held=RARELY)
    def post(self, author, place, is_held):
        self.send(pick(self.people, author), pick(self.stage.places, place), None, is_held)

    @rule(author=PICKS, parent=RECENT, is_held=RARELY)
    def reply(self, author, parent, is_held):
        comment = self.choose(parent, nested=True)
        self.send(pick(self.people, author), comment.place, comment, is_held)

    @rule(which=RECENT)
    def retry(self, which):
        comment = self.choose(which)
        if not comment.author.is_erased:
            assert self.requests[comment]().key == self.stage.find(comment).key

    @rule(which=RECENT, is_held=st.booleans())
    def edit(self, which, is_held):
        comment = self.choose(which, nested=True)
        text = self.write(comment.author, is_held)
        edit = partial(actions.edit_comment, **self.request(comment.author, comment), text=text)
        self.both(partial(self.model.edit, comment, text), edit)

    @rule(which=PICKS)
    def delete(self, which):
        comment = self.choose(which, nested=True)
        author, row = self.stage.as_request_saw(comment.author), self.stage.find(comment)
        delete = partial(actions.delete_comment, commenter=author, comment=row)
        self.both(partial(self.model.delete, comment), delete)

    @rule(voters=st.lists(PICKS, min_size=1, max_size=3), which=RECENT, value=st.integers(-1, 1))
    def vote(self, voters, which, value):
        comment = self.choose(which, nested=True)
        for voter in (pick(self.people, each) for each in voters):
            vote = partial(actions.vote, **self.request(voter, comment), value=value)
            self.both(partial(self.model.vote, voter, comment, value), vote)

    @rule(reporters=st.lists(PICKS, min_size=1, max_size=3), which=RECENT)
    def report(self, reporters, which):
        comment = self.choose(which)
        for each in reporters:
            self.send_report(pick(self.readers, each), comment)

    @rule(
        names=st.lists(st.sampled_from(sorted(ACTS)), min_size=1, max_size=3),
        by=PICKS,
        which=RECENT,
        is_stale=RARELY,
        terms=TERMS,
    )
    def act(self, names, by, which, is_stale, terms):
        comment = self.choose(which)
        for number, name in enumerate(names):
            self.perform(name, by + number, comment.author, comment, terms, is_stale=is_stale)

    @rule(by=PICKS, whom=st.integers(0, 1), terms=TERMS)
    def ban_from_people(self, by, whom, terms):
        if self.readers[whom].is_known:
            self.perform("ban", by, self.readers[whom], None, terms)

    @precondition(lambda self: self.model.log)
    @rule(by=PICKS, picks=st.lists(RECENT, min_size=1, max_size=3), with_swept=RARELY)
    def undo(self, by, picks, with_swept):
        entries = [e for e in self.model.log if e.act != "undo" and (with_swept or not e.cause)]
        for each in picks:
            self.take_back(by, pick(entries, each))

    @rule(which=RECENT, rng=st.randoms(use_true_random=True))
    def dispute(self, which, rng):
        """Everyone turns on one comment and its author."""
        comment = self.choose(which)
        for _ in range(8):
            self.meddle(comment, rng)

    @rule(order=st.permutations(range(3)))
    def merge(self, order):
        source, target = (self.pages[each].current for each in order[:2])
        if source is not target:
            job = model_jobs.Merging(source, target)
            find = self.stage.find_page
            if actions.start_merge(source=find(source), target=find(target)):
                job.follow({})
            else:
                self.stage.expect(job)

    @precondition(lambda self: len(self.model.log) > 3)
    @rule(whom=PICKS)
    def erase(self, whom):
        if not (person := pick(self.readers, whom)).is_erased:
            delete_account(self.stage.as_request_saw(person))
            self.stage.adopt(model_jobs.Erasing(self.model, person))

    @precondition(lambda self: not self.shows[0].has_ended)
    @rule()
    def end_show(self):
        end_video(video=self.stage.videos[self.shows[0]])
        self.shows[0].has_ended = True

    @precondition(lambda self: self.stage.jobs)
    @rule(which=PICKS)
    def take_step(self, which):
        self.stage.take_step(pick(list(self.stage.jobs), which))

    @precondition(lambda self: self.stage.jobs)
    @rule(which=PICKS, rng=st.randoms(use_true_random=True))
    def get_in_a_jobs_way(self, which, rng):
        job = pick(list(self.stage.jobs.values()), which)
        for _ in range(4):
            self.meddle(rng.choice(self.model.by(job.person) or self.model.comments), rng)
        if self.stage.jobs:
            self.take_step(which)

    @rule()
    def read(self):
        self.stage.compare_what_readers_get()

    @invariant()
    def agrees_with_the_model(self):
        self.stage.compare()

    def teardown(self):
        if sys.exception() is None:
            for turn in range(500):
                if self.stage.jobs:
                    self.take_step(turn)
            assert not self.stage.jobs
            self.stage.compare_what_readers_get()
            self.stage.check_erasures()


def test_against_the_model(anon, empty_tables, monkeypatch):
    # However slowly a run goes, a second ban of the same length is the same ban.
    monkeypatch.setattr(people, "SAME_END", timedelta(minutes=20))

    @seed(SEED)
    def start_afresh():
        with connection.cursor() as cursor:
            cursor.execute(empty_tables)
        get_redis().flushdb()
        caches.clear_caches()
        return Machine(anon)

    # Shrinking a run takes many minutes, and its steps are printed anyway.
    limits = settings(max_examples=EXAMPLES, stateful_step_count=40, phases=[Phase.generate])
    run_state_machine_as_test(start_afresh, settings=limits)
