"""The hub against Redis servers of its own, which stop, hang and return."""

import asyncio
import signal

import pytest
import redis

from launcher.folder import DataFolder
from launcher.services import Redis
from realtime.hub import get_hub
from realtime.publish import publish
from tests.conftest import wait_until

GROUPS = [f"video.{letter * 3}" for letter in "abcdefgh"]


class Server:
    def __init__(self, path):
        self.service = Redis(DataFolder(path))
        self.service.create()
        self.start()

    def start(self):
        self.process = self.service.start()
        wait_until(self.service.is_ready)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def groups(self):
        with redis.Redis.from_url(self.service.url) as client:
            channels = client.pubsub_channels("*__group__*")
        return {channel.decode().partition("__group__")[2] for channel in channels}


@pytest.fixture
def servers(settings, tmp_path_factory):
    started = [Server(tmp_path_factory.mktemp("r")) for _ in range(2)]
    layer = settings.CHANNEL_LAYERS["default"]
    hosts = [layer["CONFIG"]["hosts"][0] | {"address": each.service.url} for each in started]
    settings.CHANNEL_LAYERS = {"default": layer | {"CONFIG": layer["CONFIG"] | {"hosts": hosts}}}
    yield started
    for each in started:
        each.kill()


async def eventually(condition, seconds=10):
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def hear_all(heard, groups):
    """Publish until every group has been heard afresh."""

    def is_heard():
        for group in groups:
            publish(group, {"group": group})
        return {message["group"] for message in heard} >= set(groups)

    heard.clear()
    await eventually(is_heard)


async def test_groups_are_split_over_the_servers_and_left_after_the_last_listener(servers):
    hub, first, second = get_hub(), [], []
    for group in GROUPS:
        await hub.subscribe(group, first.append)
    await hub.subscribe(GROUPS[0], second.append)
    await hear_all(first, GROUPS)

    ours, theirs = (server.groups() for server in servers)
    assert ours and theirs  # noqa: PT018
    assert sorted([*ours, *theirs]) == GROUPS
    assert {message["group"] for message in second} == {GROUPS[0]}

    for group in GROUPS:
        hub.unsubscribe(group, first.append)
    await eventually(lambda: servers[0].groups() | servers[1].groups() == {GROUPS[0]})


async def test_a_failing_listener_does_not_silence_the_others(servers):
    heard = []
    await get_hub().subscribe(GROUPS[0], lambda message: 1 / 0)
    await get_hub().subscribe(GROUPS[0], heard.append)

    await hear_all(heard, GROUPS[:1])
    await hear_all(heard, GROUPS[:1])

    assert heard[0] == {"group": GROUPS[0]}


@pytest.mark.parametrize("fault", ["stops", "hangs"])
async def test_messages_resume_when_redis_returns(servers, fault):
    hub, heard = get_hub(), []
    before, during = GROUPS[:4], GROUPS[4:]
    for group in before:
        await hub.subscribe(group, heard.append)
    await hear_all(heard, before)

    for server in servers:
        server.kill() if fault == "stops" else server.process.send_signal(signal.SIGSTOP)
    publish(before[0], {"group": "lost"})
    await asyncio.gather(*(hub.subscribe(group, heard.append) for group in during))
    for server in servers:
        server.start() if fault == "stops" else server.process.send_signal(signal.SIGCONT)

    await hear_all(heard, GROUPS)
    assert servers[0].groups() | servers[1].groups() == set(GROUPS)
