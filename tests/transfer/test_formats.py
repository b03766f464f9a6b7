"""Each format, from its file to what a reader sees."""

import gzip
import io
import sqlite3
import zipfile
from contextlib import closing

import pytest

from comments.models import Comment
from sites.actions import create_site
from sites.models import Commenter
from tests.transfer.files import LAUNCH, content, disqus, entry, load, sample, thread

NAMES = ["disqus.xml", "wordpress.xml", "remark42.jsonl", "commento.json", "comentario.json"]


def counts(report):
    assert report.total == sum(report.counts.values())
    return {name: number for name, number in report.counts.items() if number}


def test_disqus(news, read):
    report = load(news, sample("disqus.xml"))

    assert counts(report) == {"visible": 3, "spam": 1, "deleted": 1, "skipped": 1}
    assert [page.title for page in report.page_keys] == ["Launch & landing", ""]
    first, reply = read(news, LAUNCH).comments
    assert (first.html, first.author.name, first.author.badge) == (
        "<p>Liftoff!</p>",
        "Ana",
        "member",
    )
    assert first.created == "2020-05-30T19:22:45Z"
    assert (reply.parent, reply.html) == (first.id, "<p>Oui, très beau &amp; bruyant</p>")


def test_a_disqus_thread_is_found_by_its_identifier_and_by_its_url(news, read):
    load(news, sample("disqus.xml"))

    assert read(news, "launch-day").count == 2
    assert read(news, "launch-day").comments == read(news, LAUNCH).comments


def test_a_thread_with_an_empty_id_comes_in_by_link_and_its_author_as_a_guest(news, read):
    load(news, sample("disqus.xml"))

    screen = read(news, "https://news.org/landing")
    tombstone, reply = screen.comments
    assert (screen.closed, tombstone.state, tombstone.author) == (True, "deleted", None)
    assert (reply.author.name, reply.author.badge) == ("Zoë", "guest")
    assert reply.author.id != read(news, LAUNCH).comments[1].author.id
    assert not Comment.objects.filter(text__contains="Regretted").exists()


def test_nobody_can_sign_in_as_an_imported_author(news, read, person):
    load(news, sample("disqus.xml"))
    comment = read(news, LAUNCH).comments[0]
    author = Commenter.objects.get(id=comment.author.id)

    for sub in ("ana", author.subject):
        stranger = person(news, "Ana", sub=sub, email="ana@example.com")
        assert stranger.delete(f"/comments/{comment.id}").status_code == 403
    assert (author.provider, author.email) == ("import", "")


def test_wordpress(news, read):
    report = load(news, sample("wordpress.xml"))

    assert counts(report) == {"visible": 2, "pending": 1, "spam": 1, "deleted": 1, "skipped": 2}
    first, reply = read(news, "https://news.org/?p=7").comments
    assert first.html == "<p>Three<br>two</p>\n\n<p><em>one</em></p>"
    assert (reply.parent, reply.author.name) == (first.id, "Zoë & Cy")
    assert (first.created, reply.created) == ("2020-05-30T19:22:45Z", "2020-05-30T21:30:00Z")
    assert Comment.objects.get(state="held").reason == "import"


def test_wordpress_keeps_the_lines_of_code_and_lists(news, read):
    body = b"<pre>a\n\nb</pre>\n<ul>\n<li>c</li>\n</ul>"
    load(news, sample("wordpress.xml").replace("Très beau".encode(), body))

    html = read(news, "https://news.org/?p=7").comments[1].html
    assert html == "<pre>a\n\nb</pre><ul><li>c</li></ul>"


def test_two_blogs_may_number_their_comments_alike(news):
    load(news, sample("wordpress.xml"))
    other = sample("wordpress.xml").replace(b"2020", b"2021").replace(b"p=7", b"p=8")

    assert load(news, other).visible == 2


def test_remark42(news, read):
    report = load(news, sample("remark42.jsonl"))

    assert counts(report) == {"visible": 3, "deleted": 1}
    screen = read(news, LAUNCH)
    first, reply, orphan = screen.comments
    assert (screen.closed, first.pinned, first.score, first.author.badge) == (
        True,
        True,
        3,
        "moderator",
    )
    assert first.created.startswith("2020-05-30T19:22:45")
    assert (reply.edited, reply.score, orphan.edited, orphan.depth) == (True, -1, False, 1)
    assert reply.author.id == orphan.author.id
    assert [rows.keys for rows in report.notes.values()] == [["remark42:a4"]]
    assert [person.name for person in Commenter.objects.all() if person.is_banned] == ["github_ben"]
    assert not Commenter.objects.exclude(role="").exists()


def test_commento(news, read):
    assert counts(load(news, sample("commento.json"))) == {"visible": 2, "pending": 1, "spam": 1}

    first, reply = read(news, LAUNCH).comments
    assert (first.html, first.author.name) == ("<p><strong>Liftoff!</strong></p>", "Ana")
    assert (reply.parent, reply.author.name) == (first.id, "Anonymous")


