"""The cast: Lia moderates news.org, Tom moderates blog.net, and Ben is banned on news.org."""

import itertools
import time
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import jwt
import pytest
from django.test import Client
from django.utils.html import strip_tags

from live.actions import create_video
from posting.posts import find_posts
from signin import sessions
from sites import bans, tokens
from sites.actions import create_site
from sites.models import Account, Role

PASSWORD = "correct horse battery"

_numbers = itertools.count(1)


def sso_claim(site, name, **claims):
    payload = {"sub": name.lower(), "name": name, "exp": int(time.time()) + 600, **claims}
    return jwt.encode(payload, site.sso_secret, "HS256")


def set_rules(site, **rules):
    vars(site).update(rules)
    site.save(update_fields=list(rules))


def as_object(response):
    """The JSON of a response, with its keys as attributes."""
    assert response.is_success, response.text
    return response.json(object_hook=lambda fields: SimpleNamespace(**fields))


@pytest.fixture
def news():
    return create_site(name="news.org", title="The News")


@pytest.fixture
def blog():
    return create_site(name="blog.net", title="The Blog")


@pytest.fixture
def client_for(server):
    """Makes an HTTP client: for a commenter, or for nobody."""
    with ExitStack() as stack:

        def make(commenter=None, address="127.0.0.1"):
            transport = httpx.HTTPTransport(verify=False, local_address=address)
            client = httpx.Client(base_url=server, transport=transport, timeout=30, trust_env=False)
            stack.callback(client.close)
            if commenter:
                client.commenter = commenter
                client.token = tokens.issue_token(commenter).token
                client.headers["Authorization"] = f"Bearer {client.token}"
            return client

        yield make


@pytest.fixture
def anon(client_for):
    return client_for()


@pytest.fixture
def person(client_for):
    """Signs someone in through a site's SSO, each from an address of their own."""

    def sign_in(site, name=None, **claims):
        number = next(_numbers)
        signed = sso_claim(site, name or f"Reader {number}", **claims)
        address = f"2001:db8:{number % 0xFFFF:x}::1"
        return client_for(sessions.sign_in_with_sso(site=site, signed=signed, address=address))

    return sign_in


@pytest.fixture
def guest(client_for):
    """Signs a guest in. `address` is the loopback address that their requests come from."""

    def sign_in(site, name="Gus", address="127.0.0.1"):
        return client_for(sessions.sign_in_guest(site=site, name=name, address=address), address)

    return sign_in


@pytest.fixture
def ana(person, news):
    return person(news, "Ana")


@pytest.fixture
def cy(person, news):
    return person(news, "Cy")


@pytest.fixture
def lia(person, news):
    return person(news, "Lia", role="moderator")


@pytest.fixture
def tom(person, blog):
    return person(blog, "Tom", role="moderator")


@pytest.fixture
def ben(person, news):
    client = person(news, "Ben")
    bans.ban(client.commenter)
    return client


@pytest.fixture
def staff():
    """Signs an "owner", a "moderator" or (with no site) the "operator" in to the admin."""

    def sign_in(site, kind, name=None):
        number = next(_numbers)
        account = Account.objects.create_user(
            f"{kind}{number}@example.org",
            PASSWORD,
            name=name or f"{kind.capitalize()} {number}",
            is_superuser=kind == "operator",
        )
        if site:
            Role.objects.create(site=site, account=account, kind=kind)
        client = Client()
        client.force_login(account)
        client.account = account
        return client

    return sign_in


@pytest.fixture
def post(person):
    """Posts a comment through the API, by a new person unless told by whom."""

    def send(site, text, parent=None, by=None, page="p9"):
        body = {"site": site.name, "page": page, "text": text}
        if parent:
            body["parent"] = getattr(parent, "id", parent)
        return as_object((by or person(site)).post("/comments", json=body))

    return send


@pytest.fixture
def read(anon):
    """The first screen of a page with `texts` for the comments' bare text."""

    def get(site, page="p9", sort="old"):
        query = {"site": site.name, "page": page, "sort": sort}
        screen = as_object(anon.get("/comments", params=query))
        screen.texts = [strip_tags(comment.html).strip() for comment in screen.comments]
        return screen

    return get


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

        return SimpleNamespace(id=comment.id, url=url, key=key, row=row, state=lambda: row().state)

    return send
