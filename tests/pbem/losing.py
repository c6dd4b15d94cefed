"""A host at the command line, who backs up his database, loses it and restores it."""

import json
import shutil
from itertools import count

from pbem.store.database import Database


class Keyboard:
    """The host's database must be the pbem.db that his config names."""

    def __init__(self, host, pbem):
        self.host, self.run, self._numbers = host, pbem, count()

    def json(self, command, *more):
        return json.loads(self.run(command, *more, "--json"))

    def back_up(self):
        self.run("backup", path := self.host.home / f"backup-{next(self._numbers)}.db")
        return path

    def lose(self, *, machine=False):
        """With the `machine`, only the config and the mailbox are left."""
        self.host.close()
        for path in self.host.home.glob("pbem.db*"):
            if path.is_file():
                path.unlink()
        if machine:
            shutil.rmtree(self.host.home / "pbem.db.locks", ignore_errors=True)
            for path in self.host.home.glob(".database-of-*"):
                path.unlink()

    def restore(self, backup, *, machine=True):
        self.lose(machine=machine)
        restored = self.json("restore", backup)
        self.host.database = Database(self.host.config.database)
        return restored

    def memos(self):
        return sorted(self.host.mailbox.memos.glob("*.memo"))
