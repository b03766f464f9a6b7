"""python -m benchmarks.chat: a real chat log, sped up, through real processes to a few viewers.

Each line of the log is JSON with `user` and `text`. The run fails unless every line is saved,
every viewer is told of every comment, and all agree on the hearts.
"""

import argparse
import json
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks import wrk
from benchmarks.fanout import show
from benchmarks.fanout.audience import audience
from benchmarks.harness import SHARED_DATA, cpu_seconds, product
from benchmarks.report import Result, report
from core.text import clean_text

VIEWERS = 20
LINES_PER_HEART = 50
REPEAT_SECONDS = 30
SETTLE_SECONDS = 4


def find_repeats(said: Iterable[tuple[str, float, str]]) -> set[str]:
    """Of (id, time, text) in order, those whose text was last said under 30 s before."""
    last_said: dict[str, float] = {}
    repeats = set()
    for comment_id, moment, text in said:
        if moment - last_said.get(text.casefold(), 0) < REPEAT_SECONDS:
            repeats.add(comment_id)
        last_said[text.casefold()] = moment
    return repeats


def check_saved(video: str, lines: Sequence[dict[str, str]]) -> None:
    from live.models import LiveComment

    rows = LiveComment.objects.filter(video_id=video, state="visible")
    sent = Counter((line["user"], " ".join(clean_text(line["text"]).split())) for line in lines)
    if Counter(rows.values_list("author_name", "text")) != sent:
        raise SystemExit(f"{rows.count():,} comments are saved; they differ from the log's.")


def check_hearts(frames: show.Frames, taps: int) -> None:
    agreeing = sum(len(at) for frame, at in frames if frame.get("hearts", {}).get("total") == taps)
    if agreeing != VIEWERS:
        raise SystemExit(f"{agreeing} of {VIEWERS} viewers were told of all {taps} hearts.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--log", type=Path, default=SHARED_DATA / "livechat/twitch-esl-dota2.jsonl")
    parser.add_argument("--rate", type=int, default=2000, help="comments a second")
    parser.add_argument("--lines", type=int, help="only this many, from the start")
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if not options.log.is_file():
        raise SystemExit(f"{options.log} is missing. Name a chat log with --log.")
    lines = [json.loads(line) for line in options.log.read_bytes().splitlines()[: options.lines]]

    with product(options.workers) as hub:
        show.make_site()
        tokens, video = show.sign_in({line["user"]: [] for line in lines}), show.make_video()
        requests = []
        for number, line in enumerate(lines):
            requests.append(show.comment_request(video, tokens[line["user"]], line["text"], number))
            if number % LINES_PER_HEART == 0:
                requests.append(wrk.request(f"/videos/{video}/hearts", body={"count": 1}))
        rate = options.rate * len(requests) / len(lines)
        with audience(hub.port, f"/videos/{video}/ws", [""] * VIEWERS, greeted=True) as crowd:
            crowd.join(at_once=1)
            before = cpu_seconds(hub.web)
            answers = show.send_at(hub.port, requests, rate=rate, connections=1 + options.rate // 4)
            used = cpu_seconds(hub.web) - before
            time.sleep(SETTLE_SECONDS)
            frames = crowd.collect()
        check_saved(video, lines)
    show.check_delivered(frames, viewers=VIEWERS, comments=len(lines))
    check_hearts(frames, len(requests) - len(lines))

    due = show.due_by_id(answers)
    said = zip(due, due.values(), (line["text"] for line in lines), strict=True)
    repeats = find_repeats(said)
    shown = {comment["id"] for frame, _ in frames for comment in frame.get("comments", ())}
    # A random pick shows repeats at their share of the log.
    at_random = 100 * len(repeats) / len(lines)
    on_screen = 100 * len(repeats & shown) / len(shown)
    waits = statistics.quantiles([answer.answered - answer.due for answer in answers], n=100)
    seconds = max(answer.answered for answer in answers) - answers[0].due
    # Only a feed that leaves most comments out can be expected to cut the repeats.
    target = at_random / 5 if 5 * len(shown) < len(lines) else None
    work = f"Chat log at {options.rate:,} a second"
    report(
        [
            Result(f"{work}: saved whole", len(lines) / seconds, "a second"),
            Result(f"{work}: web CPU", 1e6 * used / len(lines), "µs a comment"),
            Result(f"{work}: post to 201, p99", 1000 * waits[-1], "ms"),
            Result(f"{work}: post to screen, p99", show.p99_delay(frames, due), "s", at_most=2),
            Result(f"{work}: repeats in a random pick", at_random, "%"),
            Result(f"{work}: repeats on screen", on_screen, "%", at_most=target),
        ]
    )


if __name__ == "__main__":
    main()
