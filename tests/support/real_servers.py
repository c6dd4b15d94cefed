"""Postfix and Dovecot on loopback, by way of tests/mailserver.sh."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from pbem.mail.transport.settings import Imap, Smtp

SCRIPT = Path(__file__).parents[1] / "mailserver.sh"
PORTS = {"tls": "S_PORT", "starttls": "_PORT"}


class RealServers:
    def __init__(self, folder):
        self.folder = folder
        self.facts = {}

    def start(self):
        self.facts = dict(line.split("=", 1) for line in self._script("start").splitlines())

    def stop(self):
        self._script("stop")

    def write_config(self, home, **keys):
        """The referee's."""
        tables = {
            "imap": self.settings("IMAP", "judge", "tls") | {"poll_seconds": 2},
            "smtp": self.settings("SMTP", "judge", "starttls"),
        }
        keys |= {f"{table}.{key}": v for table in tables for key, v in tables[table].items()}
        lines = [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
        (home / "config.toml").write_text("\n".join(['address = "judge@example.org"', *lines]))

    def settings(self, protocol, user, security="tls"):
        return {
            "host": self.facts["MAIL_HOST"],
            "port": int(self.facts[protocol + PORTS[security]]),
            "security": security,
            "user": self.facts[f"{user.upper()}_USER"],
            "password": self.facts[f"{user.upper()}_PASSWORD"],
            "ca_file": self.facts["MAIL_CA"],
        }

    def imap(self, user, security="tls", **changes):
        return Imap(**{**self.settings("IMAP", user, security), "poll_seconds": 2, **changes})

    def smtp(self, user, security="tls", **changes):
        return Smtp(**{**self.settings("SMTP", user, security), **changes})

    def _script(self, verb):
        done = subprocess.run(["bash", SCRIPT, verb, self.folder], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


@contextmanager
def running_real_servers():
    installed = all(shutil.which(name, path="/usr/sbin") for name in ("postfix", "dovecot"))
    if os.geteuid() != 0 or not installed:
        give_up = pytest.fail if os.environ.get("PBEM_REQUIRE_MAILSERVER") else pytest.skip
        give_up("needs root, Postfix and Dovecot: see tests/mailserver.sh")
    # The servers drop root, so they could not reach pytest's private folders.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        servers = RealServers(folder)
        try:
            servers.start()
            yield servers
        finally:
            servers.stop()
