"""A bad file gets a message that names the cause, and changes nothing."""

import gzip
import io
import random
import re
import socket
import sqlite3
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.refusals import BadInput
from tests.transfer.files import disqus, entry, export, hubbub, load, sample, thread
from tests.transfer.test_formats import NAMES, isso, zipped
from transfer.readers import files


def two_in_a_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.xml", "a")
        archive.writestr("b.xml", "b")
    return file.getvalue()


def endless_view():
    database = sqlite3.connect(":memory:")
    database.execute(
        "CREATE VIEW threads AS WITH RECURSIVE n(id) AS (SELECT 1 UNION SELECT id + 1 FROM n)"
        " SELECT id FROM n"
    )
    return database.serialize()


BAD = {
    "empty": (lambda: b" \n", "is empty"),
    "noise": (lambda: random.Random(1).randbytes(5000), "not an export of Disqus"),
    "csv": (lambda: b"name,comment\nAna,Hi\n", "not an export"),
    "log-in page": (lambda: b"<!doctype html><html><body>Sign in</body></html>", "a web page"),
    "feed": (lambda: b"<rss><channel><item/></channel></rss>", "an RSS feed"),
    "other JSON": (lambda: b'[{"comments": 1}]', "not an export"),
    "cut XML": (lambda: sample("disqus.xml")[:-200], "truncated"),
    "XML cut between records": (lambda: sample("disqus.xml")[:-10], "truncated"),
    "cut after stray prefixes": (lambda: disqus("<a:b/>" * 500, thread())[:-9], "truncated"),
    "cut JSON": (lambda: sample("commento.json")[:-50], "truncated"),
    "cut line": (lambda: sample("remark42.jsonl")[:-50], "truncated in line 5"),
    "cut gzip": (lambda: gzip.compress(sample("disqus.xml"))[:-20], "truncated"),
    "cut zip": (lambda: zipped(sample("disqus.xml"))[:-40], "truncated"),
    "cut database": (lambda: isso()[:-4096], "truncated"),
    "cut export": (lambda: hubbub([]).splitlines()[0], "truncated"),
    "lost line": (lambda: hubbub([]).replace(b"0", b"1"), "end mark"),
    "newer export": (lambda: b'{"hubbub": 2}\n', "version 2"),
    "newer Commento": (lambda: b'{"version": 4, "comments": []}', "not 4"),
    "bare ampersand": (lambda: disqus(thread(link="https://a/?b&c=1")), "broken at line 1"),
    "wrong encoding": (lambda: sample("wordpress.xml").decode().encode("cp1252"), "encoding"),
    "Latin-1 JSON": (lambda: sample("commento.json").decode().encode("cp1252"), "UTF-8"),
    "wrong type": (lambda: sample("remark42.jsonl").replace(b":3,", b":[],"), "line 2.*score"),
    "two files": (two_in_a_zip, "holds 2 files"),
    "view": (endless_view, "not Isso's"),
    "bomb": (lambda: gzip.compress(disqus((thread() + " " * 9000) * 5000)), "200 times its size"),
    "huge record": (lambda: disqus(entry(1, "x" * 11_000_000)), "larger than 10 MB"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused(news, name):
    make, message = BAD[name]
    before = export(news)

    with pytest.raises(BadInput, match=message):
        load(news, make())

    assert export(news) == before


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_the_limit_is_on_the_unpacked_size(news, monkeypatch, pack):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2000)

    with pytest.raises(BadInput, match="unpacked"):
        load(news, pack(sample("disqus.xml")))


@pytest.mark.parametrize("name", NAMES)
def test_the_limit_on_a_record_is_not_one_on_the_file(news, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_RECORD_BYTES", 200_000)
    padded = re.sub(rb"(?m)(</post>|</wp:comment>|},?)$", rb"\1" + b" " * 60_000, sample(name))

    assert len(padded) > 200_000
    assert load(news, padded, dry_run=True) == load(news, sample(name), dry_run=True)


def test_entities_reach_no_file_or_network(news, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        for doctype in (
            f'[<!ENTITY x SYSTEM "{secret.as_uri()}">]',
            f'[<!ENTITY x SYSTEM "{url}">]',
            f'[<!ENTITY % p SYSTEM "{url}"> %p;]',
            f'SYSTEM "{url}"',
            '[<!ENTITY a "aaaa"><!ENTITY x "&a;&a;&a;&a;">]',
        ):
            with pytest.raises(BadInput, match=r"(?i)entit"):
                load(news, f"<!DOCTYPE disqus {doctype}>".encode() + disqus(thread(link="&x;")))

        listener.settimeout(0)
        with pytest.raises(BlockingIOError):
            listener.accept()


@given(st.sampled_from(NAMES), st.integers(0, 999), st.integers(0, 20), st.binary(max_size=4))
def test_damage_is_refused_or_counted(news, name, place, removed, added):
    data = sample(name)
    start = len(data) * place // 1000

    try:
        report = load(news, data[:start] + added + data[start + removed :], dry_run=True)
    except BadInput as refusal:
        assert "\n" not in refusal.detail  # noqa: PT017
    else:
        assert report.total == sum(report.counts.values())
