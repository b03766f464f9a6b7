from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from celery import beat
from celery.worker import consumer
from kombu import Connection
from kombu.utils import functional

from core.internals.celery import Consumer
from hubbub.celery import app


class Enough(BaseException):
    pass


def test_a_lost_redis_is_tried_each_second(monkeypatch, tmp_path, caplog):
    slept = []

    def sleep(seconds):
        if seconds and sum(slept) >= 5:
            raise Enough
        slept.append(seconds)

    monkeypatch.setattr(functional, "sleep", sleep)
    monkeypatch.setattr(Consumer, "__init__", lambda _: None)

    with pytest.raises(Enough):
        Consumer().ensure_connected(Connection(f"redis+socket://{tmp_path}/absent.sock"))

    assert caplog.text.count("Redis is away") == 6


def test_celerys_consumer_connects_through_the_method_that_we_replace():
    assert "ensure_connected" in consumer.Consumer.connection_for_read.__code__.co_names


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2030, 1, 1, 12, tzinfo=UTC), tick=False) as clock:
        yield clock


@pytest.fixture
def start_beat(clock, tmp_path, monkeypatch):
    """Starts the configured scheduler. What it returns runs it, and lists the tasks it sent."""

    def start():
        service = beat.Service(
            app, schedule_filename=tmp_path / "schedule", scheduler_cls=app.conf.beat_scheduler
        )
        scheduler = service.get_scheduler()

        def run(seconds):
            sent = []
            monkeypatch.setattr(
                scheduler, "apply_entry", lambda entry, **_: sent.append(entry.task)
            )
            end = datetime.now(UTC) + timedelta(seconds=seconds)
            while datetime.now(UTC) < end:
                clock.shift(max(scheduler.tick(), 0.001))
            scheduler.close()
            return sent

        return run

    return start


def test_every_task_runs_at_the_start_and_then_at_its_own_pace(start_beat):
    run = start_beat()

    assert sorted(run(0.5)) == sorted(app.conf.beat_schedule)
    later = run(10)
    assert later.count("live.tasks.store_hearts") == 10
    assert "privacy.tasks.forget_ended_bans" not in later


@pytest.mark.parametrize("restarts", [False, True])
def test_beat_goes_on_when_the_clock_is_put_back(start_beat, clock, restarts):
    run = start_beat()
    run(3)

    clock.shift(timedelta(hours=-1))
    sent = (start_beat() if restarts else run)(3.5)

    assert set(sent) == set(app.conf.beat_schedule)
    assert sent.count("live.tasks.store_hearts") == 4


def test_a_stored_schedule_is_neither_read_nor_written(start_beat, clock, tmp_path):
    beat.PersistentScheduler(app, schedule_filename=str(tmp_path / "schedule")).close()
    stored = {file: file.read_bytes() for file in tmp_path.iterdir()}

    clock.shift(timedelta(hours=-1))

    assert "live.tasks.store_hearts" in start_beat()(0.5)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == stored != {}
