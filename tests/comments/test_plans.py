"""What a screen costs the database does not grow with the page's depth or width."""

import random

import pytest
from django.db import connection

from comments.models import Comment, Page
from comments.screens import queries
from core.db.citus import is_citus
from posting.posts import set_state
from tests.cast import as_object
from tests.comments.helpers import plant, texts


@pytest.fixture
def explain(anon, monkeypatch):
    """Loads a screen, and returns it with the plan that each of its queries runs."""
    fetch, plans = queries.fetch, []

    async def record(sql, params):
        [(plan,)] = await fetch(f"EXPLAIN (ANALYZE, FORMAT JSON) {sql}", params)
        plans.append(list(walk(plan)))
        return await fetch(sql, params)

    def load(url):
        plans.clear()
        return as_object(anon.get(url)), plans.copy()

    monkeypatch.setattr(queries, "fetch", record)
    return load


def walk(item):
    if isinstance(item, dict):
        yield item
    if isinstance(item, dict | list):
        for inner in item.values() if isinstance(item, dict) else item:
            yield from walk(inner)


def scans(plan):
    """Each read of the comments: the index that it used, and how many rows it touched."""
    return [
        (
            node.get("Index Name", "").rstrip("_0123456789"),
            (node["Actual Rows"] + node.get("Rows Removed by Filter", 0)) * node["Actual Loops"],
        )
        for node in plan
        if node.get("Relation Name", "").startswith("comments_comment")
    ]


def analyse():
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE comments_comment")


def test_a_chain_10_000_deep_continues_by_one_range_scan(news, post, explain):
    # Some links come after a sibling, so that the paths do not compress to nothing.
    rng, parents, chain = random.Random(1), [], [None]
    for depth in range(1, 10_001):
        parents += [chain[-1]] * (rng.randint(1, 2) if depth % 4 == 0 else 1)
        chain.append(len(parents) - 1)
    planted = plant(news, parents)
    analyse()

    for depth in 5, 5000:
        screen, plans = explain(f"/comments/{planted[chain[depth]].id}/thread?sort=new")
        assert texts(screen)[:5] == [str(place) for place in chain[depth : depth + 5]]
        assert len(plans) == 3
        assert scans(plans[-1]) == [("comment_levels", len(screen.comments) - 1)]
        assert sum(rows for _, rows in scans(plans[1])) <= 6
    assert post(news, "Deeper still", planted[-1].id).depth == 10_001


def test_one_removal_takes_a_long_chain_of_tombstones_with_it(news, read):
    planted = plant(news, [None, *range(1499)], each=lambda n: {"state": "deleted"})
    last = Comment.objects.get(id=planted[-1].id)
    Comment.objects.filter(id=last.id).update(state="held")

    set_state(last, "visible")
    assert len(read(news).comments) == 5
    set_state(last, "removed")
    assert not Comment.objects.filter(shown=True).exists()


def test_a_wide_page_reads_a_bounded_number_of_rows(news, explain):
    rng = random.Random(1)
    parents = [None, 0, 1, 2, *(rng.choice([None, 0, 1, 2, 3]) for _ in range(6000))]
    plant(news, parents, each=lambda _: {"score": rng.randrange(50)})
    analyse()

    for sort in "top", "new", "old":
        first, plans = explain(f"/comments?site=news.org&page=p9&sort={sort}")
        _, later_plans = explain(first.more)
        assert (len(plans), len(later_plans)) == (4, 2)
        assert sum(rows for _, rows in scans(plans[-2])) <= 151
        for plan in plans[-1], later_plans[-1]:
            assert {index for index, _ in scans(plan)} == {f"comment_{sort}"}
            assert sum(rows for _, rows in scans(plan)) <= 151


def test_each_query_of_a_screen_goes_to_one_shard(news, explain):
    if not is_citus():
        pytest.skip("needs Citus")
    plant(news, [None, *[0] * 200])
    page = Page.objects.get().id

    for url in "/comments?site=news.org&page=p9", f"/comments/{page}00001/thread":
        for plan in explain(url)[1]:
            assert [node["Task Count"] for node in plan if "Task Count" in node] == [1]


def test_a_wide_page_that_the_planner_has_not_heard_of_is_no_dearer(news, explain):
    if is_citus():
        pytest.skip("Citus does not pass the planner's settings on to its workers")
    for number in range(40):
        plant(news, [None, 0, None] * 3, page=f"small-{number}")
    analyse()
    plant(news, [None] * 3000)

    for sort in "top", "new", "old":
        _, plans = explain(f"/comments?site=news.org&page=p9&sort={sort}")
        assert max(sum(rows for _, rows in scans(plan)) for plan in plans) <= 151
