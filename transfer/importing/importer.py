"""An import from end to end.

The whole file is read and checked before the first write, so a bad file changes nothing. Then
every step adds only what is missing, so an interrupted import is finished by running it again.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, nullcontext
from copy import copy
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import IO

from django.utils import timezone

from core.iteration import batched
from core.text import clean_text
from events.log import announce_import
from posting.models import State
from sites.locks import lock_site
from sites.models import Site
from transfer import tables
from transfer.importing.authors import Authors
from transfer.importing.bodies import MAX_BODY_CHARACTERS, MAX_TAGS, is_too_long
from transfer.importing.loading import Extras, Loader, split_batches
from transfer.importing.page_mapping import PageMapping, TargetPage
from transfer.importing.pages import check_room, find_pages, save_pages
from transfer.importing.plan import Step, plan
from transfer.importing.prefixes import Prefixes
from transfer.importing.report import ImportReport
from transfer.importing.restoring import Restorer
from transfer.importing.spool import Spool
from transfer.importing.stored import read_imported, read_posted
from transfer.readers import HUBBUB, get_format
from transfer.readers.files import open_source
from transfer.readers.records import ExportLine, Note, Skip, SourceAuthor, SourceComment, SourcePage

Progress = Callable[[str, int], None]
"""Takes the name of a stage, and the percentage of it that is done."""

MAX_SCORE = 1_000_000_000
TOO_LONG = f"Longer than {MAX_BODY_CHARACTERS:,} characters or {MAX_TAGS:,} tags"


def import_file(
    *,
    site: Site,
    file: IO[bytes],
    prefixes: Iterable[tuple[str, str]] = (),
    dry_run: bool = False,
    progress: Progress = lambda _stage, _percent: None,
) -> ImportReport:
    with nullcontext() if dry_run else lock_site(site.name), closing(Spool()) as spool:
        job = _Import(copy(site), spool, ImportReport(dry_run=dry_run), progress)
        job.read(file)
        job.load(prefixes)
    if not dry_run:
        announce_import(site.name)
    return job.report


class _Import:
    def __init__(self, site: Site, spool: Spool, report: ImportReport, progress: Progress) -> None:
        self.site, self.spool, self.report, self.progress = site, spool, report, progress
        self.shown = ("", 0)
        self.last_time = datetime.fromtimestamp(0, UTC)
        self.tomorrow = timezone.now() + timedelta(days=1)

    def read(self, file: IO[bytes]) -> None:
        with open_source(file) as source:
            self.report.format, read = get_format(source.head)
            for number, record in enumerate(read(source)):
                match record:
                    case SourceComment():
                        self._add_comment(record)
                    case SourcePage():
                        self.spool.add_page(record)
                    case SourceAuthor():
                        self.spool.add_author(record)
                    case ExportLine(kind):
                        self.spool.add_row(record)
                        self.report.others[kind] = self.report.others.get(kind, 0) + 1
                    case Skip(key, reason):
                        self.report.total += 1
                        self.report.skip(key, reason)
                    case Note(key, reason):
                        self.report.note(key, reason)
                if number % 500 == 0:
                    self._show("Reading", source.share_read)
        posted = read_posted(self.site.name) if self.report.format == HUBBUB.name else ()
        self.spool.finish(chain(read_imported(self.site.name), posted))

    def load(self, prefixes: Iterable[tuple[str, str]]) -> None:
        site, spool, report = self.site, self.spool, self.report
        extras: Extras
        if report.format == HUBBUB.name:
            extras = restorer = Restorer(site, spool, report)
            restorer.adopt_settings()
        else:
            extras = Authors(site, spool, report)
        home = site.origins[0] if site.origins else ""
        places = PageMapping(Prefixes(prefixes, home), site.hosts, report).gather(
            spool.read_pages()
        )
        for batch in batched(places):
            find_pages(site.name, batch, report)
        check_room(places)

        extras.start()
        for batch in batched([] if report.dry_run else places):
            save_pages(site.name, batch)
        spool.set_places((i, key) for i, place in enumerate(places) for key in place.sources)
        spool.set_ids(tables.PAGE.kind, ((p.wished_id, p.id) for p in places if p.wished_id))
        if report.dry_run:
            for steps in self._plan(places, "Checking"):
                extras.add_votes({step.key: step.key for step in steps})
        else:
            Loader(spool, extras).load(self._plan(places, "Saving"))
        extras.finish()

    def _plan(self, places: list[TargetPage], stage: str) -> Iterator[list[Step]]:
        for steps in split_batches(plan(self.spool.read_outline(), places, self.report)):
            yield steps
            self._show(stage, sum(self.report.counts.values()) / self.report.total)

    def _add_comment(self, comment: SourceComment) -> None:
        self.report.total += 1
        if comment.state == State.DELETED:
            comment.body = comment.text = ""
        if is_too_long(comment):
            self.report.skip(comment.key, TOO_LONG)
            return
        if comment.created is None or comment.created > self.tomorrow:
            self.report.note(comment.key, "No usable date, so it has that of the comment before it")
            comment.created = self.last_time
        self.last_time = comment.created
        comment.score = max(-MAX_SCORE, min(comment.score, MAX_SCORE))
        comment.source_id = clean_text(comment.source_id)
        self.spool.add_comment(comment, comment.created)

    def _show(self, stage: str, share: float) -> None:
        if (now := (stage, int(100 * share))) != self.shown:
            self.shown = now
            self.progress(*now)
