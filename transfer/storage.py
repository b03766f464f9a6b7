"""Uploads and finished exports. They hold personal data, so none is kept for long."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from transfer.models import ExportJob, ImportJob, Job

FILE_LIFETIME = timedelta(days=1)


def delete_file(job: ImportJob | ExportJob) -> None:
    job.file.delete(save=False)
    job.save(update_fields=["file"])


def delete_files(condition: Q) -> None:
    for jobs in (ImportJob.objects.defer("result"), ExportJob.objects.all()):
        for job in jobs.filter(condition).exclude(file=""):
            delete_file(job)


def delete_old_files() -> None:
    since = timezone.now() - FILE_LIFETIME
    delete_files(Q(updated__lt=since, state__in=[Job.State.DONE, Job.State.FAILED]))
