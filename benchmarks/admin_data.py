"""A large install: many small sites, and one that has two fifths of everything."""

import random
from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.utils import timezone

from comments.actions.bulk import NewComment, bulk_insert
from comments.actions.pages import create_pages
from comments.ids import derive_page_id
from comments.models import Page, PageKey
from live.ids import new_comment_id
from live.models import LiveComment, Video
from moderation.models import LogEntry, Report
from moderation.tallies import count_recent_days
from posting.authors import AUTHOR_COLUMNS, Author
from posting.models import State
from sites.models import FOR_GOOD, Account, Commenter, Provider, Role, Site

BIGGEST = "big.example"
BIGGEST_SHARE = 0.4
COMMENTS_PER_PAGE, COMMENTS_PER_PERSON, COMMENTS_PER_VIDEO = 10, 5, 200
BATCH = 5000
WORDS = [f"{a}{b}{c}" for a in ("lan", "mor", "te", "sü") for b in "aeiou" for c in "dklmnrst"]
STATES = {State.VISIBLE: 92, State.HELD: 2, State.REMOVED: 2, State.SPAM: 4}


class Install:
    """Besides its nested comments, it has a fifth as many live ones."""

    def __init__(self, sites: int, comments: int) -> None:
        self.random = random.Random(1)
        self.now = timezone.now()
        self.comments = comments
        self.names = [BIGGEST, *(f"site{number}.example" for number in range(1, sites))]
        self.people: dict[str, list[Commenter]] = {}

    def build(self) -> None:
        self.add_sites()
        self.add_people()
        for start in range(0, self.comments, BATCH):
            self.add_threads(start, min(BATCH, self.comments - start))
        self.add_shows()
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
        count_recent_days()

    def add_sites(self) -> None:
        Site.objects.bulk_create(
            (Site(name=name, origins=[f"https://{name}"]) for name in self.names), BATCH
        )
        accounts = [Account(email=f"owner@{name}") for name in self.names]
        Account.objects.bulk_create(accounts, BATCH)
        roles = zip(self.names, accounts, strict=True)
        Role.objects.bulk_create(
            (Role(site_id=n, account=a, kind="owner") for n, a in roles), BATCH
        )

    def add_people(self) -> None:
        for number in range(len(self.names) + self.comments // COMMENTS_PER_PERSON):
            site = self.names[number] if number < len(self.names) else self.pick_site()
            person = Commenter(
                site_id=site,
                provider=Provider.SSO,
                subject=str(number),
                name=self.make_text(2).title(),
                banned_until=FOR_GOOD if number % 500 == 1 else None,
                created=self.now - timedelta(days=365 * self.random.random()),
            )
            self.people.setdefault(site, []).append(person)
        Commenter.objects.bulk_create((one for all_ in self.people.values() for one in all_), BATCH)

    def add_threads(self, start: int, count: int) -> None:
        """One comment in ten is in the log, and one in five hundred has an open report."""
        pages: list[Page] = []
        comments: list[NewComment] = []
        for number in range(start, start + count, COMMENTS_PER_PAGE):
            site, created = self.pick_site(), self.spread(number, self.comments)
            url = f"https://{site}/{number}"
            page = Page(
                id=derive_page_id(site, url),
                site_id=site,
                url=url,
                title=self.make_text(6),
                created=created,
            )
            pages.append(page)
            for place in range(COMMENTS_PER_PAGE):
                fields = self.make_post(site, created + timedelta(seconds=place), 35)
                parent = comments[-1] if place % 3 else None
                html = f"<p>{fields['text']}</p>"
                fields["author"] = Author(*(fields.pop(name, "") for name in AUTHOR_COLUMNS))
                comments.append(NewComment(page_id=page.id, parent=parent, html=html, **fields))
        create_pages(pages)
        PageKey.objects.bulk_create(PageKey(site_id=p.site_id, key=p.url, page=p) for p in pages)
        bulk_insert(comments)
        firsts = [
            ({"site_id": page.site_id, "post_key": f"{page.id}.{first.id}"}, first.author.id)
            for page, first in zip(pages, comments[::COMMENTS_PER_PAGE], strict=True)
        ]
        LogEntry.objects.bulk_create(
            LogEntry(moderator_name="Lia", act="remove", author_id=author, **about)
            for about, author in firsts
        )
        Report.objects.bulk_create(Report(reporter_id=who, **about) for about, who in firsts[::50])

    def add_shows(self) -> None:
        total = self.comments // 5
        for number in range(0, total, COMMENTS_PER_VIDEO):
            site, start = self.pick_site() if number else BIGGEST, self.spread(number, total)
            video = Video.objects.create(
                site_id=site, title=self.make_text(4), created=start, started_at=start
            )
            times = (start + timedelta(seconds=second) for second in range(COMMENTS_PER_VIDEO))
            LiveComment.objects.bulk_create(
                LiveComment(
                    id=new_comment_id(t), site_id=site, video=video, **self.make_post(site, t, 6)
                )
                for t in times
            )

    def make_post(self, site: str, created: datetime, words: int) -> dict[str, Any]:
        """A few people write much of what a site has."""
        people = self.people[site]
        author = people[int(len(people) * self.random.random() ** 3)]
        [state] = self.random.choices(list(STATES), list(STATES.values()))
        return {
            "author_id": author.id,
            "author_name": author.name,
            "text": self.make_text(words),
            "state": state,
            "reason": self.random.choice(["spam", "link"]) if state == State.HELD else "",
            "created": created,
        }

    def spread(self, number: int, total: int) -> datetime:
        """Evenly over the past year."""
        return self.now - timedelta(days=365 * (1 - number / total), minutes=5)

    def pick_site(self) -> str:
        return BIGGEST if self.random.random() < BIGGEST_SHARE else self.random.choice(self.names)

    def make_text(self, words: int) -> str:
        return " ".join(self.random.choices(WORDS, k=words))
