"""Work on a whole site that takes too long for a request, and so waits for Celery."""

import msgspec
from django.db import models
from django.utils import timezone

from core.ids import random_id
from sites.models import Site
from transfer.importing.report import ImportReport


def file_path(_job: "Job", _name: str) -> str:
    return f"transfer/{random_id(24)}"


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    updated = models.DateTimeField(default=timezone.now)

    site: "models.ForeignKey[Site, Site]"
    site_id: str

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} of {self.site_id}"

    @property
    def is_finished(self) -> bool:
        return self.state in {self.State.DONE, self.State.FAILED}


class ImportJob(Job):
    site = models.ForeignKey(Site, models.CASCADE, related_name="+")
    file = models.FileField(upload_to=file_path)
    file_name = models.CharField("file", max_length=255)
    prefixes = models.TextField(blank=True)
    dry_run = models.BooleanField(default=True)
    stage = models.CharField(max_length=20, blank=True)
    percent = models.PositiveSmallIntegerField(default=0)
    result = models.TextField(blank=True)
    created = models.DateTimeField("uploaded", default=timezone.now)

    class Meta:
        verbose_name = "import"
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"{self.file_name} into {self.site_id}"

    @property
    def report(self) -> ImportReport | None:
        return msgspec.json.decode(self.result, type=ImportReport) if self.result else None


class ExportJob(Job):
    site = models.OneToOneField(Site, models.CASCADE, related_name="+")
    file = models.FileField(upload_to=file_path)

    class Meta:
        verbose_name = "export"


class DeletionJob(Job):
    site = models.OneToOneField(Site, models.CASCADE, related_name="+")

    class Meta:
        verbose_name = "deletion"
