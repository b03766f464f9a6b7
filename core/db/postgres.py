"""Prepared reads on the event loop, for routes that cannot afford a thread and the ORM."""

from typing import Any

import psycopg
from django.conf import settings
from django.db import connections
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from core.concurrency.loops import per_loop
from core.db.sql import Params

POOL_SIZE = 4
# A prepared statement's plan is made for the average page, which is tiny, so a scan or a sort looks
# as cheap as the index that keeps a huge one fast. Every read here has such an index.
_PLANNER = """
    SET enable_seqscan = off; SET enable_sort = off; SET enable_incremental_sort = off;
    SET jit = off
"""


async def fetch(sql: str, params: Params = ()) -> list[tuple[Any, ...]]:
    pool = _get_pool()
    if pool.closed:
        await pool.open()
    try:
        return await _fetch(pool, sql, params)
    except PoolTimeout:
        raise
    except psycopg.OperationalError:
        # A restart of PostgreSQL breaks every connection, and a read is safe to repeat.
        await pool.drain()
        return await _fetch(pool, sql, params)


async def _fetch(pool: AsyncConnectionPool, sql: str, params: Params) -> list[tuple[Any, ...]]:
    connection = await pool.getconn()
    try:
        cursor = await connection.execute(sql, params, prepare=True)
        return await cursor.fetchall()
    finally:
        await pool.putconn(connection)


async def close() -> None:
    await _get_pool().close()


@per_loop
def _get_pool() -> AsyncConnectionPool:
    params = connections["default"].get_connection_params()
    for for_django_only in ("cursor_factory", "context", "prepare_threshold"):
        del params[for_django_only]
    return AsyncConnectionPool(
        kwargs={**params, "autocommit": True},
        configure=_configure,
        open=False,
        **{**settings.DATABASES["default"]["OPTIONS"]["pool"], "max_size": POOL_SIZE},
    )


async def _configure(connection: psycopg.AsyncConnection) -> None:
    await connection.execute(_PLANNER)
