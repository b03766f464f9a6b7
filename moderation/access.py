"""Who may act on whom."""

from django.db.models import QuerySet

from core.refusals import Forbidden, Missing
from moderation.models import LogEntry
from moderation.posts import AnyPost
from sites.access import check_moderates, get_staff_role
from sites.models import Badge, Commenter

_RANKS = {"": 0, Badge.MODERATOR.value: 1, Badge.HOST.value: 2}


def select_author(row: AnyPost | LogEntry) -> QuerySet[Commenter]:
    """Empty once the author has deleted their account."""
    return Commenter.objects.filter(site_id=row.site_id, id=row.author_id or "")


def get_author(post: AnyPost) -> Commenter:
    author = select_author(post).first()
    if author is None:
        raise Missing("no_author", "This comment no longer has an author.")
    return author


def check_outranks(moderator: Commenter, person: Commenter) -> None:
    """Moderators ban readers, owners ban moderators too, and nobody bans an owner."""
    check_moderates(moderator, person.site_id)
    # A staff commenter's own `role` is only as fresh as their last act.
    role = get_staff_role(person.account, person.site_id) if person.account else person.role
    if _RANKS[role] >= _RANKS[moderator.role]:
        raise Forbidden("is_staff", f"{person.name} helps to run this site, so you cannot do that.")
