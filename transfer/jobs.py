"""Running an import, export or deletion, and picking it up again if its worker dies."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from socket import gethostname
from tempfile import TemporaryFile
from typing import Any

import msgspec
from django.core.files import File
from django.db.models import QuerySet
from django.utils import timezone

from core.db.locks import try_lock
from core.outages import OUTAGES
from core.refusals import Refusal, Unavailable
from sites.locks import SiteBusy, lock_site
from transfer.deletion import delete_site
from transfer.exporting import export_site
from transfer.importing.importer import import_file
from transfer.importing.prefixes import parse_pairs
from transfer.importing.report import one_line
from transfer.models import DeletionJob, ExportJob, ImportJob, Job
from transfer.storage import delete_file

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
# One fewer than Celery has processes, so that every site's mail and bans go on.
JOBS_PER_MACHINE = 2
STALLED_AFTER = timedelta(minutes=1)
UNFINISHED = (Job.State.WAITING, Job.State.RUNNING)


def run_job(model: type[Job], job_id: int) -> None:
    """Safe to call twice: whoever holds the site's lock does the work."""
    jobs = _select(model, pk=job_id, state__in=UNFINISHED)
    if (job := jobs.first()) is None:
        return
    for slot in range(JOBS_PER_MACHINE):
        with try_lock(f"transfer {gethostname()} slot {slot}") as is_free:
            if is_free:
                with suppress(SiteBusy, Unavailable), lock_site(job.site_id):
                    if job := jobs.first():
                        _attempt(job)
                return


def find_stalled() -> Iterator[Job]:
    """Jobs that met a busy site, busy workers or an outage, or whose message or worker was lost."""
    since = timezone.now() - STALLED_AFTER
    for model in _WORK:
        yield from _select(model, state__in=UNFINISHED, updated__lt=since)


def restart_job(job: Job, **fields: Any) -> None:
    """Make a finished job wait again. One that is under way is left to finish."""
    _select(type(job), pk=job.pk).exclude(state__in=UNFINISHED).update(
        **fields, state=Job.State.WAITING, attempts=0, error="", updated=timezone.now()
    )


def _attempt(job: Job) -> None:
    noun = job._meta.verbose_name
    if job.attempts >= MAX_ATTEMPTS:
        _save(
            job, state=job.State.FAILED, error=f"The {noun} was interrupted {MAX_ATTEMPTS} times."
        )
        return
    _save(job, state=job.State.RUNNING, attempts=job.attempts + 1)
    try:
        _WORK[type(job)](job)
    except (Unavailable, *OUTAGES):
        raise
    except Refusal as refusal:
        _save(job, state=job.State.FAILED, error=one_line(refusal.detail))
    except Exception:
        logger.exception("The %s of %s failed", noun, job.site_id)
        error = f"The {noun} failed. The server's log has the cause."
        _save(job, state=job.State.FAILED, error=error)


def _import(job: ImportJob) -> None:
    with job.file.open("rb") as file:
        report = import_file(
            site=job.site,
            file=file,
            prefixes=parse_pairs(job.prefixes),
            dry_run=job.dry_run,
            progress=lambda stage, percent: _save(job, stage=stage, percent=percent),
        )
    _save(job, state=job.State.DONE, result=msgspec.json.encode(report).decode())
    if not job.dry_run:
        delete_file(job)


def _export(job: ExportJob) -> None:
    delete_file(job)
    with TemporaryFile() as file:
        export_site(job.site, file, compress=True)
        job.file.save("export", File(file), save=False)
    _save(job, state=job.State.DONE, file=job.file.name)


def _delete(job: DeletionJob) -> None:
    delete_site(job.site)


def _save(job: Job, **fields: Any) -> None:
    _select(type(job), pk=job.pk).update(**fields, updated=timezone.now())


def _select(model: type[Job], **lookups: Any) -> QuerySet[Job]:
    return model._default_manager.filter(**lookups)


_WORK: dict[type[Job], Callable[[Any], None]] = {
    ImportJob: _import,
    ExportJob: _export,
    DeletionJob: _delete,
}
