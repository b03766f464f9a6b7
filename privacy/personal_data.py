"""All that a site holds about one reader, for that reader."""

from typing import Any

from django.db.models import QuerySet

from comments.models import Comment, Page, Vote
from live.models import Follow, LiveComment
from moderation.models import Report
from notifications.actions import get_reply_mail
from posting.authors import STORED_PROFILE
from posting.models import State
from sites.models import Commenter, Provider


def describe_account(commenter: Commenter) -> dict[str, Any]:
    """The host page's scripts can read a token, so this tells of an address but never gives it."""
    site_id = commenter.site_id
    comments = _read_posts(
        Comment.objects.filter(site_id=site_id, author=commenter), "page", "score", "edited"
    )
    pages = Page.objects.filter(id__in={comment["page"] for comment in comments})
    urls = dict(pages.values_list("id", "url"))
    votes = Vote.objects.filter(voter=commenter).order_by("created")
    follows = Follow.objects.filter(site_id=site_id, follower=commenter).order_by("followed_id")
    reports = Report.objects.filter(site_id=site_id, reporter=commenter).order_by("created")
    return {
        "site": site_id,
        "user": {
            "id": commenter.id,
            **{name: getattr(commenter, name) for name in STORED_PROFILE},
            "signed_in_with": commenter.provider,
            "sso_id": commenter.subject if commenter.provider == Provider.SSO else None,
            "has_email": bool(commenter.email),
            "has_address_hash": bool(commenter.address_hash),
            "reply_mail": get_reply_mail(commenter),
            "friends": commenter.friends,
            "trusted": commenter.trusted,
            "banned_until": commenter.banned_until,
            "created": commenter.created,
        },
        "comments": [comment | {"url": urls.get(comment["page"], "")} for comment in comments],
        "live_comments": _read_posts(
            LiveComment.objects.filter(site_id=site_id, author=commenter), "video"
        ),
        "votes": list(votes.values("comment", "value", "created")),
        "follows": list(follows.values_list("followed", flat=True)),
        "reports": list(reports.values("post_key", "reason", "created")),
    }


def _read_posts(rows: QuerySet[Any], *names: str) -> list[dict[str, Any]]:
    posts = list(rows.order_by("created").values("id", "created", "state", "text", *names))
    for post in posts:
        if post["state"] == State.SPAM:
            post["state"] = State.REMOVED.value
    return posts
