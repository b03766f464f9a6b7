import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sites", "0002_guests_per_address"),
    ]

    # Its table has come over from the sites app.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="SpamFilter",
                    fields=[
                        (
                            "site",
                            models.OneToOneField(
                                db_constraint=False,
                                on_delete=django.db.models.deletion.DO_NOTHING,
                                primary_key=True,
                                serialize=False,
                                to="sites.site",
                            ),
                        ),
                        ("weights", models.BinaryField()),
                        ("trained", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                ),
            ]
        )
    ]
