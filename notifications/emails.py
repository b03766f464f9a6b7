"""Writing one mail from one person's notices. All is checked again: notices can wait for a day."""

from collections.abc import Iterable
from textwrap import indent
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.utils.text import Truncator

from comments.access import find_comments
from comments.models import Comment
from live.models import LiveComment, Video
from moderation.links import queue_url
from notifications.links import make_link
from notifications.models import Notice, Subscription, Watch
from posting.models import State
from signin.mail import write_mail
from signin.staff import is_confirmed
from sites.access import get_staff_role
from sites.models import Commenter

LISTED_COMMENTS = 20
QUOTED_CHARACTERS = 600


def write_email(notices: list[Notice]) -> EmailMessage | None:
    """None if there is no longer anyone to tell, or anything to say."""
    site_id, recipient = notices[0].site_id, notices[0].recipient
    if notices[0].kind == Notice.Kind.REPLY:
        return _write_to_reader(site_id, recipient, notices)
    return _write_to_moderator(site_id, int(recipient), notices)


def _write_to_reader(site_id: str, reader_id: str, notices: list[Notice]) -> EmailMessage | None:
    wish = Subscription.objects.filter(site_id=site_id, reader_id=reader_id, confirmed=True).first()
    reader = Commenter.objects.filter(site_id=site_id, id=reader_id).first()
    if not (wish and reader and wish.is_for(reader.email)) or reader.is_banned:
        return None
    replies = _quote(_find_comments(site_id, notices, Notice.Kind.REPLY, State.VISIBLE))
    if not replies["count"]:
        return None
    context = {"site": wish.site, "replies": replies, "stop": make_link("stop", wish)}
    return _write("notifications/replies.txt", context, reader.email, wish.language)


def _write_to_moderator(
    site_id: str, account_id: int, notices: list[Notice]
) -> EmailMessage | None:
    watch = Watch.objects.filter(site_id=site_id, account_id=account_id).first()
    if not (watch and get_staff_role(watch.account, site_id) and is_confirmed(watch.account)):
        return None
    held = _quote(_find_comments(site_id, notices, Notice.Kind.HELD, State.HELD))
    new = _quote(_find_comments(site_id, notices, Notice.Kind.NEW, State.VISIBLE))
    video_ids = {each.subject_id for each in notices if each.kind == Notice.Kind.LIVE}
    shows = [
        (video, count)
        for video in Video.objects.filter(site_id=site_id, id__in=video_ids).order_by("created")
        if (count := LiveComment.objects.filter(video=video, state=State.HELD).count())
    ]
    waiting = held["count"] + sum(count for _, count in shows)
    if not (waiting or new["count"]):
        return None
    context = {
        "site": watch.site,
        "waiting": waiting,
        "held": held,
        "shows": shows,
        "new": new,
        "queue": settings.PUBLIC_ORIGIN + queue_url(site=site_id),
        "stop": make_link("mute", watch),
    }
    return _write("notifications/moderation.txt", context, watch.account.email, "en")


def _find_comments(
    site_id: str, notices: Iterable[Notice], kind: str, state: str
) -> QuerySet[Comment]:
    """Their pages may have been merged since."""
    found = find_comments([site_id], [each.subject_id for each in notices if each.kind == kind])
    ids = [comment.id for comment in found.values()]
    return Comment.objects.filter(site_id=site_id, id__in=ids, state=state)


def _quote(comments: QuerySet[Comment]) -> dict[str, Any]:
    """Each line of a reader's text is marked as a quotation, so that none can pass for ours."""
    listed = comments.select_related("page").defer("path").order_by("created")[:LISTED_COMMENTS]
    quotes = [
        (comment, indent(Truncator(comment.text).chars(QUOTED_CHARACTERS), "> ", lambda _: True))
        for comment in listed
    ]
    count = comments.count() if len(quotes) == LISTED_COMMENTS else len(quotes)
    return {"quotes": quotes, "count": count, "more": count - len(quotes)}


def _write(template: str, context: dict[str, Any], to: str, language: str) -> EmailMessage:
    mail = write_mail(template, context, to=to, language=language)
    mail.extra_headers["List-Unsubscribe"] = f"<{context['stop']}>"
    mail.extra_headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    return mail
