from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("live", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="livecomment",
            name="revision",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
    ]
