"""A comment with what a moderator needs to judge it, fetched for a screen at a time."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Count, prefetch_related_objects

from moderation.acts import ACTS, Act, Standing
from moderation.acts.wording import NAMELESS, Change
from moderation.links import person_url, queue_url
from moderation.reports import get_open_reports
from posting.kinds import KINDS, Scope, kind_of
from posting.models import Post, Reason, State
from posting.posts import find_posts
from posting.words import find_word

MAX_COMPLAINTS = 5
# Pinning is done where its effect shows: in the widget and the console.
CARD_ACTS = [act for act in ACTS.values() if act.name not in {"pin", "unpin"}]
_HISTORY_WORDS = {
    State.VISIBLE: "published",
    State.HELD: "held",
    State.REMOVED: "removed",
    State.SPAM: "spam",
}


@dataclass
class Card:
    post: Post
    parent: Post | None
    # Each open report's reason, which may be empty.
    reports: list[str]
    history: str
    place_name: str
    # The rest is for a card that replaces one on screen, whose key may be from before a merge.
    asked_key: str = ""
    is_on_tab: bool = True
    # Whether the request that asks for it made its last change. If not, `change` says who did.
    is_own: bool = False
    change: Change | None = None

    @property
    def key(self) -> str:
        return self.post.key

    @property
    def stamp(self) -> str:
        return make_stamp(self.post, len(self.reports))

    @property
    def author_name(self) -> str:
        return self.post.author_name or NAMELESS

    @property
    def acts(self) -> list[Act]:
        standing = Standing(self.post.state, bool(self.reports), author=self.post.author)
        return [act for act in CARD_ACTS if act.is_offered(standing)]

    @property
    def is_decided(self) -> bool:
        """Whether someone else has dealt with it since it came on screen."""
        if self.change is None or not self.is_on_tab:
            return not (self.is_on_tab or self.is_own)
        return self.change.act != "edit" and self.post.state != State.HELD and not self.reports

    @property
    def kind_label(self) -> str:
        return kind_of(self.post).label

    @property
    def complaints(self) -> list[str]:
        return list(dict.fromkeys(filter(None, self.reports)))[:MAX_COMPLAINTS]

    @property
    def status(self) -> str:
        post = self.post
        if post.state != State.HELD:
            return "" if post.state == State.VISIBLE else post.get_state_display()
        if post.reason == Reason.WORD and (word := find_word(post.site.held_words, post.text)):
            return f"Held: has the word “{word}”"
        return f"Held: {post.get_reason_display().lower()}" if post.reason else "Held"

    @property
    def place_url(self) -> str:
        return queue_url(tab="all", place=self.post.place_id)

    @property
    def person_url(self) -> str:
        return person_url(self.post.author_id or "")

    @property
    def history_url(self) -> str:
        return queue_url(author=self.post.author_id or "")


def make_stamp(post: Post, reports: int) -> str:
    """Changes whenever the comment's card has to be drawn again."""
    author = post.author
    facts = post.key, post.revision, reports, author and (author.is_banned, author.trusted)
    return f"{zlib.crc32(repr(facts).encode()):x}"


def make_cards(found: Sequence[Post]) -> list[Card]:
    sites = {post.site_id for post in found}
    for kind in KINDS.values():
        of_kind = [post for post in found if kind_of(post) is kind]
        prefetch_related_objects(of_kind, "site", "author", *kind.prefetched)
    parents = find_posts(sites, [post.parent_key for post in found if post.parent_key])
    reports = defaultdict(list)
    rows = get_open_reports(sites).filter(post_key__in=[post.key for post in found])
    for key, reason in rows.order_by("id").values_list("post_key", "reason"):
        reports[key].append(reason)
    histories = describe_histories({post.author_id for post in found if post.author_id})
    names = name_places(sites, {post.place_id for post in found})
    return [
        Card(
            post=post,
            parent=parents.get(post.parent_key),
            reports=reports[post.key],
            history=histories.get(post.author_id or "", ""),
            place_name=names.get(post.place_id, ""),
        )
        for post in found
    ]


def name_places(scope: Scope, ids: Collection[str]) -> dict[str, str]:
    """The names of pages and videos, by id."""
    return {id_: name for k in KINDS.values() for id_, name in k.name_places(scope, ids).items()}


def describe_histories(author_ids: Collection[str]) -> dict[str, str]:
    """For each author, a phrase such as "12 published, 1 removed"."""
    counts: Counter[tuple[str, str]] = Counter()
    for kind in KINDS.values():
        rows = kind.select(None).filter(author_id__in=author_ids).values_list("author_id", "state")
        counts.update({(author, state): n for author, state, n in rows.annotate(Count("state"))})
    return {
        author: ", ".join(
            f"{counts[author, state]:,} {word}"
            for state, word in _HISTORY_WORDS.items()
            if counts[author, state]
        )
        for author in author_ids
    }
