"""Fetching from an IMAP mailbox. One thread at a time may use a connection."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from select import select
from threading import Event

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError
from imapclient.imapclient import JUNK

from pbem.config import Imap
from pbem.mail.transport import TIMEOUT_SECONDS, Arrival, Keeper, Position
from pbem.mail.trouble import connection_trouble, login_trouble

LARGEST_MAIL = 50_000_000
_IDLE_SLICE_SECONDS = 0.5


class ImapMailbox:
    """Connects when first used, and again after any fault."""

    def __init__(self, settings: Imap) -> None:
        self._settings = settings
        self._client: IMAPClient | None = None
        self._folders: list[str] = []
        self._known = 0
        """How many mails the main folder held when it was last searched."""

    def fetch(self, keeper: Keeper) -> None:
        with self._connection() as client:
            for folder in self._folders:
                self._fetch_folder(client, folder, keeper)

    def wait(self, stop: Event) -> None:
        with self._connection() as client:
            if not client.has_capability("IDLE"):
                stop.wait(self._settings.poll_seconds)
            # Mail that came since the search is announced to other commands, and never to IDLE.
            elif client.select_folder(self._settings.folder)[b"EXISTS"] == self._known:
                client.idle()
                self._idle(client, stop)
                client.idle_done()

    def close(self) -> None:
        if self._client:
            with suppress(IMAPClientError, OSError):
                self._client.shutdown()
        self._client = None

    @contextmanager
    def _connection(self) -> Iterator[IMAPClient]:
        try:
            yield self._client or self._connect()
        except LoginError as error:
            self.close()
            raise login_trouble("imap", self._settings) from error
        except (IMAPClientError, OSError, UnicodeError) as error:
            self.close()
            raise connection_trouble("imap", self._settings, error) from error

    def _connect(self) -> IMAPClient:
        settings = self._settings
        context = None if settings.security == "none" else settings.tls_context()
        self._client = client = IMAPClient(
            settings.host,
            settings.port,
            ssl=settings.security == "tls",
            ssl_context=context,
            timeout=TIMEOUT_SECONDS,
        )
        client.normalise_times = False
        if settings.security == "starttls":
            client.starttls(context)
        password = settings.password.get_secret_value()
        log_in = client.login if (settings.user + password).isascii() else client.plain_login
        log_in(settings.user, password)
        junk = client.find_special_folder(JUNK)
        self._folders = [junk] if junk and junk != settings.folder else []
        self._folders.append(settings.folder)
        return client

    def _fetch_folder(self, client: IMAPClient, folder: str, keeper: Keeper) -> None:
        status = client.select_folder(folder)
        validity, self._known = status[b"UIDVALIDITY"], status[b"EXISTS"]
        last = keeper.last_uid(folder, validity)
        # `n:*` includes the newest mail even if its UID is below n.
        for uid in sorted(uid for uid in client.search(["UID", f"{last + 1}:*"]) if uid > last):
            if arrival := _download(client, Position(folder, validity, uid)):
                keeper.keep(arrival)
                client.add_flags([uid], [SEEN], silent=True)

    def _idle(self, client: IMAPClient, stop: Event) -> None:
        """Until the server stirs, for whatever reason; ending IDLE then reads it, or raises.

        The library's `idle_check` fails on a line that arrives in pieces, and returns at once
        and for ever on a closed connection.
        """
        deadline = time.monotonic() + self._settings.poll_seconds
        while not stop.is_set() and time.monotonic() < deadline:
            if select([client.socket()], [], [], _IDLE_SLICE_SECONDS)[0]:
                return


def _download(client: IMAPClient, position: Position) -> Arrival | None:
    """None if someone has deleted the mail meanwhile."""
    uid = position.uid
    facts = client.fetch([uid], ["RFC822.SIZE", "INTERNALDATE"]).get(uid, {})
    if b"RFC822.SIZE" not in facts:
        return None
    oversized = facts[b"RFC822.SIZE"] > LARGEST_MAIL
    section = "HEADER" if oversized else ""
    fetched = client.fetch([uid], [f"BODY.PEEK[{section}]"]).get(uid, {})
    raw = fetched.get(f"BODY[{section}]".encode())
    if raw is None:
        return None
    # The server's time is rounded down, which could put a reply before the mail that it answers.
    now = datetime.now(UTC)
    latest = (facts.get(b"INTERNALDATE") or now) + timedelta(seconds=1)
    return Arrival(raw, min(now, latest.astimezone(UTC)), position, oversized)
