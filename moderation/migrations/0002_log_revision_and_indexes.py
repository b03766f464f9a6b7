from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0001_initial"),
        ("sites", "0002_guests_per_address"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="logentry",
            name="log_by_cause",
        ),
        migrations.AddField(
            model_name="logentry",
            name="revision",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="logentry",
            name="act",
            field=models.CharField(max_length=20),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(fields=["site", "post_key"], name="log_by_post"),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(
                condition=models.Q(("cause__isnull", False)),
                fields=["cause", "id"],
                name="log_by_cause",
            ),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(
                condition=models.Q(("act", "undo")), fields=["cause"], name="log_undos"
            ),
        ),
        migrations.AddIndex(
            model_name="logentry",
            index=models.Index(
                condition=models.Q(("act", "ban")), fields=["author", "id"], name="log_bans"
            ),
        ),
    ]
