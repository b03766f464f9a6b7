from datetime import timedelta

import time_machine
from django.db import transaction
from django.utils import timezone

from core.refusals import Busy
from jobs.models import BatchJob
from jobs.runner import run_due_jobs, start_job
from launcher.database import connect
from sites.models import Site

steps, faults = [], {}


def count_down(site_id, *, left):
    Site.objects.filter(name=site_id).update(title=f"{left} left")
    if fault := faults.pop((site_id, left), None):
        raise fault
    steps.append((site_id, left))
    return {"left": left - 1} if left > 1 else None


@transaction.atomic
def start(site, left, steps_now=0):
    steps.clear()
    start_job(site.name, count_down, steps_now=steps_now, left=left)


def test_first_steps_follow_the_commit_and_sites_then_take_turns(news, blog):
    start(blog, 2)
    start(news, 5, steps_now=2)
    assert steps == [("news.org", 5), ("news.org", 4)]

    run_due_jobs(seconds=30)

    assert [left for _, left in steps[2:]] == [2, 3, 1, 2, 1]
    assert not BatchJob.objects.exists()


def test_a_step_that_fails_is_rolled_back_and_tried_again_later(news, blog):
    faults.update({("news.org", 2): ValueError(), ("blog.net", 2): Busy()})
    start(news, 3)
    start(blog, 3, steps_now=3)

    run_due_jobs(seconds=30)
    assert dict(Site.objects.values_list("name", "title")) == {
        "news.org": "3 left",
        "blog.net": "1 left",
    }

    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        run_due_jobs(seconds=30)
    assert [left for site, left in steps if site == "news.org"] == [3, 2, 1]


def test_a_site_occupies_one_worker(news, blog):
    start(news, 1)
    start(blog, 1)

    with connect() as other_worker:
        other_worker.execute("SELECT pg_advisory_lock(hashtextextended('jobs news.org', 0))")
        run_due_jobs(seconds=30)

    assert steps == [("blog.net", 1)]
