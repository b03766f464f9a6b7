"""An upload, from the moment it waits for Celery until its report is read."""

import msgspec
from django.db import models
from django.utils import timezone

from core.ids import random_id
from sites.models import Site
from transfer.report import Report


def upload_path(_job: "ImportJob", _name: str) -> str:
    return f"imports/{random_id(24)}"


class ImportJob(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    file = models.FileField(upload_to=upload_path)
    file_name = models.CharField("file", max_length=255)
    prefixes = models.TextField(blank=True)
    dry_run = models.BooleanField(default=True)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    stage = models.CharField(max_length=20, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.TextField(blank=True)
    error = models.TextField(blank=True)
    created = models.DateTimeField("uploaded", default=timezone.now)
    updated = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "import"
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"{self.file_name} into {self.site_id}"

    @property
    def is_finished(self) -> bool:
        return self.state in {self.State.DONE, self.State.FAILED}

    @property
    def report(self) -> Report | None:
        return msgspec.json.decode(self.result, type=Report) if self.result else None
