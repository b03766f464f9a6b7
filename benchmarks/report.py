"""Results, as a table with a bar for each: how far past its target, or short of it."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

COLLECT_VARIABLE = "HUBBUB_BENCHMARK_RESULTS"
TARGET_COLUMNS = 10


class Result(msgspec.Struct):
    """A figure with `at_least` or `at_most` has a target; one with neither is for comparison."""

    work: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def margin(self) -> float | None:
        """1 is exactly on target, and more is better."""
        if self.at_least is not None:
            return self.value / self.at_least
        if self.at_most is None:
            return None
        return self.at_most / self.value if self.value > 0 else math.inf


def report(results: Iterable[Result]) -> None:
    """Print the results, or hand them to `python -m benchmarks` if that started this one."""
    if collected := os.environ.get(COLLECT_VARIABLE):
        with Path(collected).open("ab") as file:
            file.write(msgspec.json.Encoder().encode_lines(results))
    else:
        print(table(list(results)))


def table(results: Sequence[Result]) -> str:
    rows = [
        (result.work, f"{_number(result.value)} {result.unit}", _target(result), _bar(result))
        for result in results
    ]
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    return "\n".join(
        f"{work:{widths[0]}}  {figure:>{widths[1]}}  {target:{widths[2]}}  {bar}".rstrip()
        for work, figure, target, bar in rows
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _target(result: Result) -> str:
    if result.at_least is not None:
        return f"≥ {_number(result.at_least)}"
    return "" if result.at_most is None else f"≤ {_number(result.at_most)}"


def _bar(result: Result) -> str:
    if result.margin is None:
        return ""
    bar = ("█" * int(min(result.margin, 2) * TARGET_COLUMNS)).ljust(2 * TARGET_COLUMNS)
    return (
        f"{bar[:TARGET_COLUMNS]}|{bar[TARGET_COLUMNS:]} {'met' if result.margin >= 1 else 'MISSED'}"
    )
