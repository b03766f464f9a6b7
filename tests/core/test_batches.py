import asyncio

from django.db import OperationalError

from core.concurrency import batches
from core.concurrency.batches import Batcher, SingleFlightCache
from core.refusals import BadInput, Unavailable


async def submit_all(batcher, items):
    return await asyncio.gather(*map(batcher.submit, items), return_exceptions=True)


async def test_items_that_arrive_together_share_a_run_and_get_their_own_answers(monkeypatch):
    monkeypatch.setattr(batches, "MAX_WAITING", 4)
    runs = []

    def double(numbers):
        runs.append(numbers)
        return [2 * number or BadInput("zero", "Zero.") for number in numbers]

    one, zero, two, three, excess = await submit_all(Batcher(double, most=3), [1, 0, 2, 3, 4])

    assert runs == [[1, 0, 2], [3]]
    assert (one, zero.code, two, three, excess.code) == (2, "zero", 4, 6, "overloaded")


async def test_an_outage_answers_everyone_at_once_and_passes():
    faults = [OperationalError("away")]

    def echo(items):
        if faults:
            raise faults.pop()
        return items

    batcher = Batcher(echo, most=1)

    assert [type(each) for each in await submit_all(batcher, "abc")] == [Unavailable] * 3
    assert await batcher.submit("d") == "d"


async def test_a_recent_load_is_shared_and_outlives_its_first_caller():
    recent, loads, finish = SingleFlightCache(seconds=60, most=10), [], asyncio.Event()

    async def load():
        loads.append(1)
        await finish.wait()
        return "loaded"

    first, second = (asyncio.create_task(recent.get("key", load)) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()
    finish.set()

    assert (await second, await recent.get("key", load), loads) == ("loaded", "loaded", [1])
