"""Reports and log entries from before a merge get the keys that their comments have now."""

from typing import Any

from django.db import migrations

from comments.ids import merged_id


def follow_merges(apps: Any, _schema_editor: Any) -> None:
    Report = apps.get_model("moderation", "Report")
    LogEntry = apps.get_model("moderation", "LogEntry")
    merged = apps.get_model("comments", "Page").objects.exclude(merged_into=None)
    pages = {page.id: page for page in merged}

    def follow(key: str) -> str:
        page_id, _, comment_id = key.partition(".")
        while page := pages.get(page_id):
            page_id = page.merged_into_id
            comment_id = merged_id(comment_id, page_id, page.merge_offset)
        return f"{page_id}.{comment_id}"

    for page in pages.values():
        entries = LogEntry._base_manager.filter(site_id=page.site_id)
        for key in set(entries.filter(post_key__startswith=f"{page.id}.").values_list("post_key")):
            entries.filter(post_key=key[0]).update(post_key=follow(key[0]))

        reports = Report.objects.filter(site_id=page.site_id)
        for report in reports.filter(post_key__startswith=f"{page.id}."):
            row, there = (
                reports.filter(id=report.id),
                reports.filter(post_key=follow(report.post_key)),
            )
            by_address = there.exclude(address_hash="").filter(address_hash=report.address_hash)
            if there.filter(reporter_id=report.reporter_id).exists() or by_address.exists():
                row.delete()  # The same reader has reported it again since.
            else:
                row.update(post_key=follow(report.post_key))


class Migration(migrations.Migration):
    dependencies = [("comments", "0001_initial"), ("moderation", "0002_log_revision_and_indexes")]

    operations = [migrations.RunPython(follow_merges, migrations.RunPython.noop)]
