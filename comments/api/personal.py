"""The part of a thread that depends on who is reading, and so is never cached."""

from datetime import timedelta

from django.utils import timezone
from msgspec import Struct

from comments.access import find_page_id
from comments.models import Comment, Vote
from comments.schemas import ThreadComment, present_in_private
from posting.models import State
from sites.models import Commenter

MAX_COMMENTS = 100
MAX_VOTES = 5000
# Far longer than a cache, or a CDN in front of it, can lag.
RECENT = timedelta(minutes=5)


class Personal(Struct):
    votes: dict[str, int]
    comments: list[ThreadComment]
    edit_window_seconds: int


def read_personal(commenter: Commenter, key: str) -> Personal:
    """Their votes, their held and recent comments, and for a moderator everyone's held ones."""
    personal = Personal({}, [], commenter.site.edit_window_minutes * 60)
    if not (page_id := find_page_id(commenter.site_id, key)):
        return personal

    votes = Vote.objects.filter(page_id=page_id, voter=commenter).order_by("-comment_id")
    personal.votes = dict(votes.values_list("comment_id", "value")[:MAX_VOTES])

    on_page = Comment.objects.filter(page_id=page_id).defer("path", "text").order_by("-created")
    own = on_page.filter(author=commenter)
    moderates = commenter.role and not commenter.is_banned
    held = (on_page if moderates else own).filter(state=State.HELD)
    recent = own.filter(state=State.VISIBLE, created__gt=timezone.now() - RECENT)
    found = {*held[:MAX_COMMENTS], *recent[:MAX_COMMENTS]}
    personal.comments = [present_in_private(c) for c in sorted(found, key=lambda c: c.created)]
    return personal
