"""python -m benchmarks.fanout: ten comments a second to each WebSocket viewer.

With one web worker, Hubbub and Nchan each get one core and the viewers another. A larger
audience needs more workers, since each process may open only so many files; then Hubbub runs
alone, unpinned: --viewers 50000 --workers 4.

Hubbub also checks and saves each comment, which Nchan does not. That cost is the same for any
audience, so it is measured with one viewer and set aside; the ratio with it is shown too.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import psutil

from benchmarks import peers, wrk
from benchmarks.fanout import show
from benchmarks.fanout.audience import Audience, audience
from benchmarks.harness import SERVER_CORE, Product, cpu_seconds, memory_bytes, pin, product
from benchmarks.report import Result, report
from core.ids import random_id

RATE = 10
AUTHORS = [f"viewer{number:05}" for number in range(5000)]
FRIENDS = 50
SETTLE_SECONDS = 3
REMARKS = [
    "Liftoff!",
    "That landing burn was so late, I thought it was gone",
    "Watching from Lisbon with the kids 🚀",
    "does anyone know when the second stage relights?",
    "GG",
    "Max Q already",
]
NCHAN_MODULE = "load_module /usr/lib/nginx/modules/ngx_nchan_module.so;"
NCHAN_LOCATIONS = """
    location = /pub { nchan_publisher; nchan_channel_id show; nchan_message_buffer_length 0; }
    location = /sub { nchan_subscriber websocket; nchan_channel_id show; }
"""


@dataclass(frozen=True)
class Cost:
    cores: float  # CPU seconds for each second of the show.
    kilobytes: float
    p99_seconds: float
    reconnect_seconds: float


def measure(
    crowd: Audience,
    servers: Sequence[psutil.Process],
    post: Callable[[], dict[str, float]],
    options: argparse.Namespace,
) -> Cost:
    """`post` plays the whole show, and returns when each comment was due."""
    empty = memory_bytes(servers)
    crowd.join(at_once=200)
    time.sleep(SETTLE_SECONDS + 2)  # For friends to load and the viewer count to come to rest.
    before = cpu_seconds(servers)
    due = post()
    time.sleep(SETTLE_SECONDS)
    used = cpu_seconds(servers) - before
    grown = memory_bytes(servers) - empty
    frames = crowd.collect()
    show.check_delivered(frames, viewers=crowd.size, comments=len(due))
    return Cost(
        cores=used * RATE / len(due),
        kilobytes=grown / crowd.size / 1000,
        p99_seconds=show.p99_delay(frames, due),
        reconnect_seconds=crowd.join(at_once=crowd.size) if options.reconnect else 0,
    )


def run_hubbub(
    hub: Product, authors: list[str], tokens: list[str], options: argparse.Namespace
) -> Cost:
    video, chance = show.make_video(), random.Random(1)
    requests = [
        show.comment_request(video, chance.choice(authors), chance.choice(REMARKS), number)
        for number in range(RATE * options.seconds)
    ]

    def post() -> dict[str, float]:
        return show.due_by_id(show.send_at(hub.port, requests, rate=RATE, connections=RATE))

    with audience(hub.port, f"/videos/{video}/ws", tokens, greeted=True) as crowd:
        return measure(crowd, hub.web, post, options)


def run_nchan(batch: int, options: argparse.Namespace) -> Cost:
    """The same comments in the same shape, `batch` to a message."""
    chance = random.Random(1)
    comments = [
        {"id": random_id(16), "user": chance.choice(AUTHORS), "user_id": random_id(16)}
        | {"text": chance.choice(REMARKS), "badge": "member"}
        for _ in range(RATE * options.seconds)
    ]
    batches = [comments[start : start + batch] for start in range(0, len(comments), batch)]
    requests = [wrk.request("/pub", body={"comments": each}) for each in batches]
    with peers.nginx(NCHAN_LOCATIONS, modules=NCHAN_MODULE) as peer:
        pin([peer.process], SERVER_CORE)

        def post() -> dict[str, float]:
            answers = show.send_at(peer.port, requests, rate=RATE / batch, connections=1)
            sent = zip(batches, answers, strict=True)
            return {comment["id"]: answer.due for each, answer in sent for comment in each}

        with audience(peer.port, "/sub", [""] * options.viewers, greeted=False) as crowd:
            return measure(crowd, [peer.process], post, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--seconds", type=int, default=40, help="40 spans one round of pings")
    for name in ("signed-in", "reconnect", "nchan"):
        parser.add_argument(f"--{name}", action=argparse.BooleanOptionalAction)
    options = parser.parse_args()
    for name in ("signed_in", "reconnect", "nchan"):
        if getattr(options, name) is None:
            setattr(options, name, options.workers == 1)

    who, unit = f"{options.viewers:,} viewers", "µs of CPU a viewer-second"
    with product(options.workers) as hub:
        show.make_site()
        authors = list(show.sign_in({name: [] for name in AUTHORS}).values())
        if options.workers == 1:
            pin(hub.web, SERVER_CORE)
        posting = run_hubbub(hub, authors, [""], options).cores
        ours = run_hubbub(hub, authors, [""] * options.viewers, options)
        fan_out = ours.cores - posting
        results = [
            Result(f"Checking and saving {RATE} comments a second", 100 * posting, "% of a core"),
            Result(f"{who}: fan-out", 1e6 * fan_out / options.viewers, unit),
            Result(f"{who}: memory", ours.kilobytes, "KB a viewer", at_most=30),
            Result(f"{who}: post to screen, p99", ours.p99_seconds, "s", at_most=2),
        ]
        if options.reconnect:
            results.append(Result(f"{who}: all reconnect", ours.reconnect_seconds, "s", at_most=10))
        if options.signed_in:
            chance = random.Random(2)
            fans = {f"fan{n}": chance.sample(AUTHORS, FRIENDS) for n in range(options.viewers // 5)}
            tokens = [*show.sign_in(fans).values(), *[""] * (options.viewers - len(fans))]
            theirs = run_hubbub(hub, authors, tokens, options)
            work = f"{who}, a fifth signed in with {FRIENDS} friends"
            ratio = (theirs.cores - posting) / fan_out
            results.append(Result(work, ratio, "× the anonymous CPU", at_most=1.5))
            if options.reconnect:
                seconds = theirs.reconnect_seconds
                results.append(Result(f"{work}: all reconnect", seconds, "s", at_most=10))
    if options.nchan:
        for batch, feeding, most in [(1, "a message per comment", 0.25), (RATE, "batches", 1.5)]:
            nchan = run_nchan(batch, options)
            work = f"{who}: against Nchan, {feeding}"
            results += [
                Result(f"{who}: Nchan, {feeding}", 1e6 * nchan.cores / options.viewers, unit),
                Result(work, fan_out / nchan.cores, "× its CPU", at_most=most),
                Result(f"{work}, saving included", ours.cores / nchan.cores, "× its CPU"),
            ]
        results.append(Result(f"{who}: Nchan's memory", nchan.kilobytes, "KB a viewer"))
    report(results)


if __name__ == "__main__":
    main()
