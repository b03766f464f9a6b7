"""Uploads and downloads in the admin."""

import gzip
from datetime import timedelta
from socket import gethostname

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone

from launcher.database import connect
from tests.transfer.files import LAUNCH, disqus, entry, export, sample, thread
from transfer import jobs, tasks
from transfer.models import ExportJob, ImportJob


@pytest.fixture
def owner(news, staff, uploads):
    return staff(news, "owner")


def upload(client, data, site="news.org", **fields):
    form = {"site": site, "file": SimpleUploadedFile("export.xml", data), **fields}
    return client.post(reverse("admin:transfer_importjob_add"), form)


def age(**delta):
    for model in (ImportJob, ExportJob):
        model.objects.update(updated=timezone.now() - timedelta(**delta))


def test_a_dry_run_then_an_import_on_a_celery_worker(owner, news, worker, wait_for, read, uploads):
    data = disqus(thread(link="http://old.org/launch", identifier="&lt;i>"), entry(1))

    url = upload(owner, data, dry_run="on").url
    wait_for(lambda: "nothing has changed yet" in owner.get(url).text)
    assert "<code>https://old.org/launch</code><code>&lt;i&gt;</code>" in owner.get(url).text
    assert "is not an old prefix" in owner.post(url, {"prefixes": "old.org"}).text

    owner.post(url, {"prefixes": "old.org news.org"})
    wait_for(lambda: not uploads())
    assert "<h2>Imported</h2>" in owner.get(url).text
    assert read(news, LAUNCH).texts == ["c1"]
    assert "Imported" in owner.get(reverse("admin:transfer_importjob_changelist")).text


def test_a_killed_job_is_picked_up_again(owner, news, read, wait_for, request, monkeypatch):
    def die(**_):
        raise SystemExit

    url = upload(owner, sample("disqus.xml")).url
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "import_file", die)
        with pytest.raises(SystemExit):
            jobs.run_job(ImportJob, ImportJob.objects.get().id)
    tasks.run_job.app.control.purge()
    assert "<progress" in owner.get(url).text

    age(minutes=2)
    tasks.tend_jobs()
    request.getfixturevalue("worker")

    wait_for(lambda: ImportJob.objects.get().is_finished)
    assert read(news, LAUNCH).count == 2


def test_a_job_that_keeps_dying_gives_up(owner):
    url = upload(owner, sample("disqus.xml")).url
    ImportJob.objects.update(attempts=jobs.MAX_ATTEMPTS)

    jobs.run_job(ImportJob, ImportJob.objects.get().id)

    assert "interrupted 3 times" in owner.get(url).text


def test_a_wrong_file_is_refused_at_once_and_a_cut_one_by_the_job(owner, uploads):
    assert "not an export of Disqus" in upload(owner, b"Hello").text
    assert uploads() == []

    url = upload(owner, sample("disqus.xml")[:-100]).url
    jobs.run_job(ImportJob, ImportJob.objects.get().id)
    assert "truncated" in owner.get(url).text

    age(days=2)
    tasks.tend_jobs()
    assert uploads() == []


def test_only_a_sites_owner_imports_or_sees_its_imports(owner, news, blog, staff):
    url = upload(owner, sample("disqus.xml")).url
    stranger, moderator = staff(blog, "owner"), staff(news, "moderator")

    assert "no site of that name" in upload(stranger, sample("disqus.xml")).text
    assert upload(moderator, sample("disqus.xml")).status_code == 403
    for client in (stranger, moderator):
        assert (client.get(url).status_code, client.post(url).status_code) == (404, 404)
    assert ImportJob.objects.count() == 1


def test_an_export_is_written_by_a_job_for_its_owner_and_kept_for_a_day(
    owner, news, blog, staff, uploads, post
):
    url = reverse("admin:transfer_export", args=[news.name])

    for text in ("First", "Second"):
        post(news, text)
        owner.post(url, {"act": "start"})
        assert "Waiting for a worker" in owner.post(url, follow=True).text
        jobs.run_job(ExportJob, ExportJob.objects.get().id)
        response = owner.post(url)
        assert gzip.decompress(b"".join(response.streaming_content)) == export(news)
        assert ("attachment" in response["Content-Disposition"], len(uploads())) == (True, 1)

    for client in (staff(blog, "owner"), staff(news, "moderator")):
        assert client.post(url).status_code == 404
    age(days=2)
    tasks.tend_jobs()
    assert uploads() == []
    assert "Export the site" in owner.post(url, follow=True).text


def test_a_job_waits_while_the_machine_runs_its_share_of_other_sites(owner):
    upload(owner, disqus(thread(), entry(1)))
    job = ImportJob.objects.all()

    with connect() as other_workers:
        for slot in range(jobs.JOBS_PER_MACHINE):
            name = f"transfer {gethostname()} slot {slot}"
            other_workers.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [name])
        jobs.run_job(ImportJob, job.get().id)
        assert job.get().state == "waiting"
        other_workers.execute("SELECT pg_advisory_unlock_all()")
    jobs.run_job(ImportJob, job.get().id)

    assert job.get().state == "done"
