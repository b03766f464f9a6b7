from typing import Any

from core import commands
from core.db import citus


class Command(commands.Command):
    help = "Spread the database over a Citus cluster: by page, by video and by site."

    def handle(self, *_: Any, **__: Any) -> None:
        for step in citus.distribute():
            self.stdout.write(step)
        self.stdout.write("Every large table is distributed.")
