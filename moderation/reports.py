"""Readers' reports, and the hold that enough of them put on a comment."""

from django.db.models import QuerySet
from django.utils import timezone

from core.db.transactions import site_transaction
from core.refusals import BadInput, Missing
from core.text import clean_text
from events.log import append
from events.schemas import EventType
from moderation import log
from moderation.access import select_author
from moderation.models import HOLD, LogEntry, Report
from posting import posts
from posting.kinds import KINDS, Scope, with_keys, within
from posting.models import Post, Reason, State
from sites.access import check_may_take_part
from sites.addresses import ADDRESS_LIFETIME, hash_guest_address
from sites.bans import find_held_addresses
from sites.limits import check_limit
from sites.models import Commenter
from sites.rechecks import recheck_person

REPORTS_PER_MINUTE = 20
MAX_REPORTS = 2000


def report(*, reporter: Commenter, post: Post, address: str, reason: str = "") -> None:
    """A person's report counts once for a comment, and so does that of one address's guests."""
    check_may_take_part(reporter)
    _check_reportable(reporter, post)
    address_hash = hash_guest_address(reporter, address)
    check_limit(f"reports:{address_hash or reporter.id}", REPORTS_PER_MINUTE, 60)
    if address_hash and find_held_addresses(post.site_id, [address_hash]):
        return
    row = Report(
        site_id=post.site_id,
        post_key=post.key,
        reporter=reporter,
        address_hash=address_hash,
        reason=clean_text(reason).strip(),
    )
    reports = get_open_reports([post.site_id]).filter(post_key=post.key)
    with site_transaction(post.site_id, post.place_id):
        posts.lock_post(post)
        recheck_person(reporter)
        _check_reportable(reporter, post)
        before = reports.count()
        Report.objects.bulk_create([row], ignore_conflicts=True)
        if (count := reports.count()) > before:
            append(posts.make_event(EventType.COMMENT_REPORTED, [post]))
        if post.state == State.VISIBLE and 0 < reporter.site.reports_to_hold <= count:
            _hold(post, count)


def get_open_reports(scope: Scope) -> QuerySet[Report]:
    return within(Report.objects.filter(settled_by=None), scope)


def find_reported_keys(scope: Scope) -> set[str]:
    """Those of the newest open reports. Their comments are on other shards."""
    newest = get_open_reports(scope).order_by("-id")[:MAX_REPORTS]
    return set(newest.values_list("post_key", flat=True))


def find_reported_keys_of(author: Commenter) -> list[str]:
    """The keys of the person's comments that have an open report."""
    keys = find_reported_keys([author.site_id])
    rows = (kind.select([author.site_id]).filter(author=author) for kind in KINDS.values())
    return [post.key for some in rows for post in with_keys(some, keys)]


def awaits_review(state: str, reason: str, author_id: str | None) -> bool:
    """A reported guest who deletes their account leaves a tombstone, to be banned by."""
    is_left_behind = state == State.DELETED and reason == Reason.REPORTS and author_id is not None
    return state in {State.VISIBLE, State.HELD} or is_left_behind


def erase_reporter(commenter: Commenter) -> None:
    Report.objects.filter(site_id=commenter.site_id, reporter=commenter).delete()


def tidy_reports() -> None:
    """Forget old addresses, and drop open reports of what has gone."""
    old = Report.objects.filter(created__lt=timezone.now() - ADDRESS_LIFETIME)
    old.exclude(address_hash="").update(address_hash="")
    keys = set(get_open_reports(None).values_list("post_key", flat=True))
    found = posts.find_posts(None, keys)
    standing = {key for key, p in found.items() if awaits_review(p.state, p.reason, p.author_id)}
    get_open_reports(None).filter(post_key__in=keys - standing).delete()


def _check_reportable(reporter: Commenter, post: Post) -> None:
    # Whoever still has a just-held comment on screen may add to its reports.
    is_just_held = post.state == State.HELD and post.reason == Reason.REPORTS
    if post.site_id != reporter.site_id or not (post.state == State.VISIBLE or is_just_held):
        raise Missing("no_comment", "There is no such comment.")
    if post.author_id == reporter.id:
        raise BadInput("own_comment", "You cannot report your own comment.")


def _hold(post: Post, count: int) -> None:
    author = select_author(post).first()
    if (author and (author.role or author.trusted)) or posts.find_pinned([post]):
        return
    posts.set_states([post], State.HELD, Reason.REPORTS)
    entry = LogEntry(
        site_id=post.site_id,
        moderator_name="Readers",
        act=HOLD,
        reason=f"Reports: {count}",
        revision=post.revision,
        **log.about(post),
    )
    log.save([entry])
