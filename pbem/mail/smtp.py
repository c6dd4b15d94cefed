"""Sending by SMTP: one connection and one recipient for each mail."""

import asyncio
import re

import aiosmtplib

from pbem.config import Smtp
from pbem.mail.addresses import domain_of
from pbem.mail.transport import TIMEOUT_SECONDS, Deferred, Undeliverable
from pbem.mail.trouble import connection_trouble, login_trouble

_TOO_BIG = 552
_LOGIN_REQUIRED = 530
_NO_SUCH_MAILBOX = (550, 551, 553)
_STATUS = re.compile(r"\b5\.\d+\.\d+\b")
_FINAL_STATUS = re.compile(r"5\.1\.(?:[0-36]|10)|5\.2\.[13]|5\.3\.4")
"""The statuses that blame the recipient's address or the mail's size (RFC 3463)."""


class SmtpSender:
    def __init__(self, settings: Smtp, address: str) -> None:
        self._settings = settings
        self._address = address
        self._context = None if settings.security == "none" else settings.tls_context()

    def send(self, recipient: str, data: bytes) -> None:
        try:
            asyncio.run(self._send(recipient, data))
        except aiosmtplib.SMTPAuthenticationError as error:
            raise login_trouble("smtp", self._settings) from error
        except aiosmtplib.SMTPRecipientsRefused as error:
            raise self._refusal(error.recipients[0]) from error
        except (aiosmtplib.SMTPSenderRefused, aiosmtplib.SMTPDataError) as error:
            raise self._refusal(error) from error
        except (aiosmtplib.SMTPException, OSError) as error:
            raise connection_trouble("smtp", self._settings, error) from error

    async def _send(self, recipient: str, data: bytes) -> None:
        settings = self._settings
        password = settings.password.get_secret_value()
        await aiosmtplib.send(
            data,
            sender=self._address,
            recipients=[recipient],
            hostname=settings.host,
            port=settings.port,
            local_hostname=domain_of(self._address),
            username=settings.user if password else None,
            password=password or None,
            use_tls=settings.security == "tls",
            # Left unset, the library logs in unencrypted where STARTTLS is not offered.
            start_tls=settings.security == "starttls",
            tls_context=self._context,
            timeout=TIMEOUT_SECONDS,
        )

    def _refusal(self, reply: aiosmtplib.SMTPResponseException) -> Exception:
        """Final only if it is about this mail or address. A policy or a daily cap may pass."""
        if reply.code == _LOGIN_REQUIRED:
            return login_trouble("smtp", self._settings)
        words = " ".join(f"{reply.code} {reply.message}".split())
        of_recipient = isinstance(reply, aiosmtplib.SMTPRecipientRefused)
        if status := _STATUS.search(reply.message):
            final = _FINAL_STATUS.fullmatch(status[0]) is not None
            final = final and (of_recipient or reply.code == _TOO_BIG)
        else:
            final = reply.code in _NO_SUCH_MAILBOX if of_recipient else reply.code == _TOO_BIG
        return Undeliverable(words) if final and reply.code >= 500 else Deferred(words)
