import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import core.db.sharding


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sites", "0002_guests_per_address"),
    ]

    operations = [
        migrations.CreateModel(
            name="BatchJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("step", models.TextField()),
                ("arguments", models.JSONField()),
                ("due", models.DateTimeField(default=django.utils.timezone.now)),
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
                "constraints": [core.db.sharding.SplitKey("site", name="batch_job_key")],
            },
        ),
    ]
