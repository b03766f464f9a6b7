from collections import Counter
from datetime import UTC, datetime, timedelta

from django.utils.html import strip_tags

from comments.actions import bulk
from comments.actions.pages import create_page
from comments.keys import normalise_key
from comments.models import Comment, Page, page_scope
from tests.cast import as_object

DAWN = datetime(2026, 1, 1, tzinfo=UTC)


def texts(screen):
    return [strip_tags(comment.html) for comment in screen.comments]


def refusal(response):
    return response.status_code, response.json()["code"]


def plant(site, parents, page="p9", each=lambda number: {}):
    """Insert a comment for each item of `parents`: an earlier item's place, or None."""
    page_id = create_page(site, normalise_key(page))
    comments = []
    for number, parent in enumerate(parents):
        fields = {"html": f"<p>{number}</p>", "created": DAWN + timedelta(seconds=number)}
        above = None if parent is None else comments[parent]
        comments.append(bulk.NewComment(page_id=page_id, parent=above, **fields | each(number)))
    bulk.bulk_insert(comments)
    return comments


def crawl(client, sort="top", page="p9"):
    """Every comment that following each `more` reaches, repeats included."""
    found, links = [], [f"/comments?site=news.org&page={page}&sort={sort}"]
    while links:
        response = client.get(links.pop())
        screen = as_object(response)
        assert len(response.content) < 100_000
        assert len({comment.depth for comment in screen.comments}) <= 5
        found += screen.comments
        links += [item.more for item in [screen, *screen.comments] if item.more]
    return found


def assert_sound(page_id):
    """Paths and every stored count agree with the rows themselves."""
    with page_scope(page_id):
        assert not any(Comment.objects.find_problems())
    rows = {row.id: row for row in Comment._base_manager.filter(page_id=page_id)}
    comments = [row for row in rows.values() if row.parent_id]
    replies = Counter()
    for row in sorted(comments, key=lambda row: -row.depth):
        assert row.path[: -Comment.steplen] == rows[row.parent_id].path
        assert row.replies == replies[row.id]
        assert row.score == sum(row.votes.values_list("value", flat=True))
        replies[row.parent_id] += row.state == "visible" or row.replies > 0
    assert Page.objects.get(id=page_id).count == sum(row.state == "visible" for row in comments)
