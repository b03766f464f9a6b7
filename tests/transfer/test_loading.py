"""Running again, being interrupted, and sharing the site with its readers."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from comments.models import MAX_COMMENTS_PER_PAGE, Comment, Page
from core.refusals import BadInput
from sites.actions import create_site
from sites.locks import SiteBusy
from sites.models import Commenter
from tests.transfer.files import LAUNCH, content, disqus, entry, load, sample, thread
from transfer.importing import loading, plan

_numbers = itertools.count()


class Killed(Exception):
    pass


def test_running_again_adds_only_what_is_new(news, read, lia):
    load(news, disqus(thread(), entry(1), entry(2, parent=1)))
    lia.post(f"/comments/{read(news, LAUNCH).comments[1].id}/remove")

    report = load(
        news, disqus(thread(), entry(2, parent=1), entry(3, parent=2), entry(4, parent=1))
    )

    assert (report.visible, report.skipped, report.notes) == (2, 1, {})
    screen = read(news, LAUNCH)
    assert screen.texts == ["c1", "", "c3", "c4"]
    assert [comment.depth for comment in screen.comments] == [1, 2, 3, 2]


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_file_that_would_overfill_a_page_is_refused_first(news, dry_run):
    load(news, disqus(thread(), entry(1)))
    Page.objects.update(last_number=MAX_COMMENTS_PER_PAGE - 1)
    fitting = thread(), entry(1), entry(2), thread(2, f"{LAUNCH}/2"), entry(3, on=2)

    with pytest.raises(BadInput, match="launch would have more than"):
        load(news, disqus(*fitting, entry(4)), dry_run=dry_run)

    assert (Page.objects.count(), Comment.objects.count()) == (1, 1)
    assert load(news, disqus(*fitting), dry_run=dry_run).visible == 2


def test_the_same_file_goes_to_two_sites(news, blog):
    assert load(news, sample("disqus.xml")).counts == load(blog, sample("disqus.xml")).counts


ROWS = st.lists(
    st.tuples(
        st.integers(1, 3),
        st.none() | st.integers(1, 14),
        st.integers(0, 9),
        st.sampled_from(["visible", "visible", "spam", "deleted"]),
    ),
    max_size=12,
)


@settings(max_examples=25)
@given(ROWS, st.integers(0, 3))
def test_any_tangle_comes_in_whole_and_resumes_to_the_same_result(rows, batches):
    """Parents may be later, absent, on another page or in a loop; page 3 is absent."""
    entries = [entry(key, None, *row) for key, row in enumerate(rows, 1)]
    data = disqus(thread(), thread(2, f"{LAUNCH}/2"), *entries)
    whole, resumed = (create_site(name=f"site-{next(_numbers)}") for _ in range(2))
    bulk_insert, left = loading.bulk_insert, itertools.count(batches, -1)

    def dying_graft(comments):
        bulk_insert(comments)
        if next(left) == 0:
            raise Killed

    report = load(whole, data)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loading, "BATCH_COMMENTS", 2)
        patch.setattr(loading, "bulk_insert", dying_graft)
        try:
            load(resumed, data)
        except Killed:
            load(resumed, data)

    found = content(whole)
    assert content(resumed) == found
    assert Commenter.objects.filter(site=resumed).count() == report.visible + report.spam
    assert (report.total, len(found)) == (len(rows), sum(page < 3 for page, *_ in rows))
    promoted = {key for rows in report.notes.values() for key in rows.keys}
    for key, (page, parent, *_) in enumerate(rows, 1):
        if page < 3 and f"disqus:{key}" not in promoted:
            assert found[f"disqus:{key}"][1] == (parent and f"disqus:{parent}")
    assert sum(page.count for page in Page.objects.filter(site=resumed)) == report.visible


def test_a_long_chain_in_reverse_and_one_past_the_limit(news, monkeypatch):
    monkeypatch.setattr(plan, "MAX_DEPTH", 1500)
    chain = [entry(key, parent=key - 1, second=2000 - key) for key in range(1, 1503)]

    report = load(news, disqus(thread(), *chain))

    assert [rows.keys for rows in report.notes.values()] == [["disqus:1501"]]
    assert Comment.objects.get(source_id="disqus:1500").depth == 1501
    assert Comment.objects.get(source_id="disqus:1502").depth == 3


def test_readers_post_while_it_runs(news, post, read, person, monkeypatch):
    monkeypatch.setattr(loading, "BATCH_COMMENTS", 5)
    data = disqus(thread(), *(entry(key, parent=key // 2) for key in range(1, 101)))
    readers = [person(news) for _ in range(12)]

    with ThreadPoolExecutor(3) as pool:
        posts = [pool.submit(post, news, "Hello", by=each, page=LAUNCH) for each in readers]
        load(news, data)
        ids = {each.result().id for each in posts}

    assert (len(ids), read(news, LAUNCH).count, Comment.objects.count()) == (12, 112, 112)
    assert Comment.objects.values("path").distinct().count() == 112


def test_one_import_at_a_time_on_a_site(news, blog):
    def load_elsewhere(site):
        try:
            return load(site, sample("disqus.xml"))
        finally:
            connection.close()

    def meanwhile(stage, _percent):
        with ThreadPoolExecutor(1) as pool:
            runs.extend(pool.submit(load_elsewhere, site) for site in (news, blog))

    runs = []
    load(news, sample("commento.json"), progress=meanwhile)

    assert isinstance(runs[0].exception(), SiteBusy)
    assert runs[1].result().visible == 3
