"""Deciding which comments are new, what each replies to, and an order with parents first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from comments.models import MAX_DEPTH
from transfer.importing.page_mapping import TargetPage
from transfer.importing.report import ImportReport
from transfer.importing.spool import Outline

TOP = 0
MISSING = -1


class Step(NamedTuple):
    place: TargetPage
    row: int
    key: str
    parent: int | str
    """TOP, the row of an earlier step in the same place, or the id of a stored comment."""
    depth: int
    size: int


def plan(
    outline: Iterable[Outline], places: Sequence[TargetPage], report: ImportReport
) -> Iterator[Step]:
    """Count every comment in the report, and yield a step for each new one."""
    for index, comments in groupby(outline, attrgetter("place")):
        if index is None:
            for comment in comments:
                report.skip(comment.key, "Its page is not in the file, or has no usable URL or id")
        else:
            yield from _Thread(places[index], report).plan(comments)


class _Thread:
    """One place's comments. Most go straight through; a reply older than its parent waits."""

    def __init__(self, place: TargetPage, report: ImportReport) -> None:
        self.place, self.report = place, report
        self.depths: dict[int | str, int] = {TOP: 0}
        self.standins: dict[int, int | str] = {}
        self.twins: dict[int, tuple[str, int]] = {}
        self.waiting: dict[int, list[Outline]] = {}

    def plan(self, comments: Iterable[Outline]) -> Iterator[Step]:
        for comment in comments:
            yield from self._release(comment, comment.parent_row)
        yield from self._release_orphans()

    def _release(self, first: Outline, parent_row: int) -> Iterator[Step]:
        """Settle a comment if its parent is settled, and then whatever waited for it."""
        ready = [(first, parent_row)]
        while ready:
            comment, parent_row = ready.pop()
            if not self._skip(comment):
                parent = self._find_parent(comment, parent_row)
                if parent is None:
                    self.waiting.setdefault(parent_row, []).append(comment)
                    continue
                yield self._add(comment, parent)
            ready += [(reply, comment.row) for reply in self.waiting.pop(comment.row, [])[::-1]]

    def _release_orphans(self) -> Iterator[Step]:
        """What still waits has its parent on another page, or is in a loop of replies."""
        waiting = {reply.row: reply for replies in self.waiting.values() for reply in replies}
        for comment in sorted(waiting.values(), key=lambda reply: reply.parent_row in waiting):
            if comment.row not in self.depths and comment.row not in self.standins:
                yield from self._release(comment, MISSING)

    def _skip(self, comment: Outline) -> bool:
        if comment.row in self.depths or comment.row in self.standins:
            return True  # A loop has come round to where it was cut.
        page, twin = comment.page, comment.row
        if len(self.place.sources) > 1:
            page, twin = self.twins.get(comment.twin, (page, twin))
        if comment.stored_id:
            self.report.skip(comment.key, "Already imported")
            self.depths[comment.stored_id] = comment.stored_depth
            self._settle(comment, comment.stored_id)
        elif comment.first_row != comment.row:
            self.report.skip(comment.key, "Its id is in the file twice")
            self._settle(comment, TOP)
        elif page != comment.page:
            self.report.skip(comment.key, "The same comment is under another spelling of the URL")
            self._settle(comment, self.standins.get(twin, twin))
        else:
            return False
        return True

    def _settle(self, comment: Outline, standin: int | str) -> None:
        if standin != comment.row:
            self.standins[comment.row] = standin
        if len(self.place.sources) > 1:
            self.twins.setdefault(comment.twin, (comment.page, comment.row))

    def _find_parent(self, comment: Outline, parent_row: int) -> int | str | None:
        if parent_row != MISSING:
            parent = self.standins.get(parent_row, parent_row)
            return parent if parent in self.depths else None
        if comment.stored_parent_id and comment.parent_row == MISSING:
            self.depths[comment.stored_parent_id] = comment.stored_parent_depth
            return comment.stored_parent_id
        self.report.note(comment.key, "Its parent is missing, so it is now at the top level")
        return TOP

    def _add(self, comment: Outline, parent: int | str) -> Step:
        if self.depths[parent] >= MAX_DEPTH:
            self.report.note(comment.key, f"Over {MAX_DEPTH:,} deep, so it is now at the top level")
            parent = TOP
        depth = self.depths[comment.row] = self.depths[parent] + 1
        self._settle(comment, comment.row)
        self.report.count(comment.state)
        return Step(self.place, comment.row, comment.key, parent, depth, comment.size)
