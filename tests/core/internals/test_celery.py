import pytest
from celery.worker import consumer
from kombu import Connection
from kombu.utils import functional

from core.internals.celery import Consumer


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
