"""The Prometheus page: the web workers' own figures, and the state of what they rely on."""

import os
from collections.abc import Iterator
from contextlib import suppress
from hmac import compare_digest

from django.conf import settings
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from core.metrics import flush_counters
from core.outages import OUTAGES
from core.redis import get_redis
from core.refusals import BadToken, Missing
from hubbub import health
from posting.kinds import KINDS
from posting.models import State

METRICS_TYPE = CONTENT_TYPE_PLAIN_0_0_4
TASK_QUEUES = ("celery", "ticks")


def check_may_read_metrics(token: str) -> None:
    if not settings.METRICS_TOKEN:
        raise Missing("not_found", "Metrics are off. Set HUBBUB_METRICS_TOKEN to turn them on.")
    if not compare_digest(token.encode(), settings.METRICS_TOKEN.encode()):
        raise BadToken("bad_token", "Send HUBBUB_METRICS_TOKEN as the bearer token.")


def render_metrics() -> bytes:
    flush_counters()
    registry = CollectorRegistry()
    shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    registry.register(MultiProcessCollector(None) if shared else REGISTRY)  # type: ignore[no-untyped-call]
    registry.register(Queues())
    registry.register(Vitals())
    return generate_latest(registry)


class Queues(Collector):
    """Figures of the whole install. While their service is away, they are left out."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        with suppress(*OUTAGES):
            tasks = GaugeMetricFamily("hubbub_tasks_waiting", "Celery tasks", labels=["queue"])
            for queue in TASK_QUEUES:
                tasks.add_metric([queue], get_redis().llen(queue))
            yield tasks
        with suppress(*OUTAGES):
            held = GaugeMetricFamily("hubbub_comments_held", "For moderators", labels=["kind"])
            for name, kind in KINDS.items():
                held.add_metric([name], kind.select(None).filter(state=State.HELD).count())
            yield held


class Vitals(Collector):
    """The figures behind /healthz."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        free = health.measure_free_disk()
        yield GaugeMetricFamily("hubbub_disk_free_bytes", "On the data folder's disk", free)
        with suppress(*OUTAGES):
            age = health.measure_heartbeat_age(get_redis().get(health.HEARTBEAT_KEY))
            yield GaugeMetricFamily("hubbub_beat_age_seconds", "Since a periodic task ran", age)
