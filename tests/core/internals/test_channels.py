import asyncio

import pytest
from asgiref.testing import ApplicationCommunicator

from core.internals.channels import InlineConsumer


class Echo(InlineConsumer):
    def __init__(self, notes):
        self.notes = notes

    async def connect(self):
        self.notes.append(asyncio.current_task())
        await self.accept()

    async def receive(self, text_data=None, bytes_data=None):
        await (self.close(4400) if text_data == "bye" else self.send(text_data))

    def clean_up(self):
        self.notes.append("cleaned up")


@pytest.fixture
async def opened():
    notes = []
    client = ApplicationCommunicator(Echo.as_asgi(notes=notes), {"type": "websocket"})
    await client.send_input({"type": "websocket.connect"})
    assert (await client.receive_output())["type"] == "websocket.accept"
    return client, notes


async def test_the_stock_handlers_work_in_the_sockets_own_task(opened):
    client, notes = opened
    for text in ("hello", "bye"):
        await client.send_input({"type": "websocket.receive", "text": text})

    assert await client.receive_output() == {"type": "websocket.send", "text": "hello"}
    assert await client.receive_output() == {"type": "websocket.close", "code": 4400}

    await client.send_input({"type": "websocket.disconnect", "code": 1000})
    await client.wait()
    assert notes == [client.future, "cleaned up"]


async def test_a_cancelled_socket_is_cleaned_up(opened):
    client, notes = opened

    client.future.cancel()
    await asyncio.wait([client.future])

    assert notes[1:] == ["cleaned up"]
