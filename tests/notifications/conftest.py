import pytest

from notifications.tasks import send_mail
from signin import sessions
from tests.shortcuts import run_workers
from tests.signin.mailbox import dead_port, mailbox  # noqa: F401


@pytest.fixture
def eve(client_for, news, mailbox):  # noqa: F811
    """Signed in by e-mail, and wants reply mail."""
    email = "eve@example.org"
    client = client_for(
        sessions.sign_in(
            site=news, provider="email", subject=email, address="", name="Eve", email=email
        )
    )
    assert client.put("/account/mail", json={"replies": True}).json() == {"replies": "on"}
    return client


@pytest.fixture
def deliver(mailbox):  # noqa: F811
    """Runs the tasks that beat runs, and returns the mail that this sent."""

    def run():
        before = len(mailbox)
        run_workers()
        send_mail()
        return mailbox[before:]

    return run
