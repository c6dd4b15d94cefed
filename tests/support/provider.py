"""An SMTP server on loopback that refuses, hangs up or dawdles as a test tells it to."""

import asyncio
import socket
from contextlib import contextmanager
from threading import Event

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from pbem.demo.correspondent import parse
from pbem.mail.transport.settings import Smtp
from pbem.mail.transport.smtp import SmtpSender

JUDGE = "judge@example.org"
HANG_UP, DAWDLE, TAKE_AND_HANG_UP = "hang up", "dawdle", "take and hang up"


class Provider:
    """`rule(step, recipient, data)` gives a reply, one of the three faults, or None to go on."""

    def __init__(self):
        self.rule = lambda step, recipient, data: None
        self.logins, self.tries, self.quits = 0, 0, 0
        self.given, self.taken = [], []
        """The (recipient, data) of each mail that came whole, and of each that was accepted."""
        self.hurry = Event()
        self.senders = []

    def answer(self, step, reply, to=None):
        """Give this reply at that step, to every mail or only to one recipient's."""
        self.rule = lambda at, recipient, _: (
            reply if at == step and to in (None, recipient) else None
        )

    def mend(self):
        self.answer(None, None)

    def sender(self, security="none", **timeouts):
        settings = Smtp(
            host="127.0.0.1", port=self.port, security=security, user="judge", password="hidden"
        )
        self.senders.append(SmtpSender(settings, JUDGE, **timeouts))
        return self.senders[-1]

    def recipients(self):
        return [recipient for recipient, _ in self.taken]

    def mails(self, to):
        return [parse(data) for recipient, data in self.taken if recipient == to]

    def log_in(self, *_):
        self.logins += 1
        return AuthResult(success=True)

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        self.tries += 1
        self.transport = server.transport
        envelope.mail_from = address
        return await self._reply(server, "MAIL", None, None)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return await self._reply(server, "RCPT", address, None)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        mail = (*envelope.rcpt_tos, envelope.original_content)
        self.given.append(mail)
        reply = await self._reply(server, "DATA", *mail)
        if reply.startswith("250"):
            self.taken.append(mail)
        return reply

    async def handle_QUIT(self, server, session, envelope):  # noqa: N802
        self.quits += 1
        return "221 Bye"

    async def _reply(self, server, *facts):
        reply = self.rule(*facts)
        if reply == HANG_UP:
            server.transport.close()
            return "451 Unheard"
        if reply == TAKE_AND_HANG_UP:
            asyncio.get_running_loop().call_soon(server.transport.close)
        while reply == DAWDLE and not self.hurry.is_set():
            await asyncio.sleep(0.01)
        return "250 OK" if reply in (None, DAWDLE, TAKE_AND_HANG_UP) else reply


@contextmanager
def running_provider():
    provider = Provider()
    with socket.create_server(("127.0.0.1", 0)) as free:
        provider.port = free.getsockname()[1]
    controller = Controller(
        provider,
        hostname="127.0.0.1",
        port=provider.port,
        server_hostname="localhost",
        ready_timeout=30,
        authenticator=provider.log_in,
        auth_require_tls=False,
    )
    controller.start()
    try:
        yield provider
    finally:
        provider.hurry.set()
        for sender in provider.senders:
            sender.close()
        controller.stop()
