"""Running an uploaded import, and picking it up again if its worker dies."""

import logging
from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from core.outages import OUTAGES
from core.refusals import Refusal
from transfer.importing import import_file
from transfer.locks import Busy, lock_site
from transfer.models import ImportJob
from transfer.prefixes import parse_pairs
from transfer.report import one_line

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
STALLED_AFTER = timedelta(minutes=1)
UPLOAD_LIFETIME = timedelta(days=1)
UNFINISHED = (ImportJob.State.WAITING, ImportJob.State.RUNNING)


def run_job(job_id: int) -> None:
    """Safe to call twice: whoever holds the site's lock does the work."""
    jobs = ImportJob.objects.filter(id=job_id, state__in=UNFINISHED).select_related("site")
    if (job := jobs.first()) is None:
        return
    try:
        with lock_site(job.site_id):
            if job := jobs.first():
                _run(job)
    except Busy:
        return


def find_stalled() -> QuerySet[ImportJob]:
    """Jobs that met a busy site or an outage, or whose message or worker was lost."""
    since = timezone.now() - STALLED_AFTER
    return ImportJob.objects.filter(state__in=UNFINISHED, updated__lt=since)


def restart_job(job: ImportJob, *, prefixes: str, dry_run: bool) -> None:
    ImportJob.objects.filter(id=job.id).exclude(state__in=UNFINISHED).exclude(file="").update(
        prefixes=prefixes,
        dry_run=dry_run,
        state=ImportJob.State.WAITING,
        attempts=0,
        stage="",
        percent=0,
        result="",
        error="",
        updated=timezone.now(),
    )


def delete_old_uploads() -> None:
    since = timezone.now() - UPLOAD_LIFETIME
    delete_uploads(ImportJob.objects.filter(updated__lt=since).exclude(state__in=UNFINISHED))


def delete_uploads(jobs: QuerySet[ImportJob]) -> None:
    for job in jobs.exclude(file="").defer("result"):
        job.file.delete(save=False)
        job.save(update_fields=["file"])


def _run(job: ImportJob) -> None:
    row = ImportJob.objects.filter(id=job.id)

    def save(**fields: Any) -> None:
        row.update(**fields, updated=timezone.now())

    def show_progress(stage: str, percent: int) -> None:
        save(stage=stage, percent=percent)

    if job.attempts >= MAX_ATTEMPTS:
        save(state=job.State.FAILED, error=f"The import was interrupted {MAX_ATTEMPTS} times.")
        return
    save(state=job.State.RUNNING, attempts=job.attempts + 1)
    try:
        with job.file.open("rb") as file:
            report = import_file(
                site=job.site,
                file=file,
                prefixes=parse_pairs(job.prefixes),
                dry_run=job.dry_run,
                progress=show_progress,
            )
    except Refusal as refusal:
        save(state=job.State.FAILED, error=one_line(refusal.detail))
    except OUTAGES:
        raise
    except Exception:
        logger.exception("Import %s failed", job.id)
        save(state=job.State.FAILED, error="The import failed. The server's log has the cause.")
    else:
        save(state=job.State.DONE, percent=100, result=msgspec.json.encode(report).decode())
        if not job.dry_run:
            delete_uploads(row)
