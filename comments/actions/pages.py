"""Making pages, naming them, and moving and merging them."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from comments import events, tree
from comments.access import check_key_on_site, find_page_id
from comments.actions import bulk
from comments.ids import PAGE_ID_LENGTH, derive_page_id, merged_id, root_id
from comments.keys import clean_url, is_on_hosts, is_url, normalise_key
from comments.models import MAX_TITLE_LENGTH, Comment, Page, PageKey, Vote
from core.db.sharding import update
from core.ids import random_id
from core.iteration import batched
from core.refusals import BadInput
from core.text import clean_text
from sites.models import Site

MAX_KEYS_PER_PAGE = 100
_BATCH = 5000


def open_page(*, site: Site, page: str, url: str, title: str) -> str:
    """Make the page that a first comment is for, unless another post just has. Returns its id.

    The reader's `url` is only where links lead, never a key, and is dropped unless it is on the
    site. A page that is named by its URL links to that URL.
    """
    key = normalise_key(page)
    page_id = derive_page_id(site.name, key)
    events.invalidate_here(page_id)
    if Page.objects.filter(id=page_id).exists():  # An owner has taken this key from that page.
        page_id = random_id(PAGE_ID_LENGTH)
    claim = PageKey(site=site, key=key, page_id=page_id)
    try:
        with transaction.atomic():
            claim.save()
    except IntegrityError:
        if winner := find_page_id(site.name, key):
            return winner
        raise tree.page_moved() from None

    new = Page(id=page_id, site=site, title=" ".join(clean_text(title).split())[:MAX_TITLE_LENGTH])
    with suppress(BadInput):
        if is_on_hosts(link := clean_url(page if is_url(key) else url), site.hosts):
            new.url = link
    bulk.create_pages([new])
    return page_id


@transaction.atomic
def update_page(page: Page, **values: Any) -> None:
    """Set its `title`, its `url`, or whether it is `closed`."""
    tree.lock_page(page.id)
    update(page, **values)
    events.invalidate(page.id)


def check_keys(page: Page, keys: Collection[str]) -> None:
    if not 0 < len(keys) <= MAX_KEYS_PER_PAGE:
        raise BadInput("bad_keys", f"A page has from 1 to {MAX_KEYS_PER_PAGE} ids and URLs.")
    known = PageKey.objects.filter(site_id=page.site_id, key__in=keys)
    page_ids = dict(known.values_list("key", "page_id"))
    for key in keys:
        if key not in page_ids:
            check_key_on_site(page.site, key)
        elif page_ids[key] != page.id:
            raise _taken(key)


@transaction.atomic
def set_keys(*, page: Page, keys: Collection[str]) -> None:
    """Make these normalised keys the page's only ones."""
    tree.lock_page(page.id)
    check_keys(page, keys)
    own = PageKey.objects.filter(site_id=page.site_id, page=page)
    own.exclude(key__in=keys).delete()
    added = set(keys) - set(own.values_list("key", flat=True))
    try:
        PageKey.objects.bulk_create(PageKey(site=page.site, key=key, page=page) for key in added)
    except IntegrityError:
        raise _taken("One of those") from None
    # An added key's empty screen is cached under the id that its page would have had.
    events.invalidate(page.id, *(derive_page_id(page.site_id, key) for key in added))


@transaction.atomic
def move_page(*, page: Page, to: str) -> None:
    """Give the thread a new id or URL. The old ones go on working."""
    tree.lock_page(page.id)
    key = normalise_key(to)
    old = PageKey.objects.filter(site_id=page.site_id, page=page).values_list("key", flat=True)
    set_keys(page=page, keys={*old, key})
    if is_url(key):
        update_page(page, url=clean_url(to))


@transaction.atomic
def merge_pages(*, source: Page, target: Page) -> None:
    """Move all of a page's comments, votes and keys to another. Old comment ids still resolve."""
    if source.id == target.id or source.site_id != target.site_id:
        raise BadInput("bad_merge", "A page can only be merged into another page of its site.")
    locked = {page_id: tree.lock_page(page_id) for page_id in sorted([source.id, target.id])}
    offset = locked[target.id].last_number
    reserved = tree.lock_page(target.id, numbers=locked[source.id].last_number)
    tree.check_size(reserved.last_number)
    new_id = partial(merged_id, page_id=target.id, offset=offset)

    comments: QuerySet[Any, Any] = Comment.objects.filter(page=source).order_by("depth", "id")
    for batch in batched(
        comments.values("id", "parent_id", *bulk.CARRIED).iterator(_BATCH), _BATCH
    ):
        for row in batch:
            parent_id = row.pop("parent_id")
            parent = None if parent_id == root_id(source.id) else new_id(parent_id)
            row.update(id=new_id(row["id"]), page_id=target.id, parent=parent)
        bulk.bulk_insert([bulk.NewComment(**row) for row in batch])
    votes: QuerySet[Any, Any] = Vote.objects.filter(page=source)
    for batch in batched(votes.values().iterator(_BATCH), _BATCH):
        for row in batch:
            row.update(id=None, page_id=target.id, comment_id=new_id(row["comment_id"]))
        Vote.objects.bulk_create(Vote(**row) for row in batch)

    votes.delete()
    Comment._base_manager.filter(page=source).delete()
    PageKey.objects.filter(site_id=source.site_id, page=source).update(page=target)
    update(source, merged_into=target, merge_offset=offset, count=0)
    events.invalidate(source.id, target.id)


def _taken(key: str) -> BadInput:
    return BadInput("key_taken", f"{key[:200]} has a page of its own. Merge the two instead.")
