"""Calling synchronous Django code from the event loop."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from channels.db import database_sync_to_async

P = ParamSpec("P")
T = TypeVar("T")


# Enough that the few threads which one site may keep waiting leave plenty for the others.
THREADS = 16

_executor = ThreadPoolExecutor(THREADS, thread_name_prefix="sync")


async def run(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run on the process's thread pool, then give the database connection back."""
    call = database_sync_to_async(function, thread_sensitive=False, executor=_executor)
    result: T = await call(*args, **kwargs)
    return result
