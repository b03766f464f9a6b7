"""What an act is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from moderation.history import Overrulers
from moderation.models import LogEntry
from posting.models import Post
from sites.models import Commenter


class Target(Enum):
    COMMENT = auto()
    PERSON = auto()


class Removal(StrEnum):
    """What goes with a ban. Each includes the one before."""

    CHAT = "chat"
    CITED = "cited"
    ALL = "all"


@dataclass(frozen=True)
class Terms:
    reason: str = ""
    # A ban without minutes is for good. It replaces a longer one only if told to `shorten` it.
    minutes: int | None = None
    remove: Removal = Removal.CHAT
    shorten: bool = False


@dataclass(frozen=True)
class Case:
    """What an act or its undo works on, locked and freshly read.

    An act on a comment has one post. An act on a person has them, and any comments that led to it.
    """

    moderator: Commenter
    posts: Sequence[Post]
    people: Sequence[Commenter]
    terms: Terms

    @property
    def post(self) -> Post:
        return self.posts[0]

    @property
    def person(self) -> Commenter:
        return self.people[0]


class Standing(NamedTuple):
    """What decides which acts an interface offers."""

    state: str = ""
    is_reported: bool = False
    is_pinned: bool = False
    author: Commenter | None = None


@dataclass(frozen=True, kw_only=True)
class Act:
    name: str
    target: Target
    # For its button, the log ("Removed") and a sentence about its target ("removed {}").
    label: str
    done: str
    phrase: str
    description: str
    # The fields of `Terms` that it takes.
    terms: tuple[str, ...] = ("reason",)
    is_offered: Callable[[Standing], bool]
    # Returns its entry in the log, or None if that was how things stood already.
    apply: Callable[[Case], LogEntry | None]
    # Returns whether there was anything left to take back.
    revert: Callable[[Case, LogEntry], bool]
    overruled_by: Overrulers
