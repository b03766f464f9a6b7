from contextlib import ExitStack

import pytest

from live import actions, consumers
from live.feed import pacing, reconciler
from live.models import LiveComment
from tests.cast import as_object
from tests.realtime.clients import Socket


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    """Seconds pass several times as fast, for the feeds."""
    monkeypatch.setattr(pacing, "TICK_SECONDS", 0.2)
    monkeypatch.setattr(consumers, "GATHER_SECONDS", 0.005)
    monkeypatch.setattr(reconciler, "ROUND_SECONDS", 0.1)


@pytest.fixture
def video(news):
    return actions.create_video(site=news, title="Launch")


@pytest.fixture
def say(video):
    """Posts a live comment through the API, and returns its row."""

    def send(client, text, on=video):
        receipt = as_object(client.post(f"/videos/{on.id}/comments", json={"text": text}))
        return LiveComment.objects.get(id=receipt.id)

    return send


@pytest.fixture
def viewer(server, video):
    """Opens a socket, and reads its `greeting`."""
    with ExitStack() as stack:

        def connect(on=video, at=server):
            client = Socket(f"{at}/videos/{on.id}/ws")
            stack.callback(client.close)
            client.greeting = client.read()
            return client

        yield connect
