"""Small exports, written for a test."""

import io
import json
from pathlib import Path

from comments.models import Comment, PageKey
from transfer.exporting import export_site
from transfer.importing.importer import import_file

SAMPLES = Path(__file__).parent / "samples"
LAUNCH = "https://news.org/launch"


def sample(name):
    return (SAMPLES / name).read_bytes()


def load(site, data, **options):
    return import_file(site=site, file=io.BytesIO(data), **options)


def export(site):
    file = io.BytesIO()
    export_site(site, file, compress=False)
    return file.getvalue()


def parse(exported):
    """An export's lines, between its header and its end mark."""
    return [json.loads(line) for line in exported.splitlines()[1:-1]]


def hubbub(lines):
    everything = [{"hubbub": 1}, *lines, {"type": "end", "lines": len(lines)}]
    return "".join(json.dumps(line) + "\n" for line in everything).encode()


def disqus(*records):
    return (
        '<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">'
        f"{''.join(records)}</disqus>"
    ).encode()


def thread(key=1, link=LAUNCH, identifier="", closed=False):
    return (
        f'<thread dsq:id="{key}"><id>{identifier}</id><link>{link}</link>'
        f"<isClosed>{closed}</isClosed></thread>"
    )


def entry(key, text=None, on=1, parent=None, second=None, state="visible"):
    second = key if second is None else second
    return (
        f'<post dsq:id="{key}"><message><![CDATA[{text or f"c{key}"}]]></message>'
        f"<createdAt>2020-01-01T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}Z"
        f"</createdAt><isSpam>{state == 'spam'}</isSpam><isDeleted>{state == 'deleted'}</isDeleted>"
        f'<author><name>Gus</name></author><thread dsq:id="{on}"/>'
        + (f'<parent dsq:id="{parent}"/>' if parent else "")
        + "</post>"
    )


def content(site):
    """What was imported, without the ids that were made up for it."""
    comments = {comment.id: comment for comment in Comment.objects.filter(site=site)}
    keys = PageKey.objects.filter(site=site).order_by("-key")
    first_keys = {key.page_id: key.key for key in keys}
    return {
        c.source_id: (
            first_keys[c.page_id],
            getattr(comments.get(c.parent_id), "source_id", None),
            *(c.author_name, c.created, c.state, c.html, c.text, c.score, c.depth, c.replies),
        )
        for c in comments.values()
    }