def test_commento_marks_a_deleted_comment_by_its_text_alone(news, read):
    load(news, sample("commento.json").replace(b"**Liftoff!**", b"[deleted]"))

    assert [c.state for c in read(news, LAUNCH).comments] == ["deleted", "visible"]


def test_comentario(news, read):
    report = load(news, sample("comentario.json"))

    assert counts(report) == {"visible": 2, "pending": 1, "deleted": 1}
    screen = read(news, LAUNCH)
    assert (screen.texts, screen.closed) == (["Liftoff!", "Très beau"], True)
    assert [(c.author.name, c.pinned) for c in screen.comments] == [("Ana", True), ("Zoë", False)]
    assert [c.author.badge for c in screen.comments] == ["moderator", "guest"]
    assert [person.name for person in Commenter.objects.all() if person.is_banned] == ["Ben"]


def isso(more_columns=""):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"""
            CREATE TABLE threads (id INTEGER PRIMARY KEY, uri, title);
            CREATE TABLE comments (
                tid, id INTEGER PRIMARY KEY, parent, created FLOAT, mode, text, author, likes,
                dislikes {more_columns}
            );
            INSERT INTO threads VALUES (1, '//launch/', NULL), (2, 'own-id', 'Landing');
            INSERT INTO comments (tid, id, parent, created, mode, text, author, likes, dislikes)
            VALUES
                (1, 1, NULL, 1590866565.5, 1, '*Lift*<b>off</b><img src=x onerror=y>', 'Ana', 4, 1),
                (1, 2, 1, 1590866600, 2, 'Waiting', NULL, 0, 0),
                (2, 3, NULL, 1590866700, 4, '', NULL, 0, 0),
                (2, 4, 3, 1590866800, 1, 'Splashdown', 'Zoë &amp; Cy', 0, 0);
        """)
        return database.serialize()


@pytest.mark.parametrize("more_columns", ["", ", modified FLOAT, voters BLOB, notification"])
def test_isso(news, read, more_columns):
    assert counts(load(news, isso(more_columns))) == {"visible": 2, "pending": 1, "deleted": 1}

    [first] = read(news, LAUNCH).comments
    assert (first.html, first.score) == ("<p><em>Lift</em><b>off</b></p>", 3)
    assert read(news, "own-id").texts == ["", "Splashdown"]
    assert read(news, "own-id").comments[1].author.name == "Zoë & Cy"


def test_a_long_old_body_comes_whole_and_an_absurd_one_is_reported(news, read, anon):
    long, absurd, nested = "word " * 30_000, "x" * 500_001, "<b>" * 25_001
    report = load(news, disqus(thread(), entry(1, long), entry(2, absurd), entry(3, nested)))

    assert counts(report) == {"visible": 1, "skipped": 2}
    [comment] = anon.get(read(news, LAUNCH).more).json()["comments"]
    assert comment["html"] == long.strip()


def test_an_unreadable_date_is_replaced_and_reported(news, read):
    report = load(news, disqus(thread(), entry(1), entry(2).replace("2020-01", "20x0")))

    assert [c.created for c in read(news, LAUNCH).comments] == ["2020-01-01T00:00:01Z"] * 2
    assert [rows.keys for rows in report.notes.values()] == [["disqus:2"]]


def test_nul_and_wild_numbers_are_tamed(news, read):
    data = sample("remark42.jsonl").replace(b'"score":3', b'"score":99999999999999999999')
    load(news, data.replace(b"Liftoff", rb"Lift\u0000off").replace(b'a1"', rb'a\u00001"'))

    screen = read(news, LAUNCH)
    assert (screen.texts[0], screen.comments[0].score) == ("Liftoff!", 1_000_000_000)


def zipped(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/comments", data)
        archive.writestr("__MACOSX/export/._comments", b"resource fork")
    return file.getvalue()


def declared(data, encoding):
    text = data.decode().replace("utf-8", encoding).replace("UTF-8", encoding)
    return text.encode(encoding)


SAVED_FORMS = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "Windows line ends": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n\n" + data + b"\n\n",
    "no last line end": bytes.rstrip,
    "UTF-16": lambda data: declared(data, "UTF-16"),
    "gzip": gzip.compress,
    "zip": zipped,
    "gzip in zip": lambda data: zipped(gzip.compress(data)),
}
XML_FORMS = {
    "windows-1252": lambda data: declared(data, "windows-1252"),
    "control characters": lambda data: data.replace(b"beau", b"be\x0bau\x00"),
    "undeclared prefix": lambda data: data.replace(b"<title>", b"<x:y>z</x:y>" * 200 + b"<title>"),
    "undeclared wp": lambda data: data.replace(b"xmlns:wp", b"xmlns:other"),
    "WXR 1.0": lambda data: data.replace(b"export/1.2", b"export/1.0"),
}


@pytest.mark.parametrize("name", NAMES)
def test_every_way_of_saving_a_file_gives_the_same_result(news, name):
    load(news, sample(name))

    forms = SAVED_FORMS | (XML_FORMS if name.endswith("xml") else {})
    for number, (form, save) in enumerate(forms.items()):
        site = create_site(name=f"site-{number}", origins=["news.org"])
        load(site, save(sample(name)))
        assert content(site) == content(news), form
