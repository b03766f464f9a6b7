"""A ban that removes everything, and its undo, work in batches."""

import itertools
from contextlib import closing

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from comments.models import Comment
from live.actions import create_video
from live.models import LiveComment
from moderation.acts import Removal, sweeps, undo
from moderation.models import LogEntry, Report
from posting.authors import Author
from privacy.actions import delete_account
from sites.models import Commenter
from tests.cast import set_rules
from tests.comments.helpers import assert_sound, plant
from tests.realtime.clients import Socket
from tests.shortcuts import act, run_workers

# A comment is its parent's place, whether it is the banned person's, its state and its reason.
STANDINGS = [("visible", "")] * 3 + [("held", "link"), ("held", "word"), ("spam", "")]
TREES = st.lists(
    st.tuples(st.none() | st.integers(0, 11), st.booleans(), st.sampled_from(STANDINGS)),
    min_size=4,
    max_size=12,
)


def ban(moderator, author):
    entry = act("ban", moderator, person=author, remove=Removal.ALL)
    run_workers()
    return entry


def test_any_threads_stay_sound_and_come_back_as_they_were(news, lia, monkeypatch):
    monkeypatch.setattr(sweeps, "BATCH_POSTS", 5)
    numbers = itertools.count()

    def grow(tree, author):
        def describe(number):
            _, is_theirs, (state, reason) = tree[number]
            return {
                "author": Author(author.id if is_theirs else None),
                "state": state,
                "reason": reason,
            }

        parents = [None if up is None or not n else up % n for n, (up, _, _) in enumerate(tree)]
        return plant(news, parents, f"p{next(numbers)}", describe)[0].page_id

    @settings(max_examples=20)
    @given(st.lists(TREES, min_size=1, max_size=3))
    def run(trees):
        author = Commenter.objects.create(site=news, provider="sso", subject=next(numbers))
        pages = [grow(tree, author) for tree in trees]
        rows = Comment.objects.filter(page_id__in=pages).order_by("id")
        before = list(rows.values_list("state", "reason", "replies"))

        entry = ban(lia.commenter, author)
        assert not rows.filter(author=author, state__in=["visible", "held"]).exists()
        assert LogEntry.objects.filter(cause=entry).count() == entry.swept
        for page in pages:
            assert_sound(page)

        undo(moderator=lia.commenter, entry=entry)
        run_workers()
        assert list(rows.values_list("state", "reason", "replies")) == before
        for page in pages:
            assert_sound(page)

        delete_account(author)
        assert not rows.filter(author=author).exists()
        for page in pages:
            assert_sound(page)

    run()


def test_readers_hear_once_of_all_that_changed_on_a_page(news, ana, lia, post, server):
    answered, top = post(news, "answered", by=ana), post(news, "top", by=ana)
    post(news, "answer", answered)
    reply = post(news, "reply", top, by=ana)

    with closing(Socket(f"{server}/comments/ws?site=news.org&page=p9")) as socket:
        entry = ban(lia.commenter, ana.commenter)
        gone = socket.read()
        undo(moderator=lia.commenter, entry=entry)
        back = socket.read()

    assert (set(gone["removed"]), gone["count"]) == ({reply.id, top.id}, 1)
    assert [(c["id"], c["html"]) for c in gone["changed"]] == [(answered.id, "")]
    assert ([c["id"] for c in back["added"]], back["count"]) == ([top.id, reply.id], 4)
    assert [c["html"] for c in back["changed"]] == ["<p>answered</p>"]


def test_each_removal_settles_its_own_reports_until_the_undo(news, ana, cy, lia, write):
    set_rules(news, reports_to_hold=0)
    for text in ("one", "two"):
        cy.post(f"{write(news, text, by=ana).url}/report")

    entry = ban(lia.commenter, ana.commenter)
    assert [r.settled_by.post_key == r.post_key for r in Report.objects.all()] == [True, True]

    undo(moderator=lia.commenter, entry=entry)
    assert Report.objects.filter(settled_by=None).count() == 2


@pytest.mark.parametrize("state", ["visible", "held"])
def test_more_comments_in_one_place_take_no_more_queries(news, lia, person, kind, state):
    def count_queries(size):
        author = person(news).commenter
        if kind == "nested":
            plant(
                news,
                [None] * size,
                f"p{size}",
                lambda _: {"author": Author(author.id), "state": state},
            )
        else:
            video = create_video(site=news, title="Launch night")
            LiveComment.objects.bulk_create(
                LiveComment(site=news, video=video, author=author, state=state) for _ in range(size)
            )
        run_workers()
        with CaptureQueriesContext(connection) as queries:
            entry = ban(lia.commenter, author)
            undo(moderator=lia.commenter, entry=entry)
        assert entry.swept == size
        return len(queries)

    assert count_queries(2) == count_queries(40)
    model = Comment if kind == "nested" else LiveComment
    assert model.objects.filter(state=state).count() == 42
