import gzip
import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.transfer.files import LAUNCH, SAMPLES, export, load, sample


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def test_import_prints_one_json_object(news):
    printed = json.loads(run("import_comments", "news.org", SAMPLES / "disqus.xml", "--json"))

    counts = {"total": 6, "visible": 3, "pending": 0, "spam": 1, "deleted": 1, "skipped": 1}
    assert printed.items() >= (counts | {"pages": 2}).items()


def test_a_dry_run_lists_keys_hosts_and_skipped_rows(news, read):
    mapping = "--map", "news.org/landing", "https://old.org/landing"

    printed = run("import_comments", "news.org", SAMPLES / "disqus.xml", "--dry-run", *mapping)

    assert f"{LAUNCH}  launch-day" in printed
    assert "old.org  (not the site's" in printed
    assert "has no usable URL or id: disqus:16" in printed
    assert read(news, LAUNCH).count == 0


def test_export_writes_a_private_file_plain_or_gzipped(news, tmp_path):
    load(news, sample("disqus.xml"))
    plain, packed = tmp_path / "news.jsonl", tmp_path / "news.jsonl.gz"

    run("export_comments", "news.org", plain)
    counts = json.loads(run("export_comments", "news.org", packed, "--json"))

    assert plain.read_bytes() == gzip.decompress(packed.read_bytes()) == export(news)
    assert (counts["comment"], plain.stat().st_mode & 0o77) == (5, 0)
    assert sorted(tmp_path.iterdir()) == [plain, packed]


@pytest.mark.parametrize(
    ("command", "site", "name", "message"),
    [
        ("import_comments", "nowhere.org", "x", "no site named"),
        ("import_comments", "news.org", "absent", "No such file"),
        ("import_comments", "news.org", "", "Is a directory"),
        ("export_comments", "news.org", "absent/x", "No such file"),
        ("export_comments", "news.org", "", "not a regular file"),
    ],
)
def test_mistakes_get_one_line(news, tmp_path, command, site, name, message):
    with pytest.raises(CommandError, match=message):
        run(command, site, tmp_path / name)
