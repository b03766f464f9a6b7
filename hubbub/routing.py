"""What load balancers and monitors ask."""

import asyncio

import msgspec

from core.concurrency import threads
from core.db import postgres
from core.hot import Request, Response, get, json_response
from core.http.schema import Operation
from core.outages import REDIS_OUTAGES, refuse_outage
from core.redis import get_async_redis
from hubbub import health
from hubbub.monitoring import METRICS_TYPE, check_may_read_metrics, render_metrics

READY_SECONDS = 2
NO_STORE = {"Cache-Control": "no-store"}


class Health(msgspec.Struct):
    """`beat`: periodic tasks are running; null without Redis. `disk`: the data folder has room."""

    redis: bool
    beat: bool | None
    disk: bool


async def liveness(_request: Request) -> Response:
    return Response(headers=NO_STORE)


async def readiness(_request: Request) -> Response:
    try:
        # Shielded, because cancelling a query waits for the very server that is not answering.
        await asyncio.wait_for(asyncio.shield(postgres.fetch("SELECT 1")), READY_SECONDS)
    except TimeoutError as error:
        raise refuse_outage(error) from error
    try:
        noted = await get_async_redis().get(health.HEARTBEAT_KEY)
        has_redis, has_beat = True, health.measure_heartbeat_age(noted) < health.STALLED_SECONDS
    except REDIS_OUTAGES:
        has_redis, has_beat = False, None
    has_room = health.measure_free_disk() >= health.FULL_DISK_BYTES
    return json_response(Health(redis=has_redis, beat=has_beat, disk=has_room), headers=NO_STORE)


async def metrics(request: Request) -> Response:
    check_may_read_metrics(request.token)
    return Response(await threads.run(render_metrics), headers=NO_STORE, content_type=METRICS_TYPE)


routes = [
    get("/livez", liveness, Operation("Whether this process answers", {200: None})),
    get(
        "/healthz",
        readiness,
        Operation(
            "Whether this process is ready to serve",
            {200: Health},
            "It needs PostgreSQL. The body tells of faults that leave it able to serve.",
        ),
    ),
    get("/metrics", metrics),
]
