"""Following people, whose live comments then come first."""

from django.db.models import Q, QuerySet

from core.db.transactions import site_transaction
from core.refusals import BadInput, Missing
from live.models import Follow
from sites.models import Commenter
from sites.rechecks import recheck_person

MAX_FOLLOWS = 1000


def follow(*, follower: Commenter, user_id: str) -> None:
    site_id = follower.site_id
    if user_id == follower.id:
        raise BadInput("own_follow", "You cannot follow yourself.")
    if _follows_of(follower).exclude(followed_id=user_id).count() >= MAX_FOLLOWS:
        detail = f"You can follow at most {MAX_FOLLOWS:,} people."
        raise BadInput("too_many_follows", detail, limit=MAX_FOLLOWS)
    with site_transaction(site_id):
        recheck_person(follower)
        if not Commenter.objects.filter(site_id=site_id, id=user_id).exclude(name="").exists():
            raise Missing("unknown_user", "There is no such person on this site.")
        Follow.objects.get_or_create(site_id=site_id, follower=follower, followed_id=user_id)


def unfollow(*, follower: Commenter, user_id: str) -> None:
    _follows_of(follower).filter(followed_id=user_id).delete()


def erase_follows(site_id: str, person_id: str) -> None:
    either_way = Q(follower_id=person_id) | Q(followed_id=person_id)
    Follow.objects.filter(either_way, site_id=site_id).delete()


def _follows_of(follower: Commenter) -> QuerySet[Follow]:
    return Follow.objects.filter(site_id=follower.site_id, follower=follower)
