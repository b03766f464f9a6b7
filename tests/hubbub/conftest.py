from contextlib import ExitStack, closing

import pytest

from tests.hubbub.installs import Install


def make_installs(tmp_path_factory):
    with ExitStack() as stack:

        def make(name="data", **environment):
            install = Install(tmp_path_factory.mktemp("install") / name, **environment)
            return stack.enter_context(closing(install))

        yield make


new_install = pytest.fixture(make_installs, name="new_install")
new_shared_install = pytest.fixture(make_installs, name="new_shared_install", scope="module")
