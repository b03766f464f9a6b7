"""Writing planned comments, a batch to a transaction, so that a run can stop and be resumed."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from datetime import datetime
from itertools import chain, pairwise
from typing import NamedTuple, Protocol, cast

from django.db import connection, transaction

from comments.actions.bulk import NewComment, bulk_insert
from comments.ids import PAGE_ID_LENGTH
from comments.models import STEP_LENGTH
from core.iteration import batched
from posting.authors import PROFILE_FIELDS, Author
from transfer.importing.bodies import read_body
from transfer.importing.plan import TOP, Step
from transfer.importing.spool import Spool
from transfer.readers.records import SourceComment

# A batch holds the locks of its pages, so readers who post there wait for it.
BATCH_COMMENTS = 2_000


class Extras(Protocol):
    """What differs between Hubbub's own export and the others."""

    def start(self) -> None:
        """Write what comes before the pages."""

    def sign(self, comments: Sequence[SourceComment]) -> None:
        """Replace each comment's author with a commenter's id."""

    def add_votes(self, ids: dict[str, str]) -> None:
        """Takes the old and new ids of the comments that this transaction has written."""

    def finish(self) -> None:
        """Write what comes after the comments."""


def split_batches(steps: Iterable[Step]) -> Iterator[list[Step]]:
    return batched(steps, BATCH_COMMENTS, lambda step: step.size + step.depth * STEP_LENGTH)


class _Batch(NamedTuple):
    steps: Sequence[Step]
    records: dict[int, SourceComment]
    bodies: Future[dict[int, tuple[str, str]]]


class Loader:
    def __init__(self, spool: Spool, extras: Extras) -> None:
        self.spool, self.extras = spool, extras
        self.place_id = ""
        self.ids: dict[int, str] = {}
        """The comments written so far to the place that the last batch ended in."""

    def load(self, batches: Iterable[Sequence[Step]]) -> None:
        """A thread sanitises the next batch while this one waits for PostgreSQL."""
        with ThreadPoolExecutor(1) as pool:
            ahead = chain((self._read(steps, pool) for steps in batches), [None])
            for batch, _next in pairwise(ahead):
                self._save(cast("_Batch", batch))

    def _read(self, steps: Sequence[Step], pool: Executor) -> _Batch:
        records = self.spool.read_comments([step.row for step in steps])
        return _Batch(steps, records, pool.submit(_read_bodies, records))

    def _save(self, batch: _Batch) -> None:
        steps, records, bodies = batch.steps, batch.records, batch.bodies.result()
        with transaction.atomic(), connection.cursor() as cursor:
            # A batch that a crash loses is imported again, and any later commit saves it for good.
            cursor.execute("SET LOCAL synchronous_commit = off")
            self.extras.sign(list(records.values()))
            new: dict[int, NewComment] = {}
            for step in steps:
                parent = self._get_parent(step, new)
                new[step.row] = _build(step, parent, records[step.row], *bodies[step.row])
            bulk_insert(list(new.values()))
            self.extras.add_votes({step.key: new[step.row].id for step in steps})
        last = steps[-1].place
        if last.id != self.place_id:
            self.place_id, self.ids = last.id, {}
        self.ids.update((step.row, new[step.row].id) for step in steps if step.place is last)

    def _get_parent(self, step: Step, new: dict[int, NewComment]) -> NewComment | str | None:
        if isinstance(step.parent, str):
            return step.parent
        return None if step.parent == TOP else new.get(step.parent) or self.ids[step.parent]


def _read_bodies(records: dict[int, SourceComment]) -> dict[int, tuple[str, str]]:
    return {row: read_body(record) for row, record in records.items()}


def _build(
    step: Step, parent: NewComment | str | None, record: SourceComment, text: str, html: str
) -> NewComment:
    # A reply follows a stored parent, which may have been moved since it was imported.
    if isinstance(parent, str):
        page_id = parent[:PAGE_ID_LENGTH]
    else:
        page_id = parent.page_id if parent else step.place.id
    return NewComment(
        page_id=page_id,
        parent=parent,
        id=page_id + record.key[PAGE_ID_LENGTH:] if step.place.wished_id else "",
        author=Author(record.author or None, *(getattr(record, name) for name in PROFILE_FIELDS)),
        text=text,
        html=html,
        state=record.state,
        reason=record.reason,
        score=record.score,
        created=cast("datetime", record.created),
        edited=record.edited,
        pinned=record.pinned,
        source_id=record.source_id,
    )
