"""Votes: one for each person, and for guests one for each address too."""

from django.db import transaction
from django.db.models import Q

from comments import events, tree
from comments.models import Comment, Vote
from core.db.sharding import update
from core.refusals import Forbidden
from sites.access import check_may_take_part
from sites.addresses import hash_address
from sites.limits import check_limit
from sites.models import Commenter, State

VOTES_PER_MINUTE = 300


def vote(*, commenter: Commenter, comment: Comment, value: int, address: str) -> None:
    """Replace the person's earlier vote, and set `comment.score`. A value of 0 takes it back."""
    site = commenter.site
    check_may_take_part(commenter)
    if comment.author_id == commenter.id:
        raise Forbidden("own_comment", "You cannot vote on your own comment.")
    check_limit(f"votes:{commenter.id}", max(VOTES_PER_MINUTE, site.posts_per_minute), 60)
    address_hash = hash_address(site, address) if commenter.is_guest else ""

    with transaction.atomic():
        tree.lock_comment(comment)
        if comment.state != State.VISIBLE:
            raise tree.gone()
        replace_vote(comment, commenter, value, address_hash)


def replace_vote(comment: Comment, voter: Commenter, value: int, address_hash: str = "") -> None:
    """Call it after `tree.lock_comment`."""
    theirs = Q(voter=voter) | Q(address_hash=address_hash) if address_hash else Q(voter=voter)
    earlier = Vote.objects.filter(theirs, page_id=comment.page_id, comment=comment)
    if values := list(earlier.values_list("value", flat=True)):
        earlier.delete()
    if value:
        Vote.objects.create(
            page_id=comment.page_id,
            comment=comment,
            voter=voter,
            value=value,
            address_hash=address_hash,
        )
    update(comment, score=comment.score - sum(values) + value)
    events.invalidate_here(comment.page_id)
