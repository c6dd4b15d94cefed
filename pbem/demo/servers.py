"""An IMAP and an SMTP server on 127.0.0.1 that need no root and keep nothing.

They have one account, with a folder for each address.
"""

import os
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import Envelope
from imapclient import IMAPClient
from pydantic import SecretStr

from pbem.failure import Failure
from pbem.mail.transport.interfaces import TIMEOUT_SECONDS
from pbem.mail.transport.settings import Imap, Smtp

HOST = "127.0.0.1"
REFEREE = "judge@example.org"
USER = "demo"
_START_SECONDS = 30
_PYMAP = """
import gc, os, sys, threading
from pymap.main import main
gc.disable()  # pymap holds no reference to some of its tasks.
threading.Thread(target=lambda: (sys.stdin.read(), os._exit(0)), daemon=True).start()
main()
"""
"""The script that runs pymap. It ends when its input closes, so it never outlives its parent."""


@dataclass(frozen=True)
class Servers:
    """The ports, password and folders of the two running servers."""

    folders: Mapping[str, str]
    """The IMAP folder of each address."""
    imap_port: int
    smtp_port: int
    password: str

    def imap(self, address: str) -> Imap:
        return Imap(
            host=HOST,
            port=self.imap_port,
            security="none",
            user=USER,
            password=SecretStr(self.password),
            folder=self.folders[address],
            poll_seconds=1,
        )

    def smtp(self) -> Smtp:
        return Smtp(host=HOST, port=self.smtp_port, security="none")

    def log_in(self) -> IMAPClient:
        client = IMAPClient(HOST, self.imap_port, ssl=False, timeout=TIMEOUT_SECONDS)
        client.login(USER, self.password)
        return client


class _Delivery:
    """aiosmtpd's handler. It delivers to the known addresses, and relays nothing."""

    def __init__(self, servers: Servers, witness: Callable[[str, bytes], None]) -> None:
        self._servers = servers
        self._witness = witness

    async def handle_RCPT(  # noqa: N802
        self, _server: Any, _session: Any, envelope: Envelope, address: str, _options: Any
    ) -> str:
        local, _, domain = address.lower().partition("@")
        owner = f"{local.partition('+')[0]}@{domain}"
        if owner not in self._servers.folders:
            return "550 5.1.1 No such mailbox"
        envelope.rcpt_tos.append(owner)
        return "250 OK"

    async def handle_DATA(self, _server: Any, _session: Any, envelope: Envelope) -> str:  # noqa: N802
        data = envelope.original_content or b""
        with self._servers.log_in() as client:
            for address in envelope.rcpt_tos:
                self._witness(address, data)
                client.append(self._servers.folders[address], data)
        return "250 OK"


@contextmanager
def loopback_servers(
    folders: Mapping[str, str],
    witness: Callable[[str, bytes], None] = lambda *_: None,
    *,
    ports: tuple[int, int] = (0, 0),
    password: str = "",
) -> Iterator[Servers]:
    """Run both servers. `ports` are IMAP's and SMTP's, with 0 for any free port.

    `witness` is given each mail, with its recipient, just before it is delivered.
    """
    imap_port, smtp_port = _free_ports(ports)
    servers = Servers(folders, imap_port, smtp_port, password or secrets.token_hex(8))
    with ExitStack() as stack:
        pymap = stack.enter_context(_start_pymap(servers))
        stack.callback(pymap.kill)
        with _first_login(servers, pymap) as client:
            for folder in set(folders.values()) - {"INBOX"}:
                client.create_folder(folder)
        smtp = Controller(
            _Delivery(servers, witness),
            hostname=HOST,
            port=smtp_port,
            server_hostname="localhost",
            ready_timeout=_START_SECONDS,
        )
        smtp.start()
        stack.callback(smtp.stop)
        yield servers


def _free_ports(wanted: tuple[int, int]) -> list[int]:
    with ExitStack() as held:
        return [held.enter_context(_listening(port)).getsockname()[1] for port in wanted]


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise Failure(
            f"cannot listen on port {port}: {cause}", "free it, or name another"
        ) from error


def _start_pymap(servers: Servers) -> subprocess.Popen[bytes]:
    others = [f"--no-service={name}" for name in ("admin", "managesieve", "swim")]
    listener = ["--host", HOST, "--port", str(servers.imap_port), "--no-tls"]
    account = ["dict", "--demo-user", USER, "--demo-password", servers.password]
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PYMAP, *others, *listener, *account],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl-C is for the daemon, which may have mail to finish.
    )


def _first_login(servers: Servers, pymap: subprocess.Popen[bytes]) -> IMAPClient:
    deadline = time.monotonic() + _START_SECONDS
    while pymap.poll() is None and time.monotonic() < deadline:
        try:
            return servers.log_in()
        except ConnectionError:
            time.sleep(0.05)
    raise Failure(f"the IMAP server did not start: see whether programs may use {HOST}")
