"""Posting live comments: check, save, tell, for many posts at the cost of one.

A refusal answers its own post and leaves the rest of the batch alone.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from hashlib import blake2b
from uuid import UUID

from django.utils import timezone

from core.db.sql import CLASHES
from core.refusals import Refusal, TooFast
from live.access import check_may_post, find_videos, no_such_video
from live.actions import set_state
from live.feed import rating
from live.feed.messages import FeedEvent, announce, to_feed_comment
from live.ids import new_comment_id
from live.models import LiveComment, Video
from posting.checks import Draft, Verdict, check_posts
from sites import limits
from sites.access import check_origin
from sites.limits import Limit
from sites.models import Commenter, Reason, State
from sites.tokens import bad_token, get_commenters

CERTAIN_SPAM_SCORE = 0.98
RAID_NEWCOMER_AGE = timedelta(minutes=10)
REPEAT_SECONDS = 30
FLOOD_POSTS, FLOOD_SECONDS = 3, 10


@dataclass(slots=True)
class Submission:
    video_id: str
    token: str
    text: str
    origin: str = ""
    address: str = ""
    idempotency_key: str = ""


@dataclass(slots=True, eq=False)
class _Post:
    """A submission from a known author to a known video."""

    sent: Submission
    author: Commenter
    video: Video
    key: UUID | None


Answers = dict[_Post, LiveComment | Refusal]


def post_comments(submissions: Sequence[Submission]) -> list[LiveComment | Refusal]:
    """An answer for each submission. The comments are committed when this returns."""
    return _post_all(_admit(submissions))


def post_comment(*, author: Commenter, video: Video, text: str) -> LiveComment:
    """For a caller that knows the author, and so needs no token."""
    [answer] = _post_all([_Post(Submission(video.id, "", text), author, video, None)])
    if isinstance(answer, Refusal):
        raise answer
    return answer


def _post_all(admitted: Sequence[_Post | Refusal]) -> list[LiveComment | Refusal]:
    posts = list(dict.fromkeys(each for each in admitted if isinstance(each, _Post)))
    answers: Answers = {}
    comments = _compose(_check(_recall(posts, answers), answers))
    saved = _save(comments, answers)
    _catch_up_with_bans(saved)
    _tell(saved)
    answers.update(saved)
    return [each if isinstance(each, Refusal) else answers[each] for each in admitted]


def _admit(submissions: Sequence[Submission]) -> list[_Post | Refusal]:
    """Submissions that repeat a key within the batch come back as one and the same post."""
    authors = get_commenters(sent.token for sent in submissions)
    videos = find_videos(sent.video_id for sent in submissions)
    by_key: dict[UUID, _Post] = {}

    def admit(sent: Submission) -> _Post | Refusal:
        if (author := authors.get(sent.token)) is None:
            return bad_token()
        video = videos.get(sent.video_id)
        if video is None or video.site_id != author.site_id:
            return no_such_video()
        try:
            check_origin(author.site, sent.origin)
        except Refusal as refusal:
            return refusal
        if not sent.idempotency_key:
            return _Post(sent, author, video, None)
        key = UUID(bytes=_digest(f"{video.id} {author.id} {sent.idempotency_key}"))
        return by_key.setdefault(key, _Post(sent, author, video, key))

    return [admit(sent) for sent in submissions]


def _recall(posts: Collection[_Post], answers: Answers) -> list[_Post]:
    """Answer with the first comment where a key has been seen before, and return the others."""
    if keyed := {post.key: post for post in posts if post.key}:
        videos = {post.video.id for post in posts}
        earlier = LiveComment.objects.filter(video_id__in=videos, request_key__in=keyed)
        answers.update({keyed[each.request_key]: each for each in earlier if each.request_key})
    return [post for post in posts if post not in answers]


def _check(posts: Iterable[_Post], answers: Answers) -> dict[_Post, Verdict]:
    drafts = {}
    for post in posts:
        try:
            check_may_post(post.author, post.video)
            drafts[post] = Draft(post.author, post.sent.text, post.sent.address, live=True)
        except Refusal as refusal:
            answers[post] = refusal
    verdicts = {}
    for post, result in zip(drafts, check_posts(list(drafts.values())), strict=True):
        if isinstance(result, Refusal):
            answers[post] = result
        else:
            verdicts[post] = result

    slowed = [post for post in verdicts if post.video.wait_seconds and not post.author.role]
    for post, wait in zip(slowed, limits.use([_slow_mode(post) for post in slowed]), strict=True):
        if wait:
            answers[post] = TooFast("slow_mode", f"Slow mode is on. Try again in {wait} s.", wait)
            del verdicts[post]
    return verdicts


def _slow_mode(post: _Post) -> Limit:
    seconds = post.video.wait_seconds  # In the key, so that a change of pace applies at once.
    return Limit(f"slow:{post.video.id}:{seconds}:{post.author.id}", 1, seconds)


def _compose(verdicts: dict[_Post, Verdict]) -> dict[_Post, LiveComment]:
    now = timezone.now()
    comments = {}
    for (post, verdict), stars in zip(verdicts.items(), _rate(verdicts), strict=True):
        state, reason = _settle(post, verdict)
        comments[post] = LiveComment(
            id=new_comment_id(now),
            video_id=post.video.id,
            site_id=post.video.site_id,
            author_id=post.author.id,
            author_name=post.author.name,
            author_badge=post.author.badge,
            text=verdict.text,
            state=state,
            reason=reason,
            rating=stars,
            request_key=post.key,
            created=now,
        )
    return comments


def _rate(verdicts: dict[_Post, Verdict]) -> list[int]:
    """Repeats and floods are counted like rate limits, so that all processes see them."""
    words = {post: rating.split_words(verdict.text) for post, verdict in verdicts.items()}
    said = [_digest(f"{post.video.id} {rating.gist(words[post])}").hex() for post in verdicts]
    over = limits.use(
        [Limit(f"said:{gist}", 1, REPEAT_SECONDS) for gist in said]
        + [Limit(f"flood:{post.author.id}", FLOOD_POSTS, FLOOD_SECONDS) for post in verdicts]
    )
    return [
        rating.STAFF
        if post.author.role
        else rating.rate(
            words[post],
            spam_score=verdict.spam_score,
            is_guest=post.author.is_guest,
            is_repeat=bool(over[place]),
            is_flood=bool(over[len(verdicts) + place]),
        )
        for place, (post, verdict) in enumerate(verdicts.items())
    ]


def _settle(post: _Post, verdict: Verdict) -> tuple[str, str]:
    """The state to save in, and why."""
    author = post.author
    if verdict.reason == Reason.SPAM and verdict.spam_score >= CERTAIN_SPAM_SCORE:
        return State.SPAM, Reason.SPAM
    is_raider = post.video.raid and not (author.role or author.trusted)
    if is_raider and not verdict.reason and timezone.now() - author.created < RAID_NEWCOMER_AGE:
        return State.HELD, Reason.RAID
    return verdict.state, verdict.reason


def _save(comments: dict[_Post, LiveComment], answers: Answers) -> dict[_Post, LiveComment]:
    try:
        LiveComment.objects.bulk_create(comments.values())
    except CLASHES:
        # A retry has overtaken its original, in another process.
        rest = _recall(comments, answers)
        if len(rest) == len(comments):
            raise
        return _save({post: comments[post] for post in rest}, answers)
    return comments


def _catch_up_with_bans(saved: dict[_Post, LiveComment]) -> None:
    """See `hide_author`."""
    banned = Commenter.objects.filter(
        site_id__in={post.author.site_id for post in saved},
        id__in={post.author.id for post in saved},
        banned_until__gt=timezone.now(),
    )
    ids = set(banned.values_list("id", flat=True))
    for comment in saved.values():
        if comment.author_id in ids:
            set_state(comment, State.REMOVED)
            comment.state = State.REMOVED


def _tell(saved: dict[_Post, LiveComment]) -> None:
    cards = defaultdict(list)
    for post, comment in saved.items():
        if comment.state == State.VISIBLE:
            cards[comment.video_id].append(to_feed_comment(comment, post.author))
    for video_id, comments in cards.items():
        announce(video_id, FeedEvent(comments=comments))


def _digest(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=16).digest()
