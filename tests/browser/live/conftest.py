import json

import pytest
from playwright.sync_api import expect

from live import actions
from tests.cast import as_object, sso_claim


@pytest.fixture
def video(news):
    return actions.create_video(site=news, title="Launch")


@pytest.fixture
def say(video):
    """Posts a live comment through the API, and returns its address."""

    def post(client, text):
        comments = f"/videos/{video.id}/comments"
        return f"{comments}/{as_object(client.post(comments, json={'text': text})).id}"

    return post


@pytest.fixture
def watch(page, host, news, video):
    """Opens the element on the host's site, signed in if given a name, and waits for its stream."""

    def open_show(name=None, attributes="", lang="en", **claims):
        sso = f'sso="{sso_claim(news, name, **claims)}"' if name else ""
        element = f'<hubbub-live video="{video.id}" {sso} {attributes}></hubbub-live>'
        page.goto(host(element, lang=lang))
        expect(page.locator(".viewers")).not_to_be_empty()
        if name:
            expect(page.locator(".account")).to_contain_text(name)

    return open_show


@pytest.fixture
def frames(page):
    """Stands in for the stream: `frames(comments=[...])` sends the page a frame."""
    sockets = []

    def greet(socket):
        sockets.append(socket)
        socket.send('{"viewers": 1}')

    page.route_web_socket("**/ws", greet)
    return lambda **frame: sockets[-1].send(json.dumps(frame))
