from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comments", "0002_unsent_mail_to_events"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="comment",
            name="comment_to_mail",
        ),
        migrations.RemoveField(
            model_name="comment",
            name="needs_mail",
        ),
        migrations.AddField(
            model_name="comment",
            name="page_title",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="comment",
            name="page_url",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="comment",
            name="revision",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
    ]
