"""Making pages, naming them and moving them."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, transaction

from comments import tree
from comments.access import check_key_on_site, find_page_id
from comments.ids import PAGE_ID_LENGTH, derive_page_id, root_id
from comments.keys import clean_url, is_on_hosts, is_url, normalise_key
from comments.models import MAX_TITLE_LENGTH, ROOT_PATH, Comment, Page, PageKey
from core.db.sharding import update
from core.db.transactions import site_transaction
from core.ids import random_id
from core.refusals import BadInput
from core.text import clean_text
from events.log import append
from events.schemas import Event, EventType
from posting.models import State
from sites.models import Site

MAX_KEYS_PER_PAGE = 100


@transaction.atomic(savepoint=False)
def create_page(site: Site, key: str, *, url: str = "", title: str = "") -> str:
    """Make the page for a normalised key, unless someone just has. Returns its id."""
    page_id = derived_id = derive_page_id(site.name, key)
    if Page.objects.filter(id=page_id).exists():  # An owner has taken this key from that page.
        page_id = random_id(PAGE_ID_LENGTH)
    try:
        with transaction.atomic():
            PageKey.objects.create(site=site, key=key, page_id=page_id)
    except IntegrityError:
        if winner := find_page_id(site.name, key):
            return winner
        raise tree.page_moved() from None
    create_pages([Page(id=page_id, site=site, url=url, title=title)])
    if page_id != derived_id:
        announce_pages(site.name, [derived_id])
    return page_id


@transaction.atomic(savepoint=False)
def create_pages(pages: Collection[Page]) -> None:
    """Save pages with their hidden roots. Their keys are the caller's to add."""
    Page.objects.bulk_create(pages)
    Comment.objects.bulk_create(
        Comment(
            id=root_id(page.id),
            page_id=page.id,
            site_id=page.site_id,
            state=State.DELETED,
            created=page.created,
            path=ROOT_PATH,
            depth=1,
        )
        for page in pages
    )


def read_description(site: Site, page: str, url: str, title: str) -> tuple[str, str]:
    """The URL and title that a reader's browser gives a page.

    The URL is only where links lead, never a key, and is dropped unless it is on the site. A page
    that is named by its URL links to that URL.
    """
    title = " ".join(clean_text(title).split())[:MAX_TITLE_LENGTH]
    with suppress(BadInput):
        if is_on_hosts(link := clean_url(page if is_url(page.strip()) else url), site.hosts):
            return link, title
    return "", title


def adopt_description(first: Comment) -> None:
    """A page's first published comment gives it a URL and a title, unless staff have."""
    if first.page_url or first.page_title:
        blank = Page.objects.filter(id=first.page_id, url="", title="")
        blank.update(url=first.page_url, title=first.page_title)


def announce_pages(site_id: str, page_ids: Iterable[str]) -> None:
    """For the caches alone. A key's empty screen is under the id that its page would have had."""
    append(Event(EventType.PAGE_CHANGED, site_id, list(page_ids)))


def update_page(page: Page, **values: Any) -> None:
    """Set its `title`, its `url`, or whether it is `closed`."""
    with site_transaction(page.site_id, page.id):
        tree.lock_page(page.id)
        update(page, **values)
        append(Event(EventType.PAGE_CHANGED, page.site_id, [page.id], place_id=page.id))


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


def set_keys(*, page: Page, keys: Collection[str]) -> None:
    """Make these normalised keys the page's only ones."""
    own = PageKey.objects.filter(site_id=page.site_id, page=page)
    with site_transaction(page.site_id, page.id):
        tree.lock_page(page.id)
        check_keys(page, keys)
        own.exclude(key__in=keys).delete()
        added = set(keys) - set(own.values_list("key", flat=True))
        try:
            PageKey.objects.bulk_create(PageKey(site=page.site, key=k, page=page) for k in added)
        except IntegrityError:
            raise _taken("One of those") from None
        announce_pages(page.site_id, [page.id, *(derive_page_id(page.site_id, k) for k in added)])


def move_page(*, page: Page, to: str) -> None:
    """Give the thread a new id or URL. The old ones go on working."""
    key = normalise_key(to)
    old = PageKey.objects.filter(site_id=page.site_id, page=page).values_list("key", flat=True)
    with site_transaction(page.site_id, page.id):
        tree.lock_page(page.id)
        set_keys(page=page, keys={*old, key})
        if is_url(key):
            update_page(page, url=clean_url(to))


def _taken(key: str) -> BadInput:
    return BadInput("key_taken", f"{key[:200]} has a page of its own. Merge the two instead.")
