"""Exports that other people's systems wrote, against counts that were made independently."""

import json

from django.db.models import Max

from comments.models import Comment, Page
from sites.actions import create_site
from tests.transfer.files import export, load
from transfer.deletion import delete_site


def test_real_exports_match_their_counts_show_and_round_trip(shared_data, read):
    expected = json.loads((shared_data / "expected.json").read_text())
    names = [name for name in expected if name.startswith(("disqus", "wxr", "remark", "commento"))]
    assert names

    for name in names:
        site, counts = create_site(name="example.com"), expected[name]
        report = load(site, (shared_data / name).read_bytes())

        comments = Comment.objects.filter(site=site)
        assert {
            "comments_total": report.total,
            "approved": report.visible + counts["page_missing"],
            "pending": report.pending,
            "spam": report.spam,
            "deleted": report.deleted,
            "pingbacks": report.skipped - counts["page_missing"],
            "pages_with_comments_excluding_pingbacks": report.pages,
            "replies": comments.filter(depth__gt=2).count() + counts["parent_missing"],
            "max_depth": comments.aggregate(depth=Max("depth"))["depth"] - 1,
        }.items() <= counts.items(), name
        urls = Page.objects.filter(site=site).values_list("url", flat=True)
        assert sum(read(site, url).count for url in urls) == report.visible, name

        exported = export(site)
        delete_site(site)
        site = create_site(name="example.com")
        load(site, exported)
        assert export(site) == exported, name
        delete_site(site)
