from types import SimpleNamespace

import pytest
from django.utils.html import strip_tags

from moderation.models import LogEntry

QUEUE = "/admin/moderation/queue/"


def logged():
    entries = LogEntry.objects.order_by("id")
    return [(entry.moderator_name, entry.act, entry.reason) for entry in entries]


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
