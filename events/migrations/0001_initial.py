import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models

import core.db.sharding


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sites", "0002_guests_per_address"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("type", models.TextField()),
                (
                    "ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("kind", models.TextField(blank=True)),
                ("place_id", models.TextField(blank=True)),
                ("data", models.JSONField(default=dict)),
                (
                    "created",
                    models.DateTimeField(db_default=django.db.models.functions.datetime.Now()),
                ),
                (
                    "pending",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "site",
                    core.db.sharding.UnconstrainedForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="sites.site",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("pending", []), _negated=True),
                        fields=["site", "id"],
                        name="event_pending",
                    )
                ],
                "constraints": [core.db.sharding.SplitKey("site", name="event_key")],
            },
        ),
    ]
