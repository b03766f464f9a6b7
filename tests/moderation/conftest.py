from types import SimpleNamespace

import pytest
from django.utils.html import strip_tags

from live.actions import create_video
from moderation.models import LogEntry
from posting.posts import find_posts
from tests.cast import as_object

QUEUE = "/admin/moderation/queue/"


def logged():
    entries = LogEntry.objects.order_by("id")
    return [(entry.moderator_name, entry.act, entry.reason) for entry in entries]


@pytest.fixture(params=["nested", "live"])
def kind(request):
    return request.param


@pytest.fixture
def write(post, person):
    """Posts a comment of either kind, and gives its `url`, its `key` and its `state()`."""
    videos = {}

    def send(site, text, kind="nested", by=None, **where):
        if kind == "nested":
            comment = post(site, text, by=by, **where)
            url, key = f"/comments/{comment.id}", f"{comment.id[:12]}.{comment.id}"
        else:
            if site.name not in videos:
                videos[site.name] = create_video(site=site, title="Launch night")
            video = videos[site.name].id
            route = f"/videos/{video}/comments"
            comment = as_object((by or person(site)).post(route, json={"text": text}))
            url, key = f"{route}/{comment.id}", f"{video}.{comment.id}"

        def row():
            return find_posts(None, [key])[key]

        assert row().key == key
        return SimpleNamespace(id=comment.id, url=url, key=key, row=row, state=lambda: row().state)

    return send


@pytest.fixture
def desk(staff, news):
    """A moderator of news.org in the admin, with the queue's calls."""
    client = staff(news, "moderator", "Mia")

    def listed(**query):
        response = client.get(QUEUE, query)
        assert response.status_code == 200
        return [card.post.text for card in response.context["cards"]]

    def act(name, *comments, **fields):
        keys = [comment.key for comment in comments]
        response = client.post(f"{QUEUE}act/", {"act": name, "posts": keys, "shown": keys} | fields)
        assert response.status_code == 200, response.text
        return SimpleNamespace(**response.json())

    client.listed, client.act = listed, act
    client.undo = lambda answer: act("undo", entries=answer.entries)
    client.words = lambda url, **query: " ".join(strip_tags(client.get(url, query).text).split())
    return client
