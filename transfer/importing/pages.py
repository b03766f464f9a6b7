"""Finding or making the site's page for each place."""

from collections import Counter
from collections.abc import Sequence

from django.db import IntegrityError, transaction
from django.utils import timezone

from comments.actions.pages import announce_pages, create_pages, update_page
from comments.ids import PAGE_ID_LENGTH, derive_page_id
from comments.models import MAX_COMMENTS_PER_PAGE, Page, PageKey
from core.ids import random_id
from core.iteration import batched
from core.refusals import BadInput
from transfer.importing.page_mapping import TargetPage
from transfer.importing.report import ImportReport

ATTEMPTS = 3


def find_pages(
    site_id: str, places: Sequence[TargetPage], report: ImportReport | None
) -> dict[str, str]:
    """Set the id of each place that has a page already. Returns the keys that are in use."""
    wanted = [key for place in places for key in place.keys]
    rows = PageKey.objects.filter(site_id=site_id, key__in=wanted)
    used = dict(rows.values_list("key", "page_id"))
    for place in places:
        found = [place.earlier_id, *map(used.get, place.keys)]
        ids = list(dict.fromkeys(filter(None, found)))
        place.id = ids[0] if ids else ""
        if report and len(ids) > 1:
            report.note(place.keys[0], "Two pages here already; merge them in the admin")
    return used


def check_room(places: Sequence[TargetPage]) -> None:
    """Several places may lead to one stored page, whose removed comments take room too."""
    sizes: Counter[str] = Counter()
    for ids in batched({place.id for place in places if place.id}):
        sizes.update(dict(Page.objects.filter(id__in=ids).values_list("id", "last_number")))
    for place in places:
        page = place.id or place.keys[0]
        sizes[page] += place.new_comments
        if sizes[page] > MAX_COMMENTS_PER_PAGE:
            raise BadInput(
                "page_full",
                f"{place.keys[0]} would have more than the {MAX_COMMENTS_PER_PAGE:,} comments"
                " that a page holds.",
            )


def save_pages(site_id: str, places: Sequence[TargetPage]) -> None:
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            with transaction.atomic():
                _save_pages(site_id, places)
        except IntegrityError:  # A reader has just posted the first comment on one of them.
            if not attempts_left:
                raise
        else:
            return


def _save_pages(site_id: str, places: Sequence[TargetPage]) -> None:
    used = find_pages(site_id, places, None)
    stored = Page.objects.filter(site_id=site_id).in_bulk([p.id for p in places if p.id])
    for place in places:
        if place.id in stored:
            _complete(stored[place.id], place, is_renamed=place.keys[0] not in used)

    new = [place for place in places if not place.id]
    choices = [(place.wished_id, derive_page_id(site_id, place.keys[0])) for place in new]
    rows = Page.objects.filter(id__in=[id_ for ids in choices for id_ in ids])
    taken = {"", *rows.values_list("id", flat=True)}
    for place, ids in zip(new, choices, strict=True):
        place.id = next((id_ for id_ in ids if id_ not in taken), random_id(PAGE_ID_LENGTH))
        taken.add(place.id)
    # Keys before pages, in the order in which a first comment takes them.
    keys = PageKey.objects.bulk_create(
        PageKey(site_id=site_id, key=key, page_id=place.id)
        for place in places
        for key in place.keys
        if key not in used
    )
    create_pages([_build(site_id, place) for place in new])
    announce_pages(site_id, (derive_page_id(site_id, added.key) for added in keys))


def _build(site_id: str, place: TargetPage) -> Page:
    return Page(
        id=place.id,
        site_id=site_id,
        url=place.url,
        title=place.title,
        closed=place.closed,
        created=place.created or timezone.now(),
    )


def _complete(page: Page, place: TargetPage, *, is_renamed: bool) -> None:
    """Fill in a page that the site has. What its owner has set since an import stays."""
    fields = {
        "title": page.title or place.title,
        "url": (place.url if place.is_mapped and is_renamed else page.url) or place.url,
        "closed": page.closed or (place.closed and place.comments > 0 and not place.earlier_id),
    }
    if changes := {name: new for name, new in fields.items() if new != getattr(page, name)}:
        update_page(page, **changes)
