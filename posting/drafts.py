"""A post or an edit on its way through the checks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import UUID

from core.refusals import Refusal
from posting.models import Post, State
from sites.addresses import hash_guest_address
from sites.limits import Limit
from sites.models import Commenter


@dataclass(eq=False)
class Draft:
    """The first fields are what was sent. Each step fills in some of the rest, or the answer."""

    author: Commenter
    text: str
    address: str = ""
    idempotency_key: str = ""
    # Fields of the request that only its kind knows, such as a reply's parent.
    options: Mapping[str, str] = field(default_factory=dict)

    # Unique in its place, so that the database takes only one of a request's retries.
    request_key: UUID | None = None
    limits: Sequence[Limit] = ()
    # The text as readers will see it, where markup could hide a word.
    rendered: str = ""
    state: str = State.VISIBLE
    reason: str = ""
    spam_score: float = 0.0
    # Values for the columns that only its kind has.
    columns: dict[str, Any] = field(default_factory=dict)
    answer: Post | Refusal | None = None

    @cached_property
    def address_hash(self) -> str:
        return hash_guest_address(self.author, self.address)


def unanswered(drafts: Iterable[Draft]) -> list[Draft]:
    return [draft for draft in drafts if draft.answer is None]


def for_each(drafts: Iterable[Draft], step: Callable[[Draft], None]) -> None:
    """A refusal answers its own draft, and leaves the rest of the batch alone."""
    for draft in unanswered(drafts):
        try:
            step(draft)
        except Refusal as refusal:
            draft.answer = refusal
