"""Which of a feed's viewers want which authors first."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterable

from live.schemas import FeedComment
from realtime.viewers import Viewer


class Friends:
    """Indexed by author, so that a second's work grows with its comments, not with its viewers."""

    def __init__(self) -> None:
        self._followers: dict[str, set[Viewer]] = {}
        self._authors: dict[Viewer, tuple[str, ...]] = {}

    def replace(self, viewer: Viewer, authors: Collection[str]) -> None:
        """Authors are commenter ids and SSO aliases. With none, the viewer is forgotten."""
        for author in self._authors.pop(viewer, ()):
            self._followers[author].remove(viewer)
            if not self._followers[author]:
                del self._followers[author]
        if authors:
            self._authors[viewer] = tuple(map(sys.intern, frozenset(authors)))
            for author in self._authors[viewer]:
                self._followers.setdefault(author, set()).add(viewer)

    def match(self, comments: Iterable[FeedComment]) -> dict[frozenset[FeedComment], list[Viewer]]:
        """The viewers with friends among these comments, grouped by which comments those are."""
        found = defaultdict(list)
        for comment in comments:
            for author in (comment.author.id or "", comment.alias):
                for viewer in self._followers.get(author, ()):
                    found[viewer].append(comment)
        groups = defaultdict(list)
        for viewer, theirs in found.items():
            groups[frozenset(theirs)].append(viewer)
        return groups
