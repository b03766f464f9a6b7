"""Merging two pages. Both stay locked while it lasts, so a large merge is left to Celery."""

import logging
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from comments import tree
from comments.actions import bulk
from comments.ids import merged_id, root_id
from comments.models import Comment, Page, PageKey, Vote
from core.db.sharding import update
from core.db.transactions import site_transaction
from core.iteration import batched
from core.refusals import BadInput, Forbidden
from events.log import append
from events.schemas import Event, EventType
from jobs.runner import start_job
from posting.authors import AUTHOR_COLUMNS, Author

logger = logging.getLogger(__name__)

MAX_COMMENTS_MERGED_AT_ONCE = 1000
_BATCH = 5000


def start_merge(*, source: Page, target: Page) -> bool:
    """Merge now and return True or, if the source is large, within moments."""
    _check_mergeable(source, target)
    is_small = source.last_number <= MAX_COMMENTS_MERGED_AT_ONCE
    with site_transaction(source.site_id, source.id):
        if is_small:
            merge_pages(source=source, target=target)
        else:
            start_job(source.site_id, merge_later, steps_now=0, source=source.id, target=target.id)
    return is_small


def merge_later(site_id: str, *, source: str, target: str) -> None:
    """A job of one step. Either page may have been merged or filled in the meantime."""
    pages = [_find_current(site_id, page_id) for page_id in (source, target)]
    if pages[0] and pages[1] and pages[0] != pages[1]:
        try:
            merge_pages(source=pages[0], target=pages[1])
        except Forbidden as refusal:
            logger.warning("Two pages of %s were not merged: %s", site_id, refusal)


@transaction.atomic
def merge_pages(*, source: Page, target: Page) -> None:
    """Move all of a page's comments, votes and keys to another. Old comment ids still resolve."""
    _check_mergeable(source, target)
    locked = {page_id: tree.lock_page(page_id) for page_id in sorted([source.id, target.id])}
    offset = locked[target.id].last_number
    reserved = tree.lock_page(target.id, numbers=locked[source.id].last_number)
    tree.check_size(reserved.last_number)

    _move_comments(source, target, offset)
    _move_votes(source, target, offset)
    PageKey.objects.filter(site_id=source.site_id, page=source).update(page=target)
    update(source, merged_into=target, merge_offset=offset, count=0)
    data = {"into": target.id, "offset": offset}
    append(Event(EventType.PAGE_MERGED, source.site_id, [source.id], place_id=source.id, data=data))
    data = {"joined_by": source.id}
    append(
        Event(EventType.PAGE_CHANGED, target.site_id, [target.id], place_id=target.id, data=data)
    )


def _check_mergeable(source: Page, target: Page) -> None:
    if source.id == target.id or source.site_id != target.site_id:
        raise BadInput("bad_merge", "A page can only be merged into another page of its site.")
    tree.check_size(source.last_number + target.last_number)


def _find_current(site_id: str, page_id: str) -> Page | None:
    page = Page.objects.filter(site_id=site_id, id=page_id).first()
    return _find_current(site_id, page.merged_into_id) if page and page.merged_into_id else page


def _move_comments(source: Page, target: Page, offset: int) -> None:
    new_id = partial(merged_id, page_id=target.id, offset=offset)
    comments: QuerySet[Any, Any] = Comment.objects.filter(page=source).order_by("depth", "id")
    rows = comments.values("id", "parent_id", *bulk.CARRIED, *AUTHOR_COLUMNS)
    for batch in batched(rows.iterator(_BATCH), _BATCH):
        # The same request may have been sent to both pages, and its key is unique on each.
        keys = [row["request_key"] for row in batch if row["request_key"]]
        twins = Comment.objects.filter(page=target, request_key__in=keys)
        taken = set(twins.values_list("request_key", flat=True))
        for row in batch:
            parent_id = row.pop("parent_id")
            row.update(
                id=new_id(row["id"]),
                page_id=target.id,
                parent=None if parent_id == root_id(source.id) else new_id(parent_id),
                author=Author(*map(row.pop, AUTHOR_COLUMNS)),
                request_key=None if row["request_key"] in taken else row["request_key"],
            )
        bulk.bulk_insert([bulk.NewComment(**row) for row in batch])
    Comment._base_manager.filter(page=source).delete()


def _move_votes(source: Page, target: Page, offset: int) -> None:
    votes: QuerySet[Any, Any] = Vote.objects.filter(page=source)
    for batch in batched(votes.values().iterator(_BATCH), _BATCH):
        for row in batch:
            comment_id = merged_id(row["comment_id"], target.id, offset)
            row.update(id=None, page_id=target.id, comment_id=comment_id)
        Vote.objects.bulk_create(Vote(**row) for row in batch)
    votes.delete()
