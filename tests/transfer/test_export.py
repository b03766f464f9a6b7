"""Moving out whole, and moving back in from a file that anyone could have written."""

import re
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse

from comments.actions import merge_pages
from comments.models import Page
from core.refusals import BadInput
from moderation.acts import undo
from moderation.models import LogEntry
from sites.access import get_staff_commenter
from sites.actions import create_site
from sites.models import Commenter, Site
from tests.cast import as_object, set_rules
from tests.transfer.conftest import page_of
from tests.transfer.files import LAUNCH, export, hubbub, load, parse
from transfer import tables
from transfer.deletion import delete_site
from transfer.importing import restoring

NOT_EXPORTED = {
    "comments.PageKey": "in its page's line",
    "moderation.StaleFilter": "worked out again",
    "moderation.Tally": "worked out again",
    "notifications.Notice": "mail that was sent",
    "notifications.Subscription": "consent is not transferred",
    "notifications.Watch": "accounts belong to the install",
    "events.StoredEvent": "news for this install",
    "jobs.BatchJob": "the install's record",
    "posting.SpamFilter": "trained again",
    "sites.AddressHold": "keyed to this install",
    "sites.Token": "a secret",
    "sites.Invitation": "a secret",
    "sites.Role": "accounts belong to the install",
    "transfer.DeletionJob": "the install's record",
    "transfer.ExportJob": "the install's record",
    "transfer.ImportJob": "the install's record",
}
FIELDS_NOT_EXPORTED = {
    "site": "sso_secret filter_version created",
    "commenter": "account role address_hash address_seen",
    "page": "count last_number version merged_into merge_offset",
    "merged_page": "url title closed created count version",
    "comment": "path depth numchild replies shown revision request_key page_url page_title",
    "vote": "id page address_hash",
    "video": "version",
    "live_comment": "revision request_key",
    "moment": "id",
    "follow": "id",
    "report": "id address_hash settled_by",
    "log_entry": "id cause before revision",
}


def site_models():
    """Every table that leads to a site, through any number of links."""
    found = {Site}
    while more := {
        model
        for model in set(apps.get_models()) - found
        if not model._meta.proxy and any(f.related_model in found for f in model._meta.fields)
    }:
        found |= more
    return found


def test_no_table_or_field_is_forgotten():
    exported = {table.model._meta.label for table in tables.TABLES}
    assert {model._meta.label for model in site_models()} == exported | NOT_EXPORTED.keys()

    for table in tables.TABLES:
        left = {field.name for field in table.model._meta.fields} - {"site", *table.names.split()}
        assert left == set(FIELDS_NOT_EXPORTED[table.kind].split()), table.kind


def test_the_manual_has_every_field_and_an_example_that_imports(news, read):
    manual = (Path(__file__).parents[2] / "docs/export.md").read_text()
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", manual, re.MULTILINE))

    for table in tables.TABLES:
        assert set(table.names.split()) <= set(re.findall(r"\w+", rows[table.kind])), table.kind
    load(news, manual.split("```json\n")[1].split("```")[0].encode())
    assert read(news, LAUNCH).texts == ["Liftoff!"]


def emptied(site):
    delete_site(site)
    return create_site(name=site.name)


def test_export_import_export_gives_the_same_bytes(busy, staff, read, anon):
    get_staff_commenter(staff(busy, "owner").account, busy)
    exported, screen = export(busy), read(busy)
    assert {line["type"] for line in parse(exported)} == {table.kind for table in tables.TABLES}
    assert busy.sso_secret.encode() not in exported
    old_ids = [f"{page.id}00001" for page in Page.objects.filter(merged_into__isnull=False)]
    site = emptied(busy)

    dry = load(site, exported, dry_run=True)
    assert len(parse(export(site))) == 1
    report = load(site, exported)

    assert export(site) == exported
    assert (report.counts, report.notes, dry.notes) == (dry.counts, {}, {})
    assert read(site).comments == screen.comments
    found = {as_object(anon.get(f"/comments/{id_}/thread")).comments[0].html for id_ in old_ids}
    assert found == {"<p>Elsewhere</p>", "<p>Older still</p>"}
    assert anon.get(f"/videos/{busy.video.id}").json()["title"] == "The launch"


def test_importing_a_sites_own_export_changes_nothing(busy, staff):
    get_staff_commenter(staff(busy, "owner").account, busy)
    exported = export(busy)

    report = load(busy, exported)

    assert (report.skipped, export(busy)) == (report.total, exported)


@pytest.mark.parametrize("inserts", [0, 1, 3, 4, 7])
def test_an_interrupted_restore_resumes(busy, monkeypatch, inserts):
    exported, insert, calls = export(busy), restoring.insert_new, []
    site = emptied(busy)

    def dying_insert(model, rows):
        insert(model, rows)
        calls.append(model)
        if len(calls) == inserts + 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(restoring, "insert_new", dying_insert)
    with pytest.raises(KeyboardInterrupt):
        load(site, exported)
    load(Site.objects.get(), exported)

    assert export(site) == exported


