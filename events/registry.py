"""Subscribers, by name. Each app declares its own in its subscribers.py.

| Decorator        | Runs                                 | For                                 |
|------------------|--------------------------------------|-------------------------------------|
| `in_transaction` | Once, as part of the change          | Rows that must follow it at once    |
| `in_worker`      | Once, in Celery, within seconds      | Mail, training, statistics          |
| `in_web`         | In each web process with a listener  | Caches, open widgets and feeds      |
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from events.schemas import Event

Filter = Callable[[Event], bool]
Handler = Callable[[Event], None]
BatchHandler = Callable[[Sequence[Event]], None]
Router = Callable[[Event], str | None]


class TransactionSubscriber(NamedTuple):
    wants: Filter
    handle: Handler


class WorkerSubscriber(NamedTuple):
    wants: Filter
    handle: BatchHandler


TRANSACTION_SUBSCRIBERS: dict[str, TransactionSubscriber] = {}
WORKER_SUBSCRIBERS: dict[str, WorkerSubscriber] = {}
WEB_SUBSCRIBERS: dict[str, Router] = {}


def in_transaction(name: str, wants: Filter) -> Callable[[Handler], Handler]:
    def register(handle: Handler) -> Handler:
        TRANSACTION_SUBSCRIBERS[name] = TransactionSubscriber(wants, handle)
        return handle

    return register


def in_worker(name: str, wants: Filter) -> Callable[[BatchHandler], BatchHandler]:
    """The handler gets a batch of one site's events. What it writes commits with their delivery."""

    def register(handle: BatchHandler) -> BatchHandler:
        WORKER_SUBSCRIBERS[name] = WorkerSubscriber(wants, handle)
        return handle

    return register


def in_web(name: str) -> Callable[[Router], Router]:
    """The function names the hub's group that hears an event, if any does."""

    def register(route: Router) -> Router:
        WEB_SUBSCRIBERS[name] = route
        return route

    return register


def find_groups(event: Event) -> list[str]:
    return [group for route in WEB_SUBSCRIBERS.values() if (group := route(event))]
