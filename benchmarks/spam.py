"""The spam filter on the UCI YouTube Spam Collection: train on two videos, test on the third.

A comment counts as held when the product would hold it, by the filter or by the fixed signs.
"""

import csv
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from benchmarks.harness import SHARED_DATA, product
from benchmarks.report import Result, report

Examples = list[tuple[str, bool]]


class Trial(NamedTuple):
    accuracy: float
    good_held: float
    spam_held: float


def read_videos(folder: Path) -> dict[str, Examples]:
    videos = {}
    for path in sorted(folder.glob("*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            rows = csv.DictReader(file)
            videos[path.stem] = [(row["CONTENT"], row["CLASS"] == "1") for row in rows]
    return videos


def teach(examples: Examples) -> Callable[[str], Any]:
    """The judge of a new site that has learned from these examples."""
    from posting import spam
    from sites import actions

    site = actions.create_site()
    spam.learn(site.name, examples)
    site.refresh_from_db()
    return partial(spam.judge, site)


def examine(judge: Callable[[str], Any], examples: Examples) -> Trial:
    outcomes = [(judge(text).hold, is_spam) for text, is_spam in examples]
    return Trial(
        accuracy=100 * mean(held == is_spam for held, is_spam in outcomes),
        good_held=100 * mean(held for held, is_spam in outcomes if not is_spam),
        spam_held=100 * mean(held for held, is_spam in outcomes if is_spam),
    )


def leave_one_out(videos: dict[str, Examples]) -> dict[str, Trial]:
    return {
        name: examine(
            teach([row for other in videos if other != name for row in videos[other]]), unread
        )
        for name, unread in videos.items()
    }


def microseconds(judge: Callable[[str], Any], texts: list[str]) -> float:
    judge("")
    started = time.process_time()
    for text in texts:
        judge(text)
    return (time.process_time() - started) / len(texts) * 1e6


def main() -> None:
    videos = read_videos(SHARED_DATA / "spam")
    if not videos:
        print(f"Skipped: {SHARED_DATA / 'spam'} is absent.")
        return
    examples = [example for video in videos.values() for example in video]
    texts = [text for text, _ in examples]
    lines = [text[:40] for text in texts]
    essays = [" ".join(texts[start:])[:5000] for start in range(200)]
    with product():
        trials = leave_one_out(videos)
        untrained = teach([])
        started = time.process_time()
        trained = teach(examples)
        training_seconds = time.process_time() - started
        accuracy, good_held, _ = map(mean, zip(*trials.values(), strict=True))
        signs = examine(untrained, examples)
        results = [
            Result("Spam: accuracy on an unread video", accuracy, "%", at_least=92.5),
            Result("Spam: good comments held", good_held, "%", at_most=7.6),
            *(Result(f"  {name}: accuracy", each.accuracy, "%") for name, each in trials.items()),
            *(Result(f"  {name}: good held", each.good_held, "%") for name, each in trials.items()),
            Result("Spam, untrained: spam held", signs.spam_held, "%"),
            Result("Spam, untrained: good comments held", signs.good_held, "%"),
            Result("Spam, untrained: a chat line", microseconds(untrained, lines * 5), "µs"),
            Result("Spam: a chat line", microseconds(trained, lines * 5), "µs"),
            Result("Spam: a comment", microseconds(trained, texts * 5), "µs", at_most=1000),
            Result("Spam: 5,000 characters", microseconds(trained, essays), "µs", at_most=1000),
            Result(f"Spam: training on {len(examples):,} comments", training_seconds, "s"),
        ]
    report(results)


if __name__ == "__main__":
    main()
