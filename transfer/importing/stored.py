"""The comments that a site already has, under the source ids that a file would give them.

Each is a source id, the comment's id and its depth.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from comments.ids import join_id, split_id
from comments.models import Comment, Page
from core.iteration import BATCH_ROWS
from transfer.readers.records import stamp

Stored = tuple[str, str, int]


def read_imported(site_id: str) -> Iterator[Stored]:
    rows = Comment.objects.filter(site_id=site_id).exclude(source_id="")
    for source_id, id_, depth in rows.values_list("source_id", "id", "depth").iterator(BATCH_ROWS):
        yield source_id, id_, depth - 1


def read_posted(site_id: str) -> Iterator[Stored]:
    """One that was posted here is its own source, under every id that an export may have."""
    merges = defaultdict(list)
    for page in Page.objects.filter(site_id=site_id, merged_into__isnull=False):
        merges[page.merged_into_id].append(page)
    rows = Comment.objects.filter(site_id=site_id, source_id="")
    for id_, depth, created in rows.values_list("id", "depth", "created").iterator(BATCH_ROWS):
        known_as: str | None = id_
        while known_as:
            yield stamp("hubbub", known_as, created), id_, depth - 1
            known_as = _find_id_before_merge(known_as, merges)


def _find_id_before_merge(id_: str, merges: Mapping[str | None, Sequence[Page]]) -> str | None:
    page_id, number = split_id(id_)
    for page in merges.get(page_id, ()):
        if 0 < number - page.merge_offset <= page.last_number:
            return join_id(page.id, number - page.merge_offset)
    return None
