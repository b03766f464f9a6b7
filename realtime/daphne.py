"""Close codes under Daphne, which raises on any but 1000 and 3000 to 4999."""

from core.hot.types import App, Message, Receive, Scope, Send
from realtime.viewers import TRY_AGAIN

DAPHNE_TRY_AGAIN = 4503


def translate_close_codes(app: App) -> App:
    async def translated_app(scope: Scope, receive: Receive, send: Send) -> None:
        async def translated_send(message: Message) -> None:
            if message.get("code") == TRY_AGAIN:
                message = {**message, "code": DAPHNE_TRY_AGAIN}
            await send(message)

        await app(scope, receive, translated_send if scope["type"] == "websocket" else send)

    return translated_app
