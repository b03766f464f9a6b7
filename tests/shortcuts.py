"""Doing in one call what a request, or a Celery task, would do."""

from django.db import transaction

from comments.kind import NESTED
from events.delivery import deliver_pending
from jobs.runner import run_due_jobs
from live.kind import LIVE
from moderation.acts import Terms, perform
from posting import pipeline, posts
from posting.drafts import Draft


def post_nested(author, text, page="p9", key="", **options):
    options = {name: value for name, value in {"page": page, **options}.items() if value}
    return pipeline.post_comment(NESTED, page, Draft(author, text, "", key, options))


def post_live(author, video, text, key=""):
    return pipeline.post_comment(LIVE, video.id, Draft(author, text, "", key))


def act(name, moderator, post=None, person=None, **terms):
    seen = {post: None} if post else None
    return perform(name, moderator=moderator, seen=seen, person=person, terms=Terms(**terms))


@transaction.atomic
def pin(post, pinned=True):
    posts.lock_post(post)
    return posts.set_pinned(post, pinned)


def is_pinned(post):
    return bool(posts.find_pinned([post]))


def run_workers():
    run_due_jobs(seconds=30)
    deliver_pending(seconds=30)
