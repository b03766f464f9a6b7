"""A real site beside its model, and the comparison of the two."""

import copy
from collections import defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from comments.access import find_page_id
from comments.models import Page, Vote
from core.refusals import Refusal
from jobs import runner
from jobs.models import BatchJob
from live.actions import create_video
from live.feed import replay
from live.queries import load_backlog
from moderation.models import LogEntry
from moderation.reports import get_open_reports
from posting.kinds import KINDS
from posting.posts import find_pinned, find_posts
from signin import sessions
from sites.actions import create_site
from sites.models import FOR_GOOD, Commenter
from tests.cast import set_rules, sso_claim
from tests.comments.helpers import crawl
from tests.spine import checks, model


class Stage:
    def __init__(self, client, people, places):
        self.client, self.places = client, places
        self.model = model.Site()
        self.site = create_site(name="news.org", title="The News")
        rules = {"held_words": model.HELD_WORD, "reports_to_hold": model.REPORTS_TO_HOLD}
        set_rules(self.site, posts_per_minute=100_000, **rules)
        self.addresses = {person: f"192.0.2.{n}" for n, person in enumerate(people, 1)}
        self.commenters = {person: self._sign_in(person) for person in people}
        self.people = {row.id: person for person, row in self.commenters.items()}
        self.videos = {p: create_video(site=self.site, title=p.name) for p in places if p.is_live}
        # Each comment's first key. It is used throughout, whatever has been merged since.
        self.keys = {}
        # For each comment, its revision at each count of changes.
        self.revisions = defaultdict(dict)
        # The model's job for each row of BatchJob.
        self.jobs = {}
        self.rows = {}

    def both(self, in_model, for_real):
        """Returns the two results, or None if both refuse."""
        try:
            expected = in_model()
        except model.Refused as refused:
            [codes] = refused.args
        else:
            return expected, for_real()
        with pytest.raises(Refusal) as refusal:
            for_real()
        assert refusal.value.code in codes
        return None

    def as_request_saw(self, person):
        """A request that read its token just before any ban or erasure."""
        commenter = copy.copy(self.commenters[person])
        commenter.trusted = person.trusted
        return commenter

    def find(self, comment):
        [row] = find_posts([self.site.name], [self.keys[comment]]).values()
        return row

    def find_page(self, place):
        return Page.objects.get(id=find_page_id(self.site.name, place.name))

    def find_entry(self, entry):
        """The two logs are alike but for the order of the removals in one batch."""
        stored = LogEntry.objects.order_by("id")
        if entry.cause:
            return stored.get(
                cause=self.find_entry(entry.cause),
                act="remove",
                post_key=self.find(entry.comment).key,
            )
        return stored.without_swept()[[e for e in self.model.log if not e.cause].index(entry)]

    def expect(self, job):
        started = BatchJob.objects.exclude(pk__in=self.jobs).order_by("id")
        self.jobs |= dict.fromkeys(started.values_list("pk", flat=True), job)

    def adopt(self, job):
        """Follow a job that has just begun, and has taken its first step, which may be its last."""
        self.expect(job)
        job.watch()
        self._follow(job)

    def take_step(self, job_id):
        job = self.jobs[job_id]
        runner._take_step(BatchJob.objects.get(pk=job_id))
        self._follow(job)

    def compare(self):
        self._read_rows()
        self._compare_comments()
        self._compare_people()
        for job in self.jobs.values():
            job.watch()

    def compare_what_readers_get(self):
        for place in self.places:
            if place.is_live:
                self._compare_show(place)
            else:
                self._compare_thread(place)
        checks.assert_pages_sound()

    def check_erasures(self):
        def may_keep(person):
            return checks.KEPT_FOR_BANS if person.is_known else {"sites_addresshold"}

        erased = [(row, may_keep(p)) for p, row in self.commenters.items() if p.is_erased]
        checks.assert_no_traces(erased)

    def _sign_in(self, person):
        address = self.addresses[person]
        if person.is_guest:
            return sessions.sign_in_guest(site=self.site, name=person.name, address=address)
        claims = {"role": "moderator"} if person.is_moderator else {}
        signed = sso_claim(self.site, person.name, email=f"{person.name}@example.org", **claims)
        return sessions.sign_in_with_sso(site=self.site, signed=signed, address=address)

    def _follow(self, job):
        self._read_rows()
        jobs = list(dict.fromkeys([*self.jobs.values(), job]))
        for each in jobs[: jobs.index(job) + 1]:
            if each is job or job.yields_to(each):
                each.follow(self.rows)
        self.jobs = {
            pk: self.jobs[pk] for pk in sorted(BatchJob.objects.values_list("pk", flat=True))
        }
        for each in jobs:
            each.watch()
            assert each in self.jobs.values() or not each.owed, "A job ended with work left"
        self.compare()

    def _read_rows(self):
        found = find_posts([self.site.name], self.keys.values())
        self.rows = {comment: found[key] for comment, key in self.keys.items()}
        votes = list(Vote.objects.values_list("comment_id", "voter_id"))
        for row in self.rows.values():
            row.voters = {self.people[voter] for on, voter in votes if on == row.id}

    def _compare_comments(self):
        assert sum(kind.select(None).count() for kind in KINDS.values()) == len(self.rows)
        pinned = find_pinned(self.rows.values())
        reports = list(get_open_reports(None).values_list("post_key", "reporter_id"))
        for comment, row in self.rows.items():
            assert (row.state, row.text) == (comment.state, comment.text), comment
            assert (row.id in pinned) == comment.pinned, comment
            assert bool(row.author_id) == comment.names_author, comment
            assert getattr(row, "score", 0) == sum(comment.votes.values()), comment
            reporters = {self.people[by] for key, by in reports if key == row.key}
            assert reporters == comment.open_reports, comment
            revisions = self.revisions[comment]
            assert revisions.setdefault(comment.changes, row.revision) == row.revision, comment
            assert len(set(revisions.values())) == len(revisions), comment
        acts = LogEntry.objects.order_by("id").values_list("act", flat=True)
        assert list(acts) == [entry.act for entry in self.model.log]

    def _compare_people(self):
        stored = {self.people[row.id]: row for row in Commenter.objects.all()}
        assert set(stored) == {person for person in self.commenters if person.is_known}
        for person, row in stored.items():
            assert (row.trusted, row.is_banned) == (person.trusted, bool(person.ban)), person
            if person.ban is model.FOR_GOOD:
                assert row.banned_until == FOR_GOOD
            elif person.ban:
                left = (row.banned_until - timezone.now()) / timedelta(minutes=1)
                assert person.ban.minutes / 2 < left <= person.ban.minutes

    def _compare_thread(self, place):
        def expect(comment):
            parent = comment.parent and self.rows[comment.parent].id
            name = comment.author.name if comment.state == "visible" else None
            score = sum(comment.votes.values())
            return parent, name, comment.text if name else "", score, comment.pinned

        def read(c):
            return (
                c.parent,
                c.author and c.author.name,
                strip_tags(c.html).strip(),
                c.score,
                c.pinned,
            )

        shown = filter(self.model.is_shown, self.model.on(place))
        fetched = {each.id: read(each) for each in crawl(self.client, page=place.name)}
        assert fetched == {self.rows[each].id: expect(each) for each in shown}

    def _compare_show(self, place):
        video = self.videos[place]
        expected = sorted(each.text for each in self.model.on(place) if each.state == "visible")
        assert sorted(each.text for each in load_backlog(video.id)[0]) == expected
        seconds = int((timezone.now() - video.started_at).total_seconds())
        starts = range(0, seconds + 1, replay.WINDOW_SECONDS)
        windows = [replay.load_window(video, start) for start in starts]
        assert sorted(each.text for window in windows for each in window.comments) == expected
