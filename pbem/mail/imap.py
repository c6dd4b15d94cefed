"""Fetching from an IMAP mailbox. One thread at a time may use a connection."""

import heapq
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from select import select
from threading import Event
from typing import Any

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError
from imapclient.imapclient import JUNK, SENT

from pbem.mail.clearing import clear_old, delete
from pbem.mail.limits import LARGEST_HEADERS, LARGEST_MAIL
from pbem.mail.login import Login
from pbem.mail.oauth import Tokens
from pbem.mail.settings import Imap
from pbem.mail.transport import TIMEOUT_SECONDS, Arrival, Keeper, MailTrouble, Position

log = logging.getLogger(__name__)

_IDLE_SLICE_SECONDS = 0.5
_AT_A_TIME = 500
_PATIENCE = timedelta(minutes=10)
"""With a mail that the server will not hand over. Later mail waits behind it meanwhile."""
_PROBES = 5


@dataclass(frozen=True)
class _Waiting:
    position: Position
    time: datetime
    size: int


class ImapMailbox:
    """Connects when first used, and again after any fault."""

    def __init__(self, settings: Imap, tokens: Tokens | None = None) -> None:
        self._settings = settings
        self._login = Login("imap", settings, tokens)
        self._client: IMAPClient | None = None
        self._folders: list[str] = []
        self._sent: str | None = None
        self._known: tuple[int, ...] = ()
        """How the main folder stood when it was last searched."""

    def fetch(self, keeper: Keeper) -> None:
        with self._connection() as client:
            for at in self._hand_over(client, keeper):
                client.add_flags([at.uid], [SEEN], silent=True)
            if self._settings.keep_days is not None:
                self._clear(client, keeper, self._settings.keep_days)

    def recover(self, keeper: Keeper) -> int:
        folder = self._settings.folder
        with self._connection() as client:
            status = client.select_folder(folder)
            last, end = keeper.last_uid(folder, status[b"UIDVALIDITY"]), status.get(b"UIDNEXT", 0)
            handed = list(self._hand_over(client, keeper))
        found = sum(at.folder == folder and at.uid < end for at in handed)
        return max(0, int(end) - 1 - last - found) if last else 0

    def ends(self) -> list[Position]:
        """Where each folder that is read now ends."""
        with self._connection() as client:
            return [
                Position(
                    folder,
                    client.select_folder(folder)[b"UIDVALIDITY"],
                    max(client.search("ALL"), default=0),
                )
                for folder in self._folders
            ]

    def delete(self, at: Position) -> None:
        with self._connection() as client:
            if client.select_folder(at.folder)[b"UIDVALIDITY"] == at.validity:
                delete(client, [at.uid])

    def wait(self, stop: Event) -> None:
        with self._connection() as client:
            if not client.has_capability("IDLE"):
                stop.wait(self._settings.poll_seconds)
            # Mail that came since the search is announced to other commands, and never to IDLE.
            elif _standing(client.select_folder(self._settings.folder)) == self._known:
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
        except MailTrouble:
            self.close()
            raise
        except (IMAPClientError, OSError, UnicodeError) as error:
            self.close()
            raise self._login.failed(error) from None  # The cause may hold a secret.

    def _connect(self) -> IMAPClient:
        settings, secret = self._settings, self._login.secret()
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
        by_password = client.login if (settings.user + secret).isascii() else client.plain_login
        try:
            (client.oauth2_login if self._login.tokens else by_password)(settings.user, secret)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            raise self._login.refused(error) from None
        junk = client.find_special_folder(JUNK)
        self._folders = [junk] if junk and junk != settings.folder else []
        self._folders.append(settings.folder)
        self._sent = client.find_special_folder(SENT)
        return client

    def _hand_over(self, client: IMAPClient, keeper: Keeper) -> Iterator[Position]:
        """In the order of arrival, whichever folder a mail went to."""
        queues = [self._waiting(client, folder, keeper) for folder in self._folders]
        selected = None
        for mail in heapq.merge(*queues, key=lambda mail: mail.time):
            at = mail.position
            if selected != at.folder:
                if client.select_folder(at.folder)[b"UIDVALIDITY"] != at.validity:
                    return
                selected = at.folder
            if arrival := self._obtain(client, mail):
                keeper.keep(arrival)
                if not arrival.withheld:
                    yield at

    def _obtain(self, client: IMAPClient, mail: _Waiting) -> Arrival | None:
        """A mail is given up only if the server goes on refusing it, and hands over another."""
        at = mail.position
        try:
            return _download(client, mail)
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            if datetime.now(UTC) - mail.time < _PATIENCE or not _gives_another(client, at.uid):
                raise
        try:
            return _download(client, mail)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            log.error("the server withholds a mail in %s: %s", at.folder, self._login.safe(error))
            return Arrival(repr(at).encode(), mail.time, at, withheld=True)

    def _waiting(self, client: IMAPClient, folder: str, keeper: Keeper) -> list[_Waiting]:
        status = client.select_folder(folder)
        validity, self._known = status[b"UIDVALIDITY"], _standing(status)
        last = keeper.last_uid(folder, validity)
        # `n:*` includes the newest mail even if its UID is below n.
        uids = sorted(uid for uid in client.search(["UID", f"{last + 1}:*"]) if uid > last)
        facts: dict[int, dict[bytes, Any]] = {}
        for start in range(0, len(uids), _AT_A_TIME):
            facts |= client.fetch(uids[start : start + _AT_A_TIME], ["RFC822.SIZE", "INTERNALDATE"])
        return [
            _Waiting(Position(folder, validity, uid), _arrival_time(facts[uid]), size)
            for uid in uids
            if (size := facts.get(uid, {}).get(b"RFC822.SIZE")) is not None
        ]

    def _clear(self, client: IMAPClient, keeper: Keeper, keep_days: int) -> None:
        """Only mail that is safe with the keeper, and sent mail that no person wrote."""
        try:
            for folder in self._folders:
                if last := keeper.last_uid(folder, client.select_folder(folder)[b"UIDVALIDITY"]):
                    clear_old(client, ["UID", f"1:{last}"], keep_days)
            if self._sent and self._sent not in self._folders:
                client.select_folder(self._sent)
                clear_old(client, ["HEADER", "Auto-Submitted", "auto-"], keep_days)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            log.warning("cannot clear the mailbox: %s", self._login.safe(error))

    def _idle(self, client: IMAPClient, stop: Event) -> None:
        """Until the server stirs, for whatever reason; ending IDLE then reads it, or raises.

        The library's `idle_check` fails on a line that arrives in pieces, and returns at once
        and for ever on a closed connection.
        """
        deadline = time.monotonic() + self._settings.poll_seconds
        while not stop.is_set() and time.monotonic() < deadline:
            if select([client.socket()], [], [], _IDLE_SLICE_SECONDS)[0]:
                return