def test_an_export_made_before_pages_were_merged_doubles_nothing(news, post, read):
    for key in "aabbc":
        post(news, key, page=key)
    exported = export(news)
    for source, target in ("ab", "bc"):
        merge_pages(source=page_of(news, source), target=page_of(news, target))

    assert (load(news, exported).skipped, read(news, "a").count) == (5, 5)


def test_people_sign_in_to_their_comments_after_a_move(busy, person):
    exported = export(busy)
    site = emptied(busy)
    load(site, exported)

    assert person(site, "Ben").commenter.is_banned
    assert person(site, "Cy").delete(f"/comments/{busy.first.id}").status_code == 403
    assert person(site, "Ana").delete(f"/comments/{busy.first.id}").status_code == 204


def test_another_sites_ids_reach_none_of_its_rows(busy, blog, read, person):
    exported = export(busy)
    forged = exported.replace(b"Liftoff", b"Forged").replace(b"The launch", b"Forged")

    report = load(blog, forged)
    copied = export(blog)

    assert export(busy) == exported
    assert (report.skipped, report.notes) == (0, {})
    assert [line["type"] for line in parse(copied)].count("live_comment") == 2
    theirs = {line["id"] for line in parse(exported) if "id" in line}
    for line in parse(copied):
        line.pop("source_id", None)
        assert not any(id_ in str(line) for id_ in theirs), line
    assert read(blog).texts[0] == "Forged, Ana says"
    assert person(blog, "Ana").commenter.id not in copied.decode()
    assert "https://news.org" not in Site.objects.get(name="blog.net").origins
    assert load(blog, forged).visible == 0
    assert len(parse(export(blog))) == len(parse(copied)) + 1  # Ana of blog.net.


def test_a_link_leads_only_to_what_the_file_brought(busy, blog):
    exported = export(busy)
    owners = {"commenter", "page", "video"}

    report = load(blog, hubbub([line for line in parse(exported) if line["type"] not in owners]))

    assert export(busy) == exported
    assert report.skipped == report.total
    assert {line["type"] for line in parse(export(blog))} == {"site", "log_entry"}
    assert set(LogEntry.objects.filter(site=blog).values_list("author", "post_key")) == {(None, "")}
    assert any("vote is left out" in reason for reason in report.notes)


def changed(site, kind, **fields):
    lines = parse(export(site))
    return hubbub([line | fields if line["type"] == kind else line for line in lines])


def test_html_is_sanitised_and_no_line_grants_a_role(busy, staff, read):
    account = staff(busy, "owner").account
    lines = parse(changed(busy, "comment", html='<p onclick="x">Hi<script>x</script></p>'))
    staffed = {"provider": "account", "subject": str(account.pk), "role": "host"}
    site = emptied(busy)

    load(site, hubbub([line | staffed if line["type"] == "commenter" else line for line in lines]))

    assert {comment.html for comment in read(site).comments} == {"<p>Hi</p>"}
    assert set(Commenter.objects.values_list("provider", "role")) == {("import", "")}


def test_a_line_that_its_model_would_refuse_stops_the_import(busy, blog):
    before = export(blog)

    for kind, fields in (
        ("video", {"media_url": "javascript:alert(1)"}),
        ("video", {"title": "x" * 201}),
        ("video", {"id": "../other"}),
        ("video", {"hearts": 2**63}),
        ("commenter", {"name": "a\0b"}),
        ("commenter", {"created": "0001-01-01T00:00:00+05:00"}),
        ("comment", {"state": "glowing"}),
        ("vote", {"value": 50}),
        ("site", {"max_length": 0}),
        ("site", {"origins": ["ftp://x"]}),
        ("moment", {"type": "token"}),
    ):
        with pytest.raises(BadInput, match=r"line \d+"):
            load(blog, changed(busy, kind, **fields))

    assert export(blog) == before


def test_a_restored_act_is_marked_and_cannot_be_undone(busy, staff, person):
    exported = export(busy)
    site = emptied(busy)
    load(site, exported)
    lia = person(site, "Lia", role="moderator").commenter

    assert LogEntry.objects.count() == 2
    for entry in LogEntry.objects.all():
        with pytest.raises(BadInput, match="not an act that can be undone"):
            undo(moderator=lia, entry=entry)
    log = staff(site, "owner").get(reverse("admin:moderation_logentry_changelist"))
    assert "imported" in log.text


def test_a_site_in_use_keeps_its_rules(busy):
    exported = export(busy)
    set_rules(busy, max_length=99)

    assert "its rules stay" in next(iter(load(busy, exported).notes))
    assert Site.objects.get().max_length == 99


def test_a_new_site_of_an_old_name_sees_nothing_of_the_site_that_moved(news, blog, post, read):
    post(news, "Moved")
    exported = export(news)
    delete_site(news)
    load(blog, exported)
    again = create_site(name="news.org")

    assert (read(blog).texts, read(again).texts, read(again).count) == (["Moved"], [], 0)
    post(again, "New")
    assert (read(blog).texts, read(again).texts) == (["Moved"], ["New"])
