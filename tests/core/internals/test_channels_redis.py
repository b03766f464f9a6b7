import asyncio

import pytest
from channels.layers import get_channel_layer
from channels_redis.pubsub import RedisSingleShardConnection
from redis import ConnectionError as RedisConnectionError

from core.internals.channels_redis import listen


@pytest.mark.parametrize("is_redis_away", [False, True])
async def test_a_channel_can_join_groups_after_its_first_step(is_redis_away, monkeypatch):
    async def refuse(*_):
        raise RedisConnectionError

    layer, heard = get_channel_layer(), asyncio.Queue()
    with monkeypatch.context() as patch:
        if is_redis_away:
            patch.setattr(RedisSingleShardConnection, "subscribe", refuse)
        listening = asyncio.create_task(listen("ours", heard.put_nowait))
        await asyncio.sleep(0)

    await layer.group_add("news", "ours")
    async with asyncio.timeout(10):
        while heard.empty():  # Subscribing does not wait for Redis to agree.
            await layer.group_send("news", {"text": "hello"})
            await asyncio.sleep(0.01)

    assert await heard.get() == {"text": "hello"}
    listening.cancel()
    await asyncio.wait([listening])
    await layer.flush()
