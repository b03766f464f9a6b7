"""What an import did, or would do. Every comment of the file is in exactly one count."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from core.text import clean_text

MAX_LISTED_ROWS = 1_000
MAX_LISTED_PAGES = 5_000
STATE_COUNTS = {
    "visible": "visible",
    "held": "pending",
    "spam": "spam",
    "deleted": "deleted",
    "removed": "deleted",
}


class Rows(Struct):
    """How many rows one reason applies to, and the file's ids for the first of them."""

    count: int = 0
    keys: list[str] = []

    def add(self, key: str) -> None:
        self.count += 1
        if len(self.keys) < MAX_LISTED_ROWS:
            self.keys.append(one_line(key))


class Host(Struct):
    name: str
    own: bool
    pages: int = 0
    comments: int = 0


class PageLine(Struct):
    keys: list[str]
    title: str
    comments: int


class ImportReport(Struct):
    format: str = ""
    dry_run: bool = False
    total: int = 0
    visible: int = 0
    pending: int = 0
    spam: int = 0
    deleted: int = 0
    skipped: int = 0
    pages: int = 0
    others: dict[str, int] = {}
    """What a Hubbub export holds besides pages and comments, by kind."""
    hosts: list[Host] = []
    page_keys: list[PageLine] = []
    skips: dict[str, Rows] = {}
    notes: dict[str, Rows] = {}

    def count(self, state: str) -> None:
        name = STATE_COUNTS[state]
        setattr(self, name, getattr(self, name) + 1)

    def skip(self, key: str, reason: str) -> None:
        self.skipped += 1
        self.skips.setdefault(reason, Rows()).add(key)

    def note(self, key: str, reason: str) -> None:
        self.notes.setdefault(reason, Rows()).add(key)

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in (*STATE_COUNTS.values(), "skipped")}

    @property
    def besides(self) -> str:
        return say_counts(self.others)

    @property
    def unlisted_pages(self) -> int:
        return self.pages - len(self.page_keys)

    def describe(self) -> Iterator[str]:
        """The report as lines for a terminal, the totals last. A dry run has every detail."""
        if self.dry_run and self.page_keys:
            yield "Pages (comments, and the keys that the widget will find them by):"
            yield from (f"{page.comments:>9,}  {'  '.join(page.keys)}" for page in self.page_keys)
            if self.unlisted_pages:
                yield f"  and {self.unlisted_pages:,} pages with fewer comments"
        if self.hosts:
            yield "Hosts (comments):"
        for host in self.hosts:
            advice = "" if host.own else "  (not the site's: use --map, or allow its origin)"
            yield f"{host.comments:>9,}  {host.name}{advice}"
        for heading, reasons in (("Skipped:", self.skips), ("Notes:", self.notes)):
            if reasons:
                yield heading
            for reason, rows in reasons.items():
                keys = rows.keys if self.dry_run else rows.keys[:3]
                more = ", …" if rows.count > len(keys) else ""
                yield f"{rows.count:>9,}  {reason}: {', '.join(keys)}{more}"
        if self.others:
            yield f"Also in the file: {self.besides}."
        counts = ", ".join(f"{number:,} {name}" for name, number in self.counts.items())
        found = f"{say_count(self.total, 'comment')} on {say_count(self.pages, 'page')}"
        yield f"{self.format} file, {found}: {counts}."
        if self.dry_run:
            yield "This was a dry run: nothing was changed."


def say_count(number: int, kind: str) -> str:
    noun = kind.replace("_", " ")
    return f"{number:,} {noun if number == 1 else re.sub('y$', 'ie', noun) + 's'}"


def say_counts(counts: Mapping[str, int]) -> str:
    return ", ".join(say_count(number, kind) for kind, number in counts.items())


def one_line(text: str, length: int = 300) -> str:
    """A file's text, fit for a terminal or a cell."""
    return " ".join(clean_text(text[:length]).split())
