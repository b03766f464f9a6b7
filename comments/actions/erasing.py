"""Forgetting a person, or a whole site. Both can be run again after an interruption."""

from django.db import transaction

from comments import events, tree
from comments.access import get_comment
from comments.actions.states import set_states
from comments.actions.votes import replace_vote
from comments.models import Comment, Page, PageKey, Vote
from sites.models import Commenter, State

ERASE_BATCH_COMMENTS = 100
PURGE_BATCH_PAGES = 200


def erase_author(commenter: Commenter) -> None:
    """Turn their comments into tombstones that name nobody, and take their votes back."""
    written = Comment.objects.filter(site_id=commenter.site_id, author=commenter)
    while batch := list(written.only("page")[:ERASE_BATCH_COMMENTS]):
        with transaction.atomic():
            set_states(batch, State.DELETED)
            written.filter(id__in=[each.id for each in batch]).update(author=None, request_key=None)

    votes = Vote.objects.filter(voter=commenter).order_by("comment_id")
    for comment_id in votes.values_list("comment_id", flat=True):
        with transaction.atomic():
            comment = get_comment(commenter.site_id, comment_id)
            tree.lock_comment(comment)
            replace_vote(comment, commenter, 0)


def purge_site(site_id: str) -> None:
    pages = Page.objects.filter(site_id=site_id).values_list("id", flat=True)
    while page_ids := list(pages.all()[:PURGE_BATCH_PAGES]):
        with transaction.atomic():
            # Pages first: that waits for the writes under way, and turns later ones away.
            Page.objects.filter(id__in=page_ids).delete()
            PageKey.objects.filter(site_id=site_id, page_id__in=page_ids).delete()
            Vote.objects.filter(page_id__in=page_ids).delete()
            Comment._base_manager.filter(page_id__in=page_ids).delete()
            events.invalidate(*page_ids)
