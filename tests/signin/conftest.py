from tests.signin.mailbox import dead_port, mailbox  # noqa: F401
from tests.signin.provider import provider  # noqa: F401
