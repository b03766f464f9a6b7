"""Putting on a show: its people, their posts at set times, and how late those were seen."""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import uvloop

from benchmarks import wrk

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)

Frames = Sequence[tuple[dict[str, Any], Sequence[float]]]


class Answer(NamedTuple):
    due: float
    answered: float
    body: bytes


def make_site() -> None:
    from sites.actions import create_site
    from sites.models import Site

    Site.objects.filter(name=create_site(name="news.org").name).update(posts_per_minute=1_000_000)


def make_video() -> str:
    from live.actions import create_video
    from sites.access import get_site

    return create_video(site=get_site("news.org"), title="Launch").id


def sign_in(friends: Mapping[str, list[str]]) -> dict[str, str]:
    """A token for each of these names, as an SSO user with these friends."""
    from django.db import transaction

    from sites.models import Commenter
    from sites.tokens import issue_token

    people = Commenter.objects.bulk_create(
        Commenter(site_id="news.org", provider="sso", subject=name, name=name, friends=theirs)
        for name, theirs in friends.items()
    )
    with transaction.atomic():
        return {person.name: issue_token(person).token for person in people}


def comment_request(video: str, token: str, text: str, key: object) -> bytes:
    headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(key)}
    return wrk.request(f"/videos/{video}/comments", body={"text": text}, headers=headers)


def send_at(port: int, requests: Sequence[bytes], *, rate: float, connections: int) -> list[Answer]:
    """Send at an even rate, whether or not earlier answers are in. Any error ends the run."""
    answers: dict[int, Answer] = {}
    waiting = enumerate(requests)

    async def work(began: float) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, request in waiting:
            due = began + number / rate
            await asyncio.sleep(due - time.time())
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(_LENGTH.findall(head)[0]))
            if not head.startswith(b"HTTP/1.1 20"):
                raise SystemExit(f"Post {number} failed: {head.splitlines()[0]!r} {body!r}")
            answers[number] = Answer(due, time.time(), body)
        writer.close()

    async def send_all() -> None:
        began = time.time() + 0.2
        async with asyncio.timeout(120 + 3 * len(requests) / rate):
            await asyncio.gather(*(work(began) for _ in range(connections)))

    uvloop.run(send_all())
    return [answers[number] for number in range(len(requests))]


def due_by_id(answers: Iterable[Answer]) -> dict[str, float]:
    return {
        json.loads(answer.body)["id"]: answer.due for answer in answers if b'"id"' in answer.body
    }


def check_delivered(frames: Frames, *, viewers: int, comments: int) -> None:
    """Every viewer was shown every comment, or told that it was left out of a sample."""
    told = sum(
        len(times)
        * (frame["sample"]["of"] if "sample" in frame else len(frame.get("comments", ())))
        for frame, times in frames
    )
    if told != viewers * comments:
        raise SystemExit(f"{told:,} comments were accounted for, not {viewers * comments:,}.")


def p99_delay(frames: Frames, due: Mapping[str, float]) -> float:
    """Seconds from post to screen, over every comment on every screen."""
    delays: Counter[int] = Counter()
    for frame, times in frames:
        arrivals = Counter(int(arrived * 100) + 1 for arrived in times)
        for comment in frame.get("comments", ()):
            for arrived, count in arrivals.items():
                delays[arrived - int(due[comment["id"]] * 100)] += count
    ordered = sorted(delays)
    reached = zip(ordered, accumulate(delays[delay] for delay in ordered), strict=True)
    return next(delay for delay, count in reached if count >= 0.99 * delays.total()) / 100
