"""The demo is an ordinary site: its owner can moderate it, or delete it."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from comments.actions import bulk
from comments.actions.pages import create_page
from comments.markup import render
from core.http.urls import public_url
from core.redis import get_redis
from core.refusals import Refusal
from demo.script import get_script
from events.log import announce_import
from live.actions import create_video
from live.kind import LIVE
from live.models import Video
from posting.authors import take_snapshot
from posting.drafts import Draft
from posting.models import Reason, State
from posting.pipeline import post_comment
from sites.actions import create_site
from sites.models import Account, Badge, Commenter, Provider, Site

SITE = "hubbub-demo"
PAGE = "dark-sky"
ARTICLE_TITLE = "The town that switched off and looked up"
VIDEO_TITLE = "Meteor night at the Point"
OPENING_LINES = 12


def has_demo() -> bool:
    return Site.objects.filter(name=SITE).exists()


def find_video() -> Video | None:
    return Video.objects.filter(site_id=SITE).order_by("created").first()


@transaction.atomic
def create_demo(*, owner: Account) -> None:
    title = "The Harbour Lantern (demo)"
    site = create_site(name=SITE, title=title, origins=[settings.PUBLIC_ORIGIN], owner=owner)
    write_thread(site)
    announce_import(SITE)
    video = create_video(site=site, title=VIDEO_TITLE)
    for _ in range(OPENING_LINES):
        say_next_line(video)


def write_thread(site: Site) -> None:
    page_id = create_page(site, PAGE, url=public_url("/demo/"), title=ARTICLE_TITLE)
    comments: list[bulk.NewComment] = []
    latest_at_depth: dict[int, bulk.NewComment] = {}
    for remark in get_script().thread:
        author = cast(remark.by, Provider.GUEST if remark.held else Provider.SSO)
        latest_at_depth[remark.depth] = bulk.NewComment(
            page_id=page_id,
            parent=latest_at_depth.get(remark.depth - 1),
            author=take_snapshot(author),
            text=remark.text,
            html=render(remark.text),
            state=State.HELD if remark.held else State.VISIBLE,
            reason=Reason.LINK if remark.held else "",
            score=remark.score,
            pinned=remark.pinned,
            created=timezone.now() - timedelta(minutes=remark.minutes_ago),
        )
        comments.append(latest_at_depth[remark.depth])
    bulk.bulk_insert(comments)


def say_next_line(video: Video) -> None:
    """Post as any viewer does, so that bans, slow mode and the end of the show all apply."""
    audience = get_script().audience
    line = audience[(get_redis().incr(f"demo:line:{video.id}") - 1) % len(audience)]
    with suppress(Refusal):
        post_comment(LIVE, video.id, Draft(cast(line.by), line.text))


def cast(name: str, provider: str = Provider.SSO) -> Commenter:
    role = Badge.HOST if name == get_script().editor else ""
    defaults = {"name": name, "role": role, "trusted": provider != Provider.GUEST}
    person, _ = Commenter.objects.get_or_create(
        site_id=SITE, provider=provider, subject=name, defaults=defaults
    )
    return person
