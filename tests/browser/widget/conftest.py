import pytest

from tests.browser.widget.driver import NOTE_SOCKETS, Widget, element, wait_for_socket
from tests.cast import sso_claim


@pytest.fixture
def visit(page, host, news):
    """Opens a page with the widget; `by` is a name that the host signs in.

    With `listening`, waits until the thread's socket has been accepted.
    """

    def open_widget(by=None, role=None, listening=False, fragment="", on=page, **attributes):
        if by:
            attributes["sso"] = sso_claim(news, by, **({"role": role} if role else {}))
        on.add_init_script(NOTE_SOCKETS)
        with on.expect_response("**/comments/mine?*" if by else "**/comments?*"):
            on.goto(host(element(**attributes)) + fragment)
        if listening:
            wait_for_socket(on)
        return Widget(on)

    return open_widget
