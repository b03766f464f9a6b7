"""Filling a scratch install. Import this only once Django is set up."""

import random
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import connection, transaction

from benchmarks.disqus import START, WORDS
from comments import tree
from comments.actions import bulk
from comments.actions.pages import announce_pages, create_pages
from comments.ids import derive_page_id
from comments.keys import normalise_key
from comments.models import Page, PageKey
from posting.authors import Author
from sites.models import Commenter, Site
from sites.origins import default_origins
from sites.tokens import issue_token

BATCH = 20_000

rng = random.Random(1)


def sentence(most_words: int = 60) -> str:
    return " ".join(rng.choices(WORDS, k=rng.randint(5, most_words))).capitalize() + "."


def add_sites(names: Iterable[str]) -> None:
    Site.objects.bulk_create(
        (Site(name=name, origins=default_origins(name)) for name in names), batch_size=2000
    )


def add_people(site_ids: Iterable[str]) -> list[str]:
    """The token of a new SSO user on each of these sites."""
    people = Commenter.objects.bulk_create(
        Commenter(site_id=site_id, provider="sso", subject=f"{rng.getrandbits(64)}", name="Reader")
        for site_id in site_ids
    )
    with transaction.atomic():
        return [issue_token(person).token for person in people]


def add_pages(pages: Sequence[tuple[str, str, int]], *, as_chain: bool = False) -> list[str]:
    """Make each (site, URL, size), and return the pages' ids. Half the comments are replies."""
    keys = [PageKey(site_id=site_id, key=normalise_key(url)) for site_id, url, _ in pages]
    for key in keys:
        key.page_id = derive_page_id(key.site_id, key.key)
    for start in range(0, len(keys), 2000):
        create_pages([Page(id=k.page_id, site_id=k.site_id) for k in keys[start:][:2000]])
    PageKey.objects.bulk_create(keys, batch_size=2000)

    waiting: list[bulk.NewComment] = []
    for key, (_, _, size) in zip(keys, pages, strict=True):
        thread: list[bulk.NewComment] = []
        for _ in range(size):
            is_reply = thread and (as_chain or rng.random() < 0.5)
            parent = (thread[-1] if as_chain else rng.choice(thread)) if is_reply else None
            thread.append(_comment(key.page_id, parent, len(thread)))
            waiting.append(thread[-1])
            if len(waiting) == BATCH:
                bulk.bulk_insert(waiting)
                waiting = []
    bulk.bulk_insert(waiting)
    return [key.page_id for key in keys]


def settle() -> None:
    """Do now what PostgreSQL would otherwise do in the middle of a measurement."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


@transaction.atomic
def touch(page_id: str) -> None:
    """Change a page as a removal would, so that its next read is built afresh."""
    tree.lock_page(page_id)
    announce_pages(Page.objects.get(id=page_id).site_id, [page_id])


def _comment(page_id: str, parent: bulk.NewComment | None, number: int) -> bulk.NewComment:
    text = sentence()
    return bulk.NewComment(
        page_id=page_id,
        parent=parent,
        author=Author(f"{rng.getrandbits(64):016x}", f"Reader {rng.randrange(10_000)}", "guest"),
        text=text,
        html=f"<p>{text}</p>",
        score=int(rng.paretovariate(1.5)) - 1,
        created=START + timedelta(minutes=number),
    )