def _standing(status: dict[bytes, int]) -> tuple[int, ...]:
    """More than the count, which stays the same if someone deletes a mail as another comes."""
    return tuple(status.get(key, 0) for key in (b"UIDVALIDITY", b"UIDNEXT", b"EXISTS"))


def _arrival_time(facts: dict[bytes, datetime]) -> datetime:
    # The server's time is rounded down, which could put a reply before the mail that it answers.
    latest = (facts.get(b"INTERNALDATE") or datetime.now(UTC)) + timedelta(seconds=1)
    return latest.astimezone(UTC)


def _gives_another(client: IMAPClient, refused: int) -> bool:
    """Whether any of the folder's latest mails can be fetched."""
    others = sorted(set(client.search("ALL")) - {refused})
    for uid in others[-_PROBES:]:
        with suppress(IMAPClientError):
            if client.fetch([uid], [f"BODY.PEEK[]<0.{LARGEST_HEADERS}>"]):
                return True
    return False


def _download(client: IMAPClient, mail: _Waiting) -> Arrival | None:
    """None if someone has deleted the mail meanwhile."""
    uid, oversized = mail.position.uid, mail.size > LARGEST_MAIL
    asked = f"BODY.PEEK[HEADER]<0.{LARGEST_HEADERS}>" if oversized else "BODY.PEEK[]"
    fetched = client.fetch([uid], ["FLAGS", asked]).get(uid, {})
    raw = next((value for key, value in fetched.items() if key.startswith(b"BODY[")), None)
    if raw is None:
        return None
    seen = SEEN in fetched.get(b"FLAGS", ())
    return Arrival(raw, min(datetime.now(UTC), mail.time), mail.position, oversized, seen)
