"""A comment with what a moderator needs to judge it, fetched for a screen at a time."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Count, prefetch_related_objects

from comments.models import Comment, Page, PageKey
from live.models import LiveComment, Video
from moderation import posts
from moderation.links import person_url, queue_url
from moderation.posts import AnyPost, join_key, key_of, place_of
from moderation.reports import get_open_reports
from posting.words import find_word
from sites.models import Reason, State

MAX_COMPLAINTS = 5
_HISTORY_WORDS = {
    State.VISIBLE: "published",
    State.HELD: "held",
    State.REMOVED: "removed",
    State.SPAM: "spam",
}


@dataclass
class Card:
    post: AnyPost
    parent: AnyPost | None
    # Each open report's reason, which may be empty.
    reports: list[str]
    history: str
    place_name: str
    is_on_tab: bool = True

    @property
    def key(self) -> str:
        return key_of(self.post)

    @property
    def is_live(self) -> bool:
        return isinstance(self.post, LiveComment)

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
    def permalink(self) -> str:
        post = self.post
        return post.permalink if isinstance(post, Comment) else ""

    @property
    def place_url(self) -> str:
        return queue_url(tab="all", place=place_of(self.post))

    @property
    def person_url(self) -> str:
        return person_url(self.post.author_id or "")

    @property
    def history_url(self) -> str:
        return queue_url(author=self.post.author_id or "")


def make_cards(found: Sequence[AnyPost]) -> list[Card]:
    sites = {post.site_id for post in found}
    for model, place in posts.PLACES.items():
        of_kind = [post for post in found if isinstance(post, model)]
        prefetch_related_objects(of_kind, "site", "author", place)
    parent_keys = {
        post.id: join_key(post.page_id, post.parent_id or "")
        for post in found
        if isinstance(post, Comment)
    }
    parents = posts.find_posts(sites, parent_keys.values())
    reports = defaultdict(list)
    rows = get_open_reports(sites).filter(post_key__in=[key_of(post) for post in found])
    for key, reason in rows.order_by("id").values_list("post_key", "reason"):
        reports[key].append(reason)
    histories = describe_histories({post.author_id for post in found if post.author_id})
    names = name_places([post.page if isinstance(post, Comment) else post.video for post in found])
    return [
        Card(
            post=post,
            parent=parents.get(parent_keys.get(post.id, "")),
            reports=reports[key_of(post)],
            history=histories.get(post.author_id or "", ""),
            place_name=names[place_of(post)],
        )
        for post in found
    ]


def name_places(places: Sequence[Page | Video]) -> dict[str, str]:
    """Names by id. A page with no title and no URL goes by its site's own id for it."""
    bare = [page for page in places if isinstance(page, Page) and not (page.title or page.url)]
    keys = PageKey.objects.filter(site_id__in={page.site_id for page in bare}, page__in=bare)
    return {place.id: str(place) for place in places} | dict(keys.values_list("page_id", "key"))


def describe_histories(author_ids: Collection[str]) -> dict[str, str]:
    """For each author, a phrase such as "12 published, 1 removed"."""
    counts: Counter[tuple[str, str]] = Counter()
    for model in posts.MODELS:
        rows = model.objects.filter(author_id__in=author_ids).values_list("author_id", "state")
        counts.update({(author, state): n for author, state, n in rows.annotate(Count("state"))})
    return {
        author: ", ".join(
            f"{counts[author, state]:,} {word}"
            for state, word in _HISTORY_WORDS.items()
            if counts[author, state]
        )
        for author in author_ids
    }
