"""Comments that were flagged for mail become events that wait for the mail subscriber."""

from typing import Any

from django.db import migrations

TYPES = {"visible": "comment.published", "held": "comment.held"}


def append_events(apps: Any, _schema_editor: Any) -> None:
    Comment = apps.get_model("comments", "Comment")
    StoredEvent = apps.get_model("events", "StoredEvent")
    flagged = Comment.objects.filter(needs_mail=True, state__in=TYPES).order_by("created")
    rows = flagged.values_list("site_id", "page_id", "id", "state")
    StoredEvent.objects.bulk_create(
        (
            StoredEvent(
                site_id=site_id,
                type=TYPES[state],
                ids=[comment_id],
                kind="nested",
                place_id=page_id,
                pending=["thread-mail"],
            )
            for site_id, page_id, comment_id, state in rows
        ),
        batch_size=1000,
    )


class Migration(migrations.Migration):
    dependencies = [("comments", "0001_initial"), ("events", "0001_initial")]

    operations = [migrations.RunPython(append_events, migrations.RunPython.noop)]
