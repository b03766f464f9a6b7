"""The commenters behind comments from other systems.

Nobody can sign in as one: their provider is "import", and no e-mail address comes along.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from core.db.sql import execute, insert_new
from core.iteration import batched
from posting.models import Reason, State
from sites.models import Badge, Commenter, Provider, Site
from sites.models.commenter import new_commenter_id
from sites.names import tidy_name
from transfer.importing.report import ImportReport
from transfer.importing.spool import Spool
from transfer.readers.records import SourceAuthor, SourceComment

NAMELESS = "Anonymous"

# One array, since thousands of placeholders take longer to fill in than the query to run.
_FIND = """
    SELECT subject, id FROM sites_commenter
    WHERE site_id = %s AND provider = 'import' AND subject = ANY(%s)
"""


class Authors:
    def __init__(self, site: Site, spool: Spool, report: ImportReport) -> None:
        self.site, self.spool, self.report = site, spool, report

    def sign(self, comments: Sequence[SourceComment]) -> None:
        """Replace each comment's author with a commenter's id, and set its name and badge."""
        named = {a.key: a for a in self.spool.read_authors({c.author for c in comments})}
        authors: dict[str, SourceAuthor] = {}
        for comment in comments:
            if comment.state == State.DELETED:
                comment.author = comment.name = comment.badge = ""
                continue
            author = named.get(comment.author) or SourceAuthor(comment.author)
            comment.name = author.name = tidy_name(comment.name or author.name) or NAMELESS
            plain = Badge.MEMBER if comment.author else Badge.GUEST
            comment.badge = comment.badge or author.badge or plain
            comment.reason = Reason.IMPORT if comment.state == State.HELD else ""
            # Guests who share a name are not one person, so each comment has a guest of its own.
            comment.author = self._subject(comment.author or f"guest {comment.source_id}")
            authors[comment.author] = author
        ids = self._save(authors)
        for comment in comments:
            comment.author = ids.get(comment.author, "")

    def start(self) -> None:
        """An author is made along with their first comment."""

    def add_votes(self, ids: dict[str, str]) -> None:
        """Scores carry over, but not who gave them."""

    def finish(self) -> None:
        """Add the banned people whose comments are all gone."""
        if self.report.dry_run:
            return
        for authors in batched(a for a in self.spool.read_authors() if a.banned_until):
            for author in authors:
                author.name = tidy_name(author.name or author.key) or NAMELESS
            self._save({self._subject(author.key): author for author in authors})

    def _subject(self, key: str) -> str:
        return f"{self.report.format.lower()}:{sha256(key.encode()).hexdigest()[:32]}"

    def _save(self, authors: Mapping[str, SourceAuthor]) -> dict[str, str]:
        ids: dict[str, str] = dict(execute(_FIND, [self.site.name, list(authors)]))
        new = {subject: new_commenter_id() for subject in authors if subject not in ids}
        rows = [
            {
                "id": id_,
                "site_id": self.site.name,
                "provider": Provider.IMPORT.value,
                "subject": subject,
                "name": authors[subject].name,
                "trusted": authors[subject].trusted,
                "banned_until": authors[subject].banned_until,
                "is_newcomer": False,
            }
            for subject, id_ in new.items()
        ]
        insert_new(Commenter, rows)
        return ids | new
