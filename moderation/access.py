"""Who may act on whom."""

from django.db.models import QuerySet

from core.refusals import Forbidden
from posting.models import Post
from sites.access import check_moderates, get_staff_role
from sites.models import Badge, Commenter

_RANKS = {"": 0, Badge.MODERATOR.value: 1, Badge.HOST.value: 2}


def select_author(post: Post) -> QuerySet[Commenter]:
    """Empty once the author has deleted their account."""
    return Commenter.objects.filter(site_id=post.site_id, id=post.author_id or "")


def check_outranks(moderator: Commenter, person: Commenter) -> None:
    """Moderators ban readers, owners ban moderators too, and nobody bans an owner."""
    check_moderates(moderator, person.site_id)
    # A staff commenter's own `role` is only as fresh as their last act.
    role = get_staff_role(person.account, person.site_id) if person.account else person.role
    if _RANKS[role] >= _RANKS[moderator.role]:
        raise Forbidden("is_staff", f"{person.name} helps to run this site, so you cannot do that.")
