"""Acts and undos asked for in the admin: by the queue, the console, People and the log."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from typing import Any

from django.http import HttpRequest

from core.refusals import Missing, Refusal, Unavailable
from jobs.models import BatchJob
from moderation.acts import ACTS, Act, Target, Terms, perform, undo
from moderation.acts.wording import describe_done, describe_standing_ban, has_left_ban
from moderation.forms import ActForm, Shown, read
from moderation.models import UNDO, LogEntry
from posting.kinds import Scope, within
from posting.models import Post
from posting.posts import find_posts
from sites.access import get_staff_commenter
from sites.admin.base import get_account, get_scoped_site
from sites.models import Commenter

MAX_REMARKS = 3


class Batch:
    """An account's acts on the sites in `scope`. One that is refused does not stop the others."""

    def __init__(self, request: HttpRequest, scope: Scope) -> None:
        self.request = request
        self.scope = scope
        self.entries: list[LogEntry] = []
        self.refusals: list[Refusal] = []
        self._remarks: list[str] = []
        self._moderators: dict[str, Commenter] = {}
        self._busy: dict[str, Refusal] = {}
        self._left_to_undo: list[int] = []

    @property
    def undoable(self) -> list[int]:
        """The entries just written or, after an undo, those that are worth another try."""
        return [entry.pk for entry in self.entries if entry.act != UNDO] + self._left_to_undo

    def submit(self, form: ActForm) -> None:
        asked = read(form)
        if asked["act"] == UNDO:
            self.undo(asked["entries"])
        else:
            self.act_on_posts(ACTS[asked["act"]], asked["posts"], form.get_terms())

    def act_on_posts(self, act: Act, chosen: Sequence[Shown], terms: Terms) -> None:
        found = find_posts(self.scope, [each.key for each in chosen])
        cases: defaultdict[str | None, dict[Post, int | None]] = defaultdict(dict)
        for key, revision, _ in chosen:
            if post := found.get(key):
                cases[post.author_id if act.target is Target.PERSON else key][post] = revision
            else:
                self.refusals.append(Missing("no_comment", "That comment no longer exists."))
        for seen in cases.values():
            self._act_on_unchanged(act, seen, terms)

    def act_on_person(self, act: Act, person: Commenter, terms: Terms) -> None:
        self._perform(act, person.site_id, person.id, person=person, terms=terms)

    def undo(self, ids: Collection[int]) -> None:
        entries = within(LogEntry.objects.filter(id__in=ids), self.scope).order_by("-id")
        for entry in entries:
            if isinstance(self._run(undo, entry.site_id, entry=entry), Unavailable):
                self._left_to_undo.append(entry.pk)

    def report(self) -> dict[str, Any]:
        """For a script."""
        return {"message": self.describe(), "entries": self.undoable, "refused": len(self.refusals)}

    def describe(self) -> str:
        # An undo that is repeated after an interruption finds a part of its work done.
        refusals = [r.detail for r in self.refusals if r.code != "undone" or not self.entries]
        remarks = list(dict.fromkeys(refusals + self._remarks))[:MAX_REMARKS]
        done = describe_done(self.entries)
        if self._has_unfinished_jobs():
            done.append("The rest of the comments follow within moments.")
        if len(refusals) > 1:
            done.append(f"{len(refusals):,} were left as they are.")
        return " ".join(done + remarks) or "Nothing changed."

    def _act_on_unchanged(self, act: Act, seen: dict[Post, int | None], terms: Terms) -> None:
        """Of one author's comments, those that have changed drop out, and the rest still count."""
        while seen:
            post = next(iter(seen))
            refusal = self._perform(act, post.site_id, post.author_id, seen=seen, terms=terms)
            unchanged = {p: rev for p, rev in seen.items() if rev in {None, p.revision}}
            if not refusal or refusal.code != "changed" or unchanged == seen:
                return
            seen = unchanged

    def _perform(
        self, act: Act, site_id: str, person_id: str | None, **arguments: Any
    ) -> Refusal | None:
        outcome = self._run(perform, site_id, name=act.name, **arguments)
        if isinstance(outcome, Refusal):
            return outcome
        if "minutes" in act.terms and (outcome is None or has_left_ban(outcome)):
            people = Commenter.objects.filter(site_id=site_id, id=person_id or "")
            self._remarks += [describe_standing_ban(each) for each in people if each.is_banned]
        return None

    def _run(
        self, action: Callable[..., LogEntry | None], site_id: str, **arguments: Any
    ) -> LogEntry | Refusal | None:
        # Each of 200 acts would otherwise wait out the same lock.
        if refusal := self._busy.get(site_id):
            self.refusals.append(refusal)
            return refusal
        try:
            entry = action(moderator=self._get_moderator(site_id), **arguments)
        except Refusal as error:
            if isinstance(error, Unavailable):
                self._busy[site_id] = error
            self.refusals.append(error)
            return error
        self.entries += [entry] if entry else []
        return entry

    def _get_moderator(self, site_id: str) -> Commenter:
        if site_id not in self._moderators:
            site = get_scoped_site(self.request, site_id)
            self._moderators[site_id] = get_staff_commenter(get_account(self.request), site)
        return self._moderators[site_id]

    def _has_unfinished_jobs(self) -> bool:
        """Whether Celery has yet to finish a ban's removals, or their undo."""
        acts = (entry.cause if entry.act == UNDO else entry for entry in self.entries)
        bans = [entry.pk for entry in acts if entry and entry.swept]
        jobs = BatchJob.objects.filter(site_id__in=self._moderators, arguments__ban_id__in=bans)
        return bool(bans) and jobs.exists()
