"""Sends by SMTP, to one recipient at a time. Mails that follow each other share a login."""

import asyncio
from collections.abc import Coroutine
from contextlib import closing, suppress
from threading import Lock, Timer

import aiosmtplib

from pbem.mail.addresses import domain_of
from pbem.mail.transport.interfaces import TIMEOUT_SECONDS, Deferred, Unconfirmed
from pbem.mail.transport.login import Login
from pbem.mail.transport.oauth import Tokens
from pbem.mail.transport.refusals import Step, is_about_the_connection, refusal
from pbem.mail.transport.settings import Smtp

DATA_TIMEOUT_SECONDS = 600
"""What RFC 5321 (4.5.3.2.6) allows a server for its answer to a whole mail."""
_IDLE_SECONDS = 30
"""How long a connection is kept for the next mail."""
_COURTESY_SECONDS = 2
"""How long we wait for the answer to RSET or QUIT."""
_CLOSING, _LOGIN_REQUIRED = 421, 530
_FAULTS = (aiosmtplib.SMTPException, OSError, UnicodeError)


class _Connection:
    """One connection to the server, for one thread at a time."""

    def __init__(self, client: aiosmtplib.SMTP) -> None:
        self.client = client
        self.step: Step = "MAIL"
        """How far the latest mail got."""
        self._loop = asyncio.new_event_loop()

    def run(self, coroutine: Coroutine[object, object, object]) -> None:
        self._loop.run_until_complete(coroutine)

    async def open(self) -> None:
        await self.client.connect()
        if self.client.is_ehlo_or_helo_needed:
            with suppress(aiosmtplib.SMTPHeloError):  # The library then says HELO.
                await self.client.ehlo()

    async def send(self, sender: str, recipient: str, data: bytes, data_timeout: float) -> None:
        client, self.step = self.client, "MAIL"
        size = [f"SIZE={len(data)}"] if client.supports_extension("size") else []
        try:
            await client.mail(sender, options=size)
            self.step = "RCPT"
            await client.rcpt(recipient)
            self.step = "DATA"
            await client.data(data, timeout=data_timeout)
        except _FAULTS as error:
            if getattr(error, "code", None) == _CLOSING:
                client.close()
            try:
                await client.rset(timeout=_COURTESY_SECONDS)
            except _FAULTS:
                client.close()
            raise

    def close(self) -> None:
        with closing(self._loop):
            self.run(self._quit())

    async def _quit(self) -> None:
        transport = self.client.transport
        with suppress(*_FAULTS):
            await self.client.quit(timeout=_COURTESY_SECONDS)
        if isinstance(transport, asyncio.WriteTransport):
            transport.abort()  # The loop ends before TLS could take its leave.
        await asyncio.sleep(0)


class SmtpSender:
    """Sends mail by SMTP. Threads may share it: each busy one gets a connection of its own."""

    def __init__(
        self,
        settings: Smtp,
        address: str,
        tokens: Tokens | None = None,
        *,
        timeout: float = TIMEOUT_SECONDS,
        data_timeout: float = DATA_TIMEOUT_SECONDS,
        idle_seconds: float = _IDLE_SECONDS,
    ) -> None:
        self._settings = settings
        self._address = address
        self._login = Login("smtp", settings, tokens)
        self._context = None if settings.security == "none" else settings.tls_context()
        self._timeout, self._data_timeout, self._idle_seconds = timeout, data_timeout, idle_seconds
        self._idle: tuple[_Connection, Timer] | None = None
        self._lock = Lock()

    def send(self, recipient: str, data: bytes) -> None:
        if used := self._swap_idle(None):
            with suppress(_Spent):
                return self._send(used, recipient, data, reused=True)
        return self._send(self._connect(), recipient, data, reused=False)

    def try_login(self) -> None:
        """Log in and out again. Raises MailTrouble."""
        self._connect().close()

    def close(self) -> None:
        """Log out, if a connection is waiting for the next mail."""
        if connection := self._swap_idle(None):
            connection.close()

    def _connect(self) -> _Connection:
        secret = self._login.secret()

        async def token() -> str:
            return secret

        settings, by_token = self._settings, self._login.tokens is not None
        client = aiosmtplib.SMTP(
            hostname=settings.host,
            port=settings.port,
            local_hostname=domain_of(self._address),
            username=settings.user if secret else None,
            password=secret if secret and not by_token else None,
            oauth_token_generator=token if by_token else None,
            use_tls=settings.security == "tls",
            # Left unset, the library logs in unencrypted where STARTTLS is not offered.
            start_tls=settings.security == "starttls",
            tls_context=self._context,
            timeout=self._timeout,
        )
        connection = _Connection(client)
        try:
            connection.run(connection.open())
        except _FAULTS as error:
            connection.close()
            # The library's own errors are left out of the chain, as they may hold a secret.
            if isinstance(error, aiosmtplib.SMTPAuthenticationError):
                raise self._login.refused(f"{error.code} {error.message}") from None
            raise self._login.failed(error) from None
        return connection

    def _send(self, connection: _Connection, recipient: str, data: bytes, *, reused: bool) -> None:
        try:
            connection.run(connection.send(self._address, recipient, data, self._data_timeout))
        except _FAULTS as error:
            failure = self._failure(error, connection.step, recipient)
            if reused and _is_spent(connection, failure):
                connection.client.close()
                raise _Spent from None
            raise failure from None
        finally:
            spare = self._swap_idle(connection) if connection.client.is_connected else connection
            if spare:
                spare.close()

    def _failure(self, error: Exception, step: Step, recipient: str) -> Exception:
        if isinstance(error, aiosmtplib.SMTPResponseException) and error.code > 0:
            words = self._login.safe(f"{error.code} {error.message}")
            if error.code == _LOGIN_REQUIRED:
                return self._login.refused(words)
            return refusal(step, error.code, words, self._address, recipient)
        if step == "MAIL":
            return self._login.failed(error)
        did = "fell silent" if isinstance(error, TimeoutError) else "hung up"
        if step == "RCPT":
            return Deferred(f"the server {did} when it was given the address")
        return Unconfirmed(f"the server {did} when it was given the mail, which may have arrived")

    def _swap_idle(self, connection: _Connection | None) -> _Connection | None:
        """Keep this connection for the next mail, and return the one that was kept."""
        with self._lock:
            kept, self._idle = self._idle, None
            if connection:
                timer = Timer(self._idle_seconds, self.close)
                timer.daemon = True
                timer.start()
                self._idle = (connection, timer)
        if kept is None:
            return None
        kept[1].cancel()
        return kept[0]


class _Spent(Exception):
    """A used connection did not take the mail, and a new one may."""


def _is_spent(connection: _Connection, failure: Exception) -> bool:
    if isinstance(failure, Unconfirmed):
        return False
    closed = not connection.client.is_connected
    return closed or connection.step == "MAIL" or is_about_the_connection(str(failure))
