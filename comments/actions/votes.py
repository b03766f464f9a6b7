"""Votes: one for each person, and for guests one for each address too."""

from django.db.models import QuerySet

from comments import tree
from comments.access import find_comments
from comments.models import Comment, Vote
from core.db.sharding import update
from core.db.transactions import site_transaction
from core.refusals import Conflict, Forbidden
from events.log import append
from events.schemas import EventType
from posting.models import State
from posting.posts import lock_posts, make_event
from sites.access import check_may_take_part
from sites.addresses import hash_guest_address
from sites.bans import find_held_addresses
from sites.limits import check_limit
from sites.models import Commenter
from sites.rechecks import recheck_person

VOTES_PER_MINUTE = 300
BATCH_VOTES = 100


def vote(*, commenter: Commenter, comment: Comment, value: int, address: str) -> None:
    """Replace the person's earlier vote, and set `comment.score`. A value of 0 takes it back."""
    site = commenter.site
    check_may_take_part(commenter)
    if comment.author_id == commenter.id:
        raise Forbidden("own_comment", "You cannot vote on your own comment.")
    check_limit(f"votes:{commenter.id}", max(VOTES_PER_MINUTE, site.posts_per_minute), 60)
    address_hash = hash_guest_address(commenter, address) if value else ""
    if address_hash and find_held_addresses(site.name, [address_hash]):
        raise Forbidden("address_held", "Guests on your network cannot vote for now. Sign in.")

    with site_transaction(site.name, comment.page_id):
        tree.lock_comment(comment)
        recheck_person(commenter)
        if comment.state != State.VISIBLE:
            raise tree.gone()
        others = _select_votes(comment).exclude(voter=commenter)
        if address_hash and others.filter(address_hash=address_hash).exists():
            detail = "Another guest on your network has voted on this. Sign in to vote too."
            raise Conflict("address_voted", detail)
        _replace_vote(comment, commenter.id, value, address_hash)


def take_back_votes(site_id: str, voter_id: str) -> bool:
    """A batch of a person's votes, in the caller's transaction. Returns whether there were any."""
    votes = Vote.objects.filter(voter_id=voter_id).order_by("comment_id")
    ids = list(votes.values_list("comment_id", flat=True)[:BATCH_VOTES])
    comments = lock_posts(find_comments([site_id], ids).values())
    for comment in comments:
        _replace_vote(comment, voter_id, 0)
    return bool(comments)


def _replace_vote(comment: Comment, voter_id: str, value: int, address_hash: str = "") -> None:
    earlier = _select_votes(comment).filter(voter_id=voter_id)
    if values := list(earlier.values_list("value", flat=True)):
        earlier.delete()
    if value:
        Vote.objects.create(
            page_id=comment.page_id,
            comment=comment,
            voter_id=voter_id,
            value=value,
            address_hash=address_hash,
        )
    update(comment, score=comment.score - sum(values) + value)
    append(make_event(EventType.COMMENT_VOTED, [comment]))


def _select_votes(comment: Comment) -> QuerySet[Vote]:
    return Vote.objects.filter(page_id=comment.page_id, comment=comment)
