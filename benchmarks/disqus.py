"""A made-up Disqus export, the same on every run."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path

VOCABULARY = (
    "the a of to and in that is for it with as was on this but not you have are they one all we"
    " can there if would about when more some time very just than launch orbit engine weather crew"
    " landing booster window delay fuel camera question answer thanks agree wrong perhaps really"
)
WORDS = VOCABULARY.split()
HEAD = """<?xml version="1.0" encoding="utf-8"?>
<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">
"""
THREAD = """<thread dsq:id="{page}"><id>{page}</id><forum>news</forum><link>{url}</link>
<title>Article {page}</title><createdAt>2015-01-01T00:00:00Z</createdAt>
<isClosed>false</isClosed><isDeleted>false</isDeleted></thread>
"""
POST = """<post dsq:id="{number}"><id /><message><![CDATA[{html}]]></message>
<createdAt>{created:%Y-%m-%dT%H:%M:%SZ}</createdAt>
<isDeleted>false</isDeleted><isSpam>false</isSpam>
<author><name>Reader {reader}</name>{account}</author>
<thread dsq:id="{page}" />{parent}</post>
"""
START = datetime(2015, 1, 1, tzinfo=UTC)


def page_url(page: int) -> str:
    return f"https://news.org/articles/{page}"


def write_disqus(path: Path, sizes: Sequence[int]) -> None:
    """Page 1 gets `sizes[0]` comments, and so on.

    Half of them are replies, three in ten are by guests, and one in ten has a link.
    """
    rng = random.Random(1)
    readers = max(1, sum(sizes) // 10)
    with path.open("w", encoding="utf-8") as file:
        file.write(HEAD)
        for page in range(1, len(sizes) + 1):
            file.write(THREAD.format(page=page, url=page_url(page)))
        first = 1
        for page, size in enumerate(sizes, 1):
            for number in range(first, first + size):
                is_reply = number > first and rng.random() < 0.5
                parent = f'<parent dsq:id="{rng.randrange(first, number)}" />' if is_reply else ""
                reader = rng.randrange(readers)
                file.write(
                    POST.format(
                        number=number,
                        html=_write_html(rng),
                        created=START + timedelta(minutes=number),
                        reader=reader,
                        account=_write_account(rng, reader),
                        page=page,
                        parent=parent,
                    )
                )
            first += size
        file.write("</disqus>\n")


def _write_html(rng: random.Random) -> str:
    paragraphs = [
        " ".join(rng.choices(WORDS, k=rng.randint(5, 60))).capitalize() + "."
        for _ in range(rng.randint(1, 2))
    ]
    if rng.random() < 0.1:
        paragraphs.append(f'<a href="https://example.org/{rng.randrange(1000)}">More</a>')
    return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def _write_account(rng: random.Random, reader: int) -> str:
    if rng.random() < 0.3:
        return "<isAnonymous>true</isAnonymous>"
    return f"<isAnonymous>false</isAnonymous><username>reader{reader}</username>"
