"""A mail server on loopback."""

import asyncio
import re
import socket
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP


class Mailbox(list):
    """The messages received. `refusals` maps an address to the answer that it gets instead."""

    def __init__(self):
        self.refusals = {}

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients = envelope.rcpt_tos
        message.text = message.get_content().replace("\r\n", "\n")
        message.links = re.findall(r"https?://\S+", message.text)
        self.append(message)
        return "250 OK"

    @property
    def code(self):
        """The latest sign-in code, if any."""
        return [None, *re.findall(r"\d{4}\xa0\d{4}", "".join(mail.text for mail in self))][-1]


@contextmanager
def receive_mail():
    """A Mailbox, with the `host` and `port` of a server that fills it."""
    received, loop = Mailbox(), asyncio.new_event_loop()
    listener = socket.create_server(("127.0.0.1", 0))
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    starting = loop.create_server(lambda: SMTP(received, hostname="mx", loop=loop), sock=listener)
    smtp = asyncio.run_coroutine_threadsafe(starting, loop).result()
    received.host, received.port = listener.getsockname()
    try:
        yield received
    finally:
        loop.call_soon_threadsafe(smtp.close)
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


@pytest.fixture
def mailbox(settings):
    with receive_mail() as received:
        settings.MAIL_ENABLED = True
        settings.ACCOUNT_EMAIL_VERIFICATION = "optional"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = received.host, received.port
        yield received


@pytest.fixture
def dead_port():
    """A port that we hold and that nothing listens on."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]
