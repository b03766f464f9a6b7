"""People who do a seeded mix of everything through HTTP, each in a thread of their own."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.db import connection

from comments.access import find_page_id
from comments.actions import start_merge
from comments.models import Page
from core.refusals import Refusal
from moderation.acts import ACTS, undo
from moderation.models import UNDO, LogEntry
from tests.spine.model import HELD_WORD

WATCHED_PAGE = "p0"
MERGED_PAGES = ["p1", "p2", "p3", "p4"]
# What someone who came second may be told.
REFUSALS = {
    *("bad_token", "banned", "cannot_undo", "changed", "deleted", "gone", "is_staff", "no_author"),
    *("no_comment", "not_author", "not_visible", "overruled", "own_comment", "undone"),
    *("address_held", "bad_merge", "busy", "page_moved"),
}


def at_once(*tasks):
    def run(task):
        try:
            return task()
        finally:
            connection.close()

    connection.close()  # The server shares this process's few connections.
    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))


def send(client, method, path, **options):
    """As the widget does, it tries again when told to. Returns None for a refusal."""
    for _ in range(20):
        if (response := client.request(method, path, **options)).status_code != 503:
            break
    assert response.status_code < 500, (method, path, response.text)
    if response.is_success:
        return response.json() if response.content else {}
    assert response.json()["code"] in REFUSALS, (method, path, response.text)
    return None


class Crowd:
    def __init__(self, video, seed):
        self.video, self.seed = video, seed
        self.numbers = itertools.count()
        # The path, page and author of each comment that was acknowledged, under its first id.
        self.comments = []

    def post(self, client, page=None, parent=None, is_held=False, times=1):
        """On the show, unless there is a page."""
        text = self.write(client, is_held)
        path = "/comments" if page else f"/videos/{self.video.id}/comments"
        body = {"site": "news.org", "page": page, "parent": parent} if page else {}
        options = {"json": {**body, "text": text}, "headers": {"Idempotency-Key": text}}
        saved, *_retries = (send(client, "POST", path, **options) for _ in range(times))
        if saved:
            return f"{path}/{saved['id']}", page, client
        return None

    def write(self, client, is_held=False):
        name = client.commenter.name
        return f"Remark {next(self.numbers)} by {name} {HELD_WORD * is_held}".strip()

    def take_part(self, client, turns):
        rng = random.Random(f"{self.seed} {client.commenter.name}")
        moves = [self._act] * 5 + [self._undo] * 4 + [self._merge]
        if not client.commenter.role:
            moves = [self._post] * 4 + [self._reply, self._change, self._vote, self._report] * 2
        for _ in range(turns):
            rng.choice([*moves, self._read])(rng, client)

    def leave(self, client, turns):
        """They delete their account in one tab, while still busy in another."""
        self.take_part(client, turns // 2)
        at_once(partial(self.take_part, client, 5), partial(send, client, "DELETE", "/account"))

    def heckle(self, hecklers, moderator):
        """In turn they are banned or delete their accounts, with more of their posts on the way."""

        def keep_posting(client, page):
            for _ in range(10):
                if not self.post(client, page):
                    return

        for number, heckler in enumerate(hecklers):
            path, *_ = self.post(heckler, WATCHED_PAGE)
            ban = partial(send, moderator, "POST", f"{path}/ban", json={"remove_all": True})
            stop = partial(send, heckler, "DELETE", "/account") if number % 2 else ban
            pages = [None, WATCHED_PAGE, MERGED_PAGES[number]]
            at_once(stop, *(partial(keep_posting, heckler, page) for page in pages))

    def _choose(self, rng, wanted=lambda page, author: True):
        comments = [each for each in self.comments if wanted(*each[1:])]
        return rng.choice(comments[-6:] if rng.random() < 0.7 else comments)

    def _post(self, rng, client, page=None, parent=None):
        page = page or rng.choice([None, None, WATCHED_PAGE, rng.choice(MERGED_PAGES)])
        if comment := self.post(client, page, parent, rng.random() < 0.2, rng.choice([1, 1, 2])):
            self.comments.append(comment)

    def _reply(self, rng, client):
        path, page, _ = self._choose(rng, lambda page, _: page)
        self._post(rng, client, page, path.removeprefix("/comments/"))

    def _change(self, rng, client):
        path, *_ = self._choose(rng, lambda page, author: page and author is client)
        if rng.random() < 0.3:
            send(client, "DELETE", path)
        else:
            send(client, "PATCH", path, json={"text": self.write(client, rng.random() < 0.2)})

    def _vote(self, rng, client):
        path, *_ = self._choose(rng, lambda page, _: page)
        send(client, "PUT", f"{path}/vote", json={"value": rng.randint(-1, 1)})

    def _report(self, rng, client):
        send(client, "POST", f"{self._choose(rng)[0]}/report", json={"reason": self.write(client)})

    def _read(self, rng, client):
        assert client.get(f"/comments?site=news.org&page={WATCHED_PAGE}&sort=top").is_success

    def _act(self, rng, client):
        (path, *_), name = self._choose(rng), rng.choice(sorted(ACTS))
        body = {"seen": rng.choice([None, None, 0, 1])}
        if name == "ban":
            removal = rng.choice(["remove_all", "remove_all", "remove_comment", "shorten"])
            body |= {"minutes": rng.choice([None, 60, 600]), removal: True, "reason": removal}
        send(client, "POST", f"{path}/{name}", json=body)
        if name == "ban" and rng.random() < 0.7:  # Or soon nobody would be left to post.
            send(client, "POST", f"{path}/unban", json={})

    def _undo(self, rng, client):
        ours = {author.commenter.id for *_, author in self.comments}
        entries = LogEntry.objects.filter(author_id__in=ours).without_swept().exclude(act=UNDO)
        if latest := list(entries.order_by("-id")[:6]):
            _call(undo, moderator=client.commenter, entry=rng.choice(latest))

    def _merge(self, rng, client):
        ids = [find_page_id("news.org", page) for page in rng.sample(MERGED_PAGES, 2)]
        source, target = (Page.objects.get(id=each) for each in ids)
        _call(start_merge, source=source, target=target)


def _call(action, **arguments):
    """For what only the admin offers."""
    try:
        action(**arguments)
    except Refusal as refusal:
        if refusal.code not in REFUSALS:
            raise
    finally:
        connection.close()
