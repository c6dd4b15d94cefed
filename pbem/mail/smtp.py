"""Sending by SMTP: one connection and one recipient for each mail."""

import asyncio
import re
from collections.abc import Awaitable, Callable

import aiosmtplib

from pbem.mail.addresses import domain_of
from pbem.mail.login import Login
from pbem.mail.oauth import Tokens
from pbem.mail.settings import Smtp
from pbem.mail.transport import TIMEOUT_SECONDS, Blocked, Deferred, Undeliverable

_Errand = Callable[[aiosmtplib.SMTP], Awaitable[object]]

_FIRST_LASTING = 500
_TOO_BIG = 552
_LOGIN_REQUIRED = 530
_NO_SUCH_MAILBOX = (550, 551, 553)
_STATUS = re.compile(r"\b5\.\d+\.\d+\b")
_FINAL_STATUS = re.compile(r"5\.1\.(?:[0-36]|10)|5\.2\.[13]|5\.3\.4")
"""The statuses that blame the recipient's address or the mail's size (RFC 3463)."""
_RELAYING = re.compile(r"relay(?:ing)? (?:access )?(?:not|denied)|to relay|authenticat", re.I)
"""Exim refuses a sender who has not logged in with the code for an unknown recipient."""


class SmtpSender:
    def __init__(self, settings: Smtp, address: str, tokens: Tokens | None = None) -> None:
        self._settings = settings
        self._address = address
        self._login = Login("smtp", settings, tokens)
        self._context = None if settings.security == "none" else settings.tls_context()

    def send(self, recipient: str, data: bytes) -> None:
        self._run(lambda client: client.sendmail(self._address, [recipient], data))

    def try_login(self) -> None:
        """Raises MailTrouble."""
        self._run(lambda client: client.noop())

    def _run(self, errand: _Errand) -> None:
        # The library's own errors are left out of the chain, as they may hold a secret.
        try:
            asyncio.run(self._connected(errand, self._login.secret()))
        except aiosmtplib.SMTPAuthenticationError as error:
            raise self._login.refused(f"{error.code} {error.message}") from None
        except aiosmtplib.SMTPRecipientsRefused as error:
            raise self._refusal(error.recipients[0]) from None
        except (aiosmtplib.SMTPSenderRefused, aiosmtplib.SMTPDataError) as error:
            raise self._refusal(error) from None
        except (aiosmtplib.SMTPException, OSError, UnicodeError) as error:
            raise self._login.failed(error) from None

    async def _connected(self, errand: _Errand, secret: str) -> None:
        async def token() -> str:
            return secret

        settings, by_token = self._settings, self._login.tokens is not None
        async with aiosmtplib.SMTP(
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
            timeout=TIMEOUT_SECONDS,
        ) as client:
            await errand(client)

    def _refusal(self, reply: aiosmtplib.SMTPResponseException) -> Exception:
        """Final only if it is about this mail or address. A policy or a daily cap may pass."""
        words = self._login.safe(f"{reply.code} {reply.message}")
        if reply.code == _LOGIN_REQUIRED:
            return self._login.refused(words)
        if reply.code < _FIRST_LASTING:
            return Deferred(words)
        of_recipient = isinstance(reply, aiosmtplib.SMTPRecipientRefused)
        if status := _STATUS.search(reply.message):
            final = _FINAL_STATUS.fullmatch(status[0]) is not None
            final = final and (of_recipient or reply.code == _TOO_BIG)
        else:
            final = reply.code in _NO_SUCH_MAILBOX if of_recipient else reply.code == _TOO_BIG
        return Undeliverable(words) if final and not _RELAYING.search(words) else Blocked(words)
