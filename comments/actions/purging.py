"""Deleting a site's pages. It can be run again after an interruption."""

from django.db import transaction

from comments.actions.pages import announce_pages
from comments.models import Comment, Page, PageKey, Vote

BATCH_PAGES = 200


def purge_site(site_id: str) -> None:
    pages = Page.objects.filter(site_id=site_id).values_list("id", flat=True)
    while page_ids := list(pages.all()[:BATCH_PAGES]):
        with transaction.atomic():
            # Pages first: that waits for the writes under way, and turns later ones away.
            Page.objects.filter(id__in=page_ids).delete()
            PageKey.objects.filter(site_id=site_id, page_id__in=page_ids).delete()
            Vote.objects.filter(page_id__in=page_ids).delete()
            Comment._base_manager.filter(page_id__in=page_ids).delete()
            announce_pages(site_id, page_ids)
