"""Nested comments as a kind."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from comments import access, tree
from comments.actions import saving, states
from comments.actions.saving import NamedPage
from comments.actions.votes import take_back_votes
from comments.ids import PAGE_ID_LENGTH
from comments.keys import normalise_key
from comments.models import Comment, Page, PageKey
from core.db.sharding import keep_fitting, update
from core.refusals import BadInput
from posting.drafts import Draft
from posting.kinds import Kind, Scope, register, within
from posting.models import split_key
from sites.models import Site


class NestedKind(Kind[Comment, NamedPage]):
    name = "nested"
    route = "comments/<str:comment>"
    batch_size = 50
    prefetched = ("page",)
    model = Comment

    def get(self, site_id: str, **ids: str) -> Comment:
        return access.get_comment(site_id, ids["comment"])

    def select(self, scope: Scope) -> QuerySet[Any]:
        return super().select(scope).defer("path")

    def find(self, scope: Scope, keys: Collection[str]) -> dict[str, Comment]:
        ids = {key: split_key(key)[1] for key in keys}
        found = access.find_comments(scope, ids.values())
        return {key: found[comment_id] for key, comment_id in ids.items() if comment_id in found}

    def name_places(self, scope: Scope, ids: Collection[str]) -> dict[str, str]:
        """A page with no title and no URL goes by its site's own id for it."""
        pages = within(Page.objects.filter(id__in=keep_fitting(ids, PAGE_ID_LENGTH)), scope)
        bare = [page for page in pages if not (page.title or page.url)]
        keys = PageKey.objects.filter(site_id__in={page.site_id for page in bare}, page__in=bare)
        return {page.id: str(page) for page in pages} | dict(keys.values_list("page_id", "key"))

    def search_places(self, scope: Scope, text: str) -> Q:
        named = Q(page__title__icontains=text) | Q(page__url__icontains=text)
        with suppress(BadInput):
            keys = within(PageKey.objects.filter(key=normalise_key(text)), scope)
            named |= Q(page_id__in=list(keys.values_list("page_id", flat=True)))
        return named

    def get_place(self, site: Site, name: str) -> NamedPage:
        """`name` is a normalised key."""
        return saving.get_page(site, name)

    def digest_key(self, place: NamedPage, draft: Draft) -> UUID:
        return saving.digest(draft, draft.idempotency_key)

    def trim(self, text: str) -> str:
        return text.lstrip("\n").rstrip()  # Leading spaces are Markdown.

    def get_max_length(self, site: Site) -> int:
        return site.max_length

    def admit(self, place: NamedPage, draft: Draft) -> None:
        saving.admit(place, draft)

    def render(self, draft: Draft) -> None:
        saving.render(draft)

    def save(self, place: NamedPage, posts: Sequence[Comment]) -> None:
        saving.save(place, posts)

    def lock(self, place_id: str) -> None:
        tree.lock_page(place_id)

    def follow_states(self, posts: Sequence[Comment], was: Mapping[str, str]) -> dict[str, Any]:
        return states.follow_states(posts, was)

    def get_erased_columns(self) -> dict[str, Any]:
        return dict.fromkeys(["html", "page_url", "page_title"], "")

    def find_pinned(self, posts: Collection[Comment]) -> set[str]:
        return {comment.id for comment in posts if comment.pinned}

    def save_pin(self, post: Comment, pinned: bool) -> None:
        update(post, pinned=pinned)

    def erase_traces(self, site_id: str, person_id: str) -> bool:
        return take_back_votes(site_id, person_id)


NESTED = NestedKind()
register(NESTED)
