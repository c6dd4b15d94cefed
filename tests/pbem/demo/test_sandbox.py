import re
import signal
import smtplib
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from imapclient import IMAPClient

from pbem.demo.correspondent import parse, plain_text, reply
from pbem.demo.sandbox import PLAYER

SETTINGS = r"(?s)IMAP .*?port (\d+).*?user (\w+), password (\w+).*?SMTP .*?port (\d+)"


class MailProgram:
    """It knows only what the sandbox prints."""

    def __init__(self, directions):
        self.imap, self.user, self.password, self.smtp = re.search(SETTINGS, directions).groups()

    def send(self, recipient, data):
        with smtplib.SMTP("127.0.0.1", int(self.smtp), "localhost") as server:
            server.sendmail(PLAYER, recipient, data)

    def inbox(self, count):
        for _ in range(600):
            with IMAPClient("127.0.0.1", int(self.imap), ssl=False) as client:
                client.login(self.user, self.password)
                if client.select_folder("INBOX")[b"EXISTS"] >= count:
                    fetched = client.fetch(client.search(), ["RFC822"])
                    return [parse(each[b"RFC822"]) for _, each in sorted(fetched.items())]
            time.sleep(0.1)
        raise AssertionError(f"mail {count} did not come")


@contextmanager
def sandbox(folder):
    command = [sys.executable, "-c", "from pbem.cli import main; main()", "sandbox", folder]
    ports = ["--imap-port", "0", "--smtp-port", "0"]
    with subprocess.Popen([*command, *ports], stdout=subprocess.PIPE, text=True) as process:
        try:
            directions = ""
            while "Ctrl-C" not in directions and (line := process.stdout.readline()):
                directions += line
            yield MailProgram(directions)
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
    assert process.returncode == 0


@pytest.mark.slow
def test_a_mail_program_talks_to_the_referee_and_finds_its_mail_again(tmp_path):
    with sandbox(tmp_path / "box") as first:
        first.send("judge@example.org", f"From: {PLAYER}\r\nTo: judge@example.org\r\n\r\nhelp\r\n")
        (welcome,) = first.inbox(1)
    with sandbox(tmp_path / "box") as second:
        assert second.password == first.password
        assert [mail["Message-ID"] for mail in second.inbox(1)] == [welcome["Message-ID"]]
        second.send(welcome["Reply-To"].addresses[0].addr_spec, reply(welcome, PLAYER, "scenarios"))
        assert "Race for the Bridges" in plain_text(second.inbox(2)[-1])


def test_it_never_takes_over_a_hosts_folder(pbem):
    pbem("init home")
    assert "name a new folder" in pbem("sandbox home", status=1)


def test_a_port_in_use_is_named(pbem):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = pbem(f"sandbox --imap-port {port} --smtp-port 0", status=1)
    assert f"cannot listen on port {port}: Address already in use; free it" in error
