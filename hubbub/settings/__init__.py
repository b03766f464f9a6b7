"""Settings, read from the environment alone. docs/configuration.md lists the variables."""

from hubbub.settings.admin import *  # noqa: F403
from hubbub.settings.api import *  # noqa: F403
from hubbub.settings.base import *  # noqa: F403
from hubbub.settings.schedule import *  # noqa: F403
from hubbub.settings.security import *  # noqa: F403
from hubbub.settings.services import *  # noqa: F403
from hubbub.settings.signin import *  # noqa: F403
