"""A live comment as it travels between processes, and as viewers get it."""

from typing import Any, Literal

from msgspec import Struct, defstruct, structs

from live.models import LiveComment
from posting.authors import Author
from sites.models import Commenter, Provider

Role = Literal["host", "moderator"]

_ROLES: dict[str, Role] = {"host": "host", "moderator": "moderator"}
_FLAT_NAMES = {"id": "user_id", "name": "user"}

# In a frame, the author's fields stand among the comment's own.
_FlatAuthor: Any = defstruct(
    "FlatAuthor", [(_FLAT_NAMES.get(f.name, f.name), f.type) for f in structs.fields(Author)]
)


class ShownComment(_FlatAuthor, kw_only=True, omit_defaults=True):  # type: ignore[misc,call-arg]
    id: str
    text: str
    revision: int = 0
    role: Role | None = None
    friend: bool = False
    restored: bool = False
    at: float | None = None


class FeedComment(Struct, array_like=True, frozen=True, gc=False):
    """`alias` is its author's name in SSO."""

    id: str
    author: Author
    text: str
    rating: int
    alias: str = ""
    revision: int = 0

    def show(self, **marks: object) -> ShownComment:
        return ShownComment(
            *structs.astuple(self.author),
            id=self.id,
            text=self.text,
            revision=self.revision,
            role=_ROLES.get(self.author.badge),
            **marks,
        )


def to_feed_comment(comment: LiveComment, author: Commenter | None = None) -> FeedComment:
    alias = sso_alias(author.subject) if author and author.provider == Provider.SSO else ""
    snapshot = comment.author_snapshot
    return FeedComment(comment.id, snapshot, comment.text, comment.rating, alias, comment.revision)


def sso_alias(subject: str) -> str:
    """Friends are matched by this, because one may first sign in after the viewer did."""
    return f"sso:{subject}"
