"""Which page of the site each page of the file becomes, and the keys that will find it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlsplit

from comments.ids import split_id
from comments.keys import clean_url, is_on_hosts, is_url, normalise_key
from comments.models import MAX_TITLE_LENGTH
from core.refusals import BadInput
from transfer.importing.prefixes import Prefixes
from transfer.importing.report import MAX_LISTED_PAGES, Host, ImportReport, PageLine, one_line
from transfer.importing.spool import UsedPage
from transfer.readers.records import SourcePage

MAX_PAGES = 500_000
MAX_KEY_CHARACTERS = 100_000_000


@dataclass(slots=True)
class TargetPage:
    keys: list[str]
    url: str
    title: str
    closed: bool
    created: datetime | None
    is_mapped: bool
    wished_id: str
    sources: list[str] = field(default_factory=list)
    """The file's pages that end up here."""
    comments: int = 0
    new_comments: int = 0
    earlier_id: str = ""
    """The page that an earlier import put some of these comments on."""
    id: str = ""


class PageMapping:
    def __init__(self, prefixes: Prefixes, hosts: list[str], report: ImportReport) -> None:
        self.prefixes, self.hosts, self.report = prefixes, hosts, report
        self.places: list[TargetPage] = []
        self.by_key: dict[str, TargetPage] = {}
        self.identifiers: dict[int, str] = {}
        self.characters = 0

    def gather(self, pages: Iterable[UsedPage]) -> list[TargetPage]:
        """Pages that share a key become one. They come busiest first, and the first keeps it."""
        for used in pages:
            if used.comments or used.page.closed or used.page.id:
                self._add(used)
        for old in sorted(self.prefixes.unused):
            self.report.note(old, "No page's URL starts with this prefix")
        self._describe([place for place in self.places if place.comments])
        return self.places

    def _add(self, used: UsedPage) -> None:
        page = used.page
        url = self.prefixes.complete(page.url) if page.url else ""
        keys = list(self._read_keys(page, url))
        if not keys or not (used.comments or page.id or self._is_own(keys[0])):
            return
        self.characters += sum(map(len, keys))
        if len(self.places) >= MAX_PAGES or self.characters > MAX_KEY_CHARACTERS:
            raise BadInput(
                "file_too_large",
                f"The file has more than {MAX_PAGES:,} pages, or more than"
                f" {MAX_KEY_CHARACTERS:,} characters of their URLs and ids.",
            )
        place = self.by_key.get(keys[0])
        if place is None:
            place = self._start(page, url)
        elif used.comments:
            reason = "Another spelling of a page's URL; their comments are put together"
            self.report.note(page.url or page.identifier, reason)
        else:
            return
        for key in keys:
            if key not in self.by_key:
                self.by_key[key] = place
                place.keys.append(key)
        place.sources.append(page.key)
        place.comments += used.comments
        place.new_comments += used.new_comments
        if used.first and not page.created:
            place.created = min(used.first, place.created or used.first)
        if used.stored_id and not place.earlier_id:
            place.earlier_id, _ = split_id(used.stored_id)

    def _start(self, page: SourcePage, url: str) -> TargetPage:
        mapped, link = self.prefixes.apply(url), ""
        with suppress(BadInput):
            link = clean_url(mapped)
        place = TargetPage(
            keys=[],
            url=link,
            title=one_line(page.title, MAX_TITLE_LENGTH),
            closed=page.closed,
            created=page.created,
            is_mapped=mapped != url,
            wished_id=page.id,
        )
        self.places.append(place)
        return place

    def _read_keys(self, page: SourcePage, url: str) -> Iterator[str]:
        names = page.keys or [url, page.identifier]
        if url and page.identifier:
            # One URL with several ids is a page with several threads, or a single-page app.
            link = hash(url.partition("#")[0])
            if self.identifiers.setdefault(link, page.identifier) != page.identifier:
                self.report.note(page.identifier, "Shares its URL, so it is found by its id only")
                names = [page.identifier]
        for name in filter(None, names):
            try:
                yield normalise_key(self.prefixes.apply(name) if is_url(name) else name)
            except BadInput as refusal:
                self.report.note(name, refusal.detail.removesuffix("."))

    def _is_own(self, key: str) -> bool:
        return not is_url(key) or is_on_hosts(key, self.hosts)

    def _describe(self, places: list[TargetPage]) -> None:
        hosts: dict[str, Host] = {}
        for place in places:
            if key := next(filter(is_url, place.keys), ""):
                name = urlsplit(key).netloc
                if name not in hosts:
                    hosts[name] = Host(name, own=self._is_own(key))
                hosts[name].pages += 1
                hosts[name].comments += place.comments
        self.report.pages = len(places)
        self.report.hosts = sorted(hosts.values(), key=lambda host: -host.comments)[:100]
        self.report.page_keys = [
            PageLine(place.keys, place.title, place.comments) for place in places[:MAX_LISTED_PAGES]
        ]
