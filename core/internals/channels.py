"""Channels' WebSocket consumer, with a cheaper loop."""

from contextlib import suppress

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from core.hot.types import Message, Receive, Scope, Send


class InlineConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Handles its socket's messages in the socket's own task, and has no channel of its own.

    The stock loop keeps a second task for each socket, and hops to a thread for each message to
    close database connections. So a subclass must give back any connection that it uses.
    """

    channel_layer_alias = None
    groups = ()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.scope, self.base_receive, self.base_send = scope, receive, send
        try:
            with suppress(StopConsumer):
                while True:
                    await self.dispatch(await receive())
        finally:
            self.clean_up()

    async def dispatch(self, message: Message) -> None:
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Message) -> None:
        raise StopConsumer

    def clean_up(self) -> None:
        """Runs once, however the socket ends. `disconnect` is never called."""
