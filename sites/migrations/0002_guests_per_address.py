import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sites", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="site",
            name="guests_per_address",
            field=models.PositiveIntegerField(
                default=3,
                help_text="They share this many people's posts and slow mode. Raise it for a venue's Wi-Fi.",
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="guests at one address",
            ),
        ),
        # The model moves to the posting app, with its table.
        migrations.AlterModelTable(name="SpamFilter", table="posting_spamfilter"),
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.DeleteModel("SpamFilter")]
        ),
    ]
