"""Readers' reports, and the hold that enough of them put on a comment."""

from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from comments.ids import merged_id, no_such_comment
from comments.models import Page
from core.db.sharding import update
from core.refusals import BadInput
from core.text import clean_text
from moderation import posts
from moderation.access import select_author
from moderation.models import Act, LogEntry, Report
from moderation.posts import AnyPost, Scope, join_key, key_of, split_key
from sites.access import check_may_take_part
from sites.addresses import ADDRESS_LIFETIME, hash_address
from sites.limits import check_limit
from sites.models import AddressHold, Commenter, Reason, State

REPORTS_PER_MINUTE = 20


def report(*, reporter: Commenter, post: AnyPost, address: str, reason: str = "") -> None:
    """A person's report counts once for a comment, and so does that of one address's guests."""
    check_may_take_part(reporter)
    # Whoever still has a just-held comment on screen may add to its reports.
    is_shown = post.state == State.VISIBLE or post.reason == Reason.REPORTS
    if post.site_id != reporter.site_id or not is_shown:
        raise no_such_comment()
    if post.author_id == reporter.id:
        raise BadInput("own_comment", "You cannot report your own comment.")
    address_hash = hash_address(reporter.site, address) if reporter.is_guest else ""
    check_limit(f"reports:{address_hash or reporter.id}", REPORTS_PER_MINUTE, 60)
    holds = AddressHold.objects.filter(site_id=post.site_id, until__gt=timezone.now())
    if address_hash and holds.filter(address_hash=address_hash).exists():
        return  # Very likely a banned person with a new token.
    row = Report(
        site_id=post.site_id,
        post_key=key_of(post),
        reporter=reporter,
        address_hash=address_hash,
        reason=clean_text(reason).strip(),
    )
    with transaction.atomic():
        posts.lock([post])
        Report.objects.bulk_create([row], ignore_conflicts=True)
        _hold_if_due(post, reporter.site.reports_to_hold)


def get_open_reports(scope: Scope) -> QuerySet[Report]:
    return posts.within(Report.objects.filter(settled_by=None), scope)


def erase_reporter(commenter: Commenter) -> None:
    Report.objects.filter(site_id=commenter.site_id, reporter=commenter).delete()


def tidy_reports() -> None:
    """Forget old addresses, follow merged pages, and drop open reports of what has gone."""
    old = Report.objects.filter(created__lt=timezone.now() - ADDRESS_LIFETIME)
    old.exclude(address_hash="").update(address_hash="")
    _follow_merges()
    keys = set(get_open_reports(None).values_list("post_key", flat=True))
    found = posts.find_posts(None, keys)
    standing = {key for key, post in found.items() if post.state in {State.VISIBLE, State.HELD}}
    get_open_reports(None).filter(post_key__in=keys - standing).delete()


def _hold_if_due(post: AnyPost, enough: int) -> None:
    count = get_open_reports([post.site_id]).filter(post_key=key_of(post)).count()
    if post.state != State.VISIBLE or not 0 < enough <= count:
        return
    author = select_author(post).first()
    if (author and (author.role or author.trusted)) or posts.is_pinned(post):
        return
    if posts.set_states([post], State.HELD, Reason.REPORTS):
        LogEntry.objects.create(
            site_id=post.site_id,
            moderator_name="Readers",
            act=Act.HOLD,
            author=author,
            post_key=key_of(post),
            reason=f"Reports: {count}",
        )


def _follow_merges() -> None:
    for page in Page.objects.filter(merged_into__isnull=False):
        target = page.merged_into_id or ""
        reports = Report.objects.filter(site_id=page.site_id)
        for row in reports.filter(post_key__startswith=join_key(page.id, "")):
            _, comment_id = split_key(row.post_key)
            key = join_key(target, merged_id(comment_id, target, page.merge_offset))
            with suppress(IntegrityError):  # The same reader has reported it there too.
                update(row, post_key=key)
