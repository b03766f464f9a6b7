"""A visit to each API route that has no benchmark of its own, on the biggest site's data."""

import statistics
import time
from collections import defaultdict
from typing import Any

import httpx
import jwt

from benchmarks.admin_data import BIGGEST
from comments.models import Page
from live.models import Video
from sites.access import get_site

ROUNDS = 5


class Visitor:
    def __init__(self, url: str) -> None:
        self.client = httpx.Client(base_url=url, trust_env=False, timeout=120)
        self.times: defaultdict[str, list[float]] = defaultdict(list)

    def call(self, route: str, *ids: str, token: str = "", **values: Any) -> Any:
        """`route` is a method and a path with {} for each id. The values are its query or body."""
        method, path = route.split()
        response = self.client.request(
            method,
            path.format(*ids),
            headers={"Authorization": f"Bearer {token}"} if token else {},
            params=values if method == "GET" else None,
            json=None if method == "GET" else values,
        )
        if response.is_error:
            raise SystemExit(f"{route} answered {response.status_code}: {response.text}")
        self.times[route.replace("{}", "ID")].append(1000 * response.elapsed.total_seconds())
        return response.json() if "json" in response.headers.get("Content-Type", "") else None

    def sign_in(self, name: str, **claims: str) -> Any:
        claim = {"sub": name, "name": name, "exp": int(time.time()) + 60, **claims}
        signed = jwt.encode(claim, get_site(BIGGEST).sso_secret)
        return self.call("POST /sessions", site=BIGGEST, sso=signed)

    def comment(self, page: str, reader: str, moderator: str) -> None:
        place = {"site": BIGGEST, "page": page}
        self.call("POST /comments/preview", text="A *first* thought")
        mine = self.call("POST /comments", token=reader, text="A thought", **place)["id"]
        self.call("GET /comments/{}/source", mine, token=reader)
        self.call("PATCH /comments/{}", mine, token=reader, text="A second thought")
        self.call("PUT /comments/{}/vote", mine, token=moderator, value=1)
        self.call("GET /comments/mine", token=moderator, **place)
        self.call("GET /comments/html", **place)
        self.call("GET /comments/{}/html", mine)
        self.call("DELETE /comments/{}", mine, token=reader)
        other = self.call("POST /comments", token=reader, text="Another", **place)["id"]
        self.moderate("/comments/{}", other, token=moderator)

    def watch(self, video: str, reader: Any, moderator: str) -> None:
        self.call("GET /videos/{}", video)
        self.call("GET /videos/{}/replay", video)
        self.call("PUT /follows/{}", reader["user"]["id"], token=moderator)
        self.call("GET /follows", token=moderator)
        self.call("DELETE /follows/{}", reader["user"]["id"], token=moderator)
        said = self.call("POST /videos/{}/comments", video, token=reader["token"], text="Hello")
        self.moderate("/videos/{}/comments/{}", video, said["id"], token=moderator)
        new = self.call("POST /videos", token=moderator, site=BIGGEST, title="Launch")["id"]
        self.call("PATCH /videos/{}", new, token=moderator, state="ended")

    def moderate(self, path: str, *ids: str, token: str) -> None:
        for act in ("report", "pin", "unpin", "remove", "approve", "spam", "ban"):
            self.call(f"POST {path}/{act}", *ids, token=token)


def time_routes(url: str) -> dict[str, float]:
    """The median milliseconds of each route. Each round has its own page, video and people."""
    visitor = Visitor(url)
    pages = list(Page.objects.filter(site_id=BIGGEST).values_list("url", flat=True)[:100])
    videos = Video.objects.filter(site_id=BIGGEST).values_list("id", flat=True)
    for number in range(ROUNDS):
        moderator = visitor.sign_in(f"Moderator {number}", role="moderator")["token"]
        reader = visitor.sign_in(f"Reader {number}")["token"]
        visitor.comment(pages[number], reader, moderator)
        visitor.watch(videos[number % len(videos)], visitor.sign_in(f"Viewer {number}"), moderator)
        visitor.call("GET /comments/counts", site=BIGGEST, page=pages)
        visitor.call("GET /sites/{}", BIGGEST)
        visitor.call("GET /sessions/current", token=reader)
        visitor.call("GET /account/data", token=reader)
        visitor.call("DELETE /account", token=reader)
        visitor.call("DELETE /sessions/current", token=moderator)
        visitor.call("GET /live/{}", videos[0])
        for path in ("/embed.js", "/healthz", "/api/schema"):
            visitor.call(f"GET {path}")
    return {route: statistics.median(times) for route, times in visitor.times.items()}
