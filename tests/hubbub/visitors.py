"""People who know an install only by its URL."""

import itertools
import json
import re
import ssl
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import httpx
from django.utils.html import strip_tags
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from tests.cast import as_object, sso_claim
from tests.conftest import wait_until

SELF_SIGNED = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
SELF_SIGNED.check_hostname = False
SELF_SIGNED.verify_mode = ssl.CERT_NONE

_numbers = itertools.count(1)


class Visitor(httpx.Client):
    """Keeps one connection, and so stays with one web worker."""

    def __init__(self, url, address="127.0.0.1", **options):
        transport = httpx.HTTPTransport(local_address=address, verify=SELF_SIGNED)
        super().__init__(base_url=url, transport=transport, timeout=30, trust_env=False, **options)


class Newsroom:
    """A site on a running install, from what `create_site --json` printed."""

    def __init__(self, url, created):
        self.url = url
        self.name = created["site"]
        self.sso_secret = created["sso_secret"]
        self.anon = Visitor(url)

    def sign_in(self, name=None, **claims):
        visitor = Visitor(self.url)
        signed = sso_claim(self, name or f"Reader {next(_numbers)}", **claims)
        session = as_object(visitor.post("/sessions", json={"site": self.name, "sso": signed}))
        visitor.headers["Authorization"] = f"Bearer {session.token}"
        return visitor

    def send(self, visitor, text, page="p9", parent=None, key=None):
        body = {"site": self.name, "page": page, "text": text, "parent": parent}
        return visitor.post(
            "/comments", json=body, headers={"Idempotency-Key": key or str(uuid.uuid4())}
        )

    def read(self, page="p9", by=None):
        return (by or self.anon).get("/comments", params={"site": self.name, "page": page})

    def texts(self, page="p9", by=None):
        return [strip_tags(each.html).strip() for each in as_object(self.read(page, by)).comments]

    def read_all(self, page):
        """The count, and every comment that following each `more` reaches."""
        first = as_object(self.read(page))
        screens, comments = [first], {}
        for screen in screens:
            comments |= {each.id: each for each in screen.comments}
            links = [each.more for each in [screen, *screen.comments] if each.more]
            screens += [as_object(self.anon.get(link)) for link in links]
        return first.count, comments

    def start_video(self):
        moderator = self.sign_in("Lia", role="moderator")
        created = moderator.post("/videos", json={"site": self.name, "title": "Launch"})
        return f"/videos/{as_object(created).id}"

    @contextmanager
    def watch(self, video, url=None):
        """Gathers a video's frames. Leaving the block fails if the socket did not stay open."""
        seen = SimpleNamespace(texts=[], hearts=0, frames=0)

        def gather():
            with suppress(Exception):
                for message in socket:
                    frame = json.loads(message)
                    seen.texts += [comment["text"] for comment in frame.get("comments", [])]
                    seen.hearts = frame.get("hearts", {}).get("total", seen.hearts)
                    seen.frames += 1

        address = f"{url or self.url}{video}/ws".replace("http", "ws", 1)
        tls = SELF_SIGNED if address.startswith("wss") else None
        with connect(address, proxy=None, ssl=tls) as socket:
            threading.Thread(target=gather, daemon=True).start()
            wait_until(lambda: seen.frames)
            yield seen
            assert socket.ping().wait(10)


class Crowd:
    """Posts, replies and votes without pause, retries as the widget does, keeps the answers."""

    def __init__(self, room, page, size=3):
        self.room = room
        self.page = page
        self.comments = {}
        self.votes = set()
        self.errors = []
        self.stopping = threading.Event()
        self.threads = [
            threading.Thread(target=self.take_part, args=(room.sign_in(),), daemon=True)
            for _ in range(size)
        ]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        self.wait_for_more()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        for thread in self.threads:
            thread.join(60)
        assert self.errors == []

    def wait_for_more(self, seconds=60):
        enough = len(self.comments) + 2 * len(self.threads)
        wait_until(lambda: len(self.comments) >= enough or self.errors, seconds)

    def take_part(self, visitor):
        try:
            while not self.stopping.is_set():
                self.take_turn(visitor)
        except Exception as error:
            self.errors.append(error)

    def take_turn(self, visitor):
        number, key = next(_numbers), str(uuid.uuid4())
        latest = list(self.comments.values())[-1:]
        parent = latest[0].id if latest and number % 4 else None
        text = f"Thought number {number}"
        comment = insist(lambda: self.room.send(visitor, text, self.page, parent, key))
        self.comments[text] = comment
        if latest and latest[0].author.id != comment.author.id:
            insist(lambda: visitor.put(f"/comments/{latest[0].id}/vote", json={"value": 1}))
            self.votes.add((latest[0].id, comment.author.id))

    def check_nothing_is_lost_or_doubled(self):
        def outline(comments, score):
            return {(each.id, each.parent, each.depth, each.html, score(each)) for each in comments}

        voted = [comment for comment, _ in self.votes]
        expected = outline(self.comments.values(), lambda each: voted.count(each.id))
        count, found = self.room.read_all(self.page)
        assert outline(found.values(), lambda each: each.score) == expected
        assert count == len(expected)
        parents = [each.parent for each in found.values()]
        assert all(each.replies == parents.count(each.id) for each in found.values())


class Chatters(Crowd):
    """A crowd that also sends a live comment at each turn."""

    def __init__(self, room, page):
        super().__init__(room, page)
        self.video = room.start_video()
        self.chat = {}

    def take_turn(self, visitor):
        body, headers = {"text": f"Aside {next(_numbers)}"}, {"Idempotency-Key": str(uuid.uuid4())}
        sent = insist(lambda: visitor.post(f"{self.video}/comments", json=body, headers=headers))
        self.chat[sent.id] = body["text"]
        super().take_turn(visitor)


def insist(request, seconds=60):
    """Repeat a request through broken connections and 503s. Any other failure is a fault."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if (response := request()).status_code != 503:
                return as_object(response)
        time.sleep(0.1)
    raise TimeoutError


def flood(connection, paths):
    """Ask for each path, many to a packet, since httpx would take longer than the server."""
    paths = iter(paths)
    with connection.makefile("rb") as answers:
        while batch := list(itertools.islice(paths, 100)):
            connection.sendall(
                "".join(f"GET {p} HTTP/1.1\r\nHost: x\r\n\r\n" for p in batch).encode()
            )
            for _ in batch:
                assert b" 200 " in answers.readline()
                head = b"".join(iter(answers.readline, b"\r\n"))
                answers.read(int(re.search(rb"content-length: (\d+)", head)[1]))


def check_signs_in(url, up):
    """With the password that this `up` printed."""
    password = re.search(r"Password: +(\S+)", up.output)[1]
    with Visitor(url, follow_redirects=True, headers={"Referer": f"{url}/admin/"}) as browser:
        form = browser.get("/admin/")
        fields = {"username": "admin@localhost", "password": password}
        fields |= dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form.text))
        assert browser.post(form.url, data=fields).url == f"{url}/admin/"


def scrape(client):
    page = client.get("/metrics", headers={"Authorization": "Bearer sesame"})
    families = text_string_to_metric_families(page.text)
    return {sample.name: sample.value for family in families for sample in family.samples}
