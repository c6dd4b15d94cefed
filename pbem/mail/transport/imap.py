"""Fetching from an IMAP mailbox. One thread at a time may use a connection."""

import heapq
import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from select import select
from threading import Event

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError
from imapclient.imapclient import JUNK, SENT

from pbem.mail.transport import memo_folder
from pbem.mail.transport.deleting import Deleter, delete
from pbem.mail.transport.downloading import Withheld, obtain
from pbem.mail.transport.interfaces import (
    TIMEOUT_SECONDS,
    WITHHELD,
    Keeper,
    LiveKeeper,
    Loss,
    MailTrouble,
    Position,
    StoredMemos,
)
from pbem.mail.transport.listing import Folder, Listed, deleted_before
from pbem.mail.transport.login import Login
from pbem.mail.transport.oauth import Tokens
from pbem.mail.transport.settings import Imap

log = logging.getLogger(__name__)

_IDLE_SLICE_SECONDS = 0.5
_FAULTS = (IMAPClientError, OSError, UnicodeError)


class _JunkTrouble(Exception):
    """The junk folder cannot be read. The text is what the server said, made safe."""


class ImapMailbox:
    """A mailbox on an IMAP server. It connects when first used, and again after any fault."""

    def __init__(self, settings: Imap, tokens: Tokens | None = None) -> None:
        self._settings = settings
        self._login = Login("imap", settings, tokens)
        self._client: IMAPClient | None = None
        self._junk: list[str] = []
        """The junk folder, if there is one."""
        self._sent: str | None = None
        self._searched: Folder | None = None
        """How the main folder stood when it was last searched."""
        self._deleter = None if settings.keep_days is None else Deleter(settings.keep_days)

    def fetch(self, keeper: LiveKeeper) -> None:
        folders = self._read(keeper, mark=True)
        if self._deleter and not keeper.doubts_date():
            self._delete_old(self._deleter, keeper, folders)

    def peek(self, keeper: Keeper) -> None:
        """Hand over each new mail, and change nothing in the mailbox."""
        self._read(keeper, mark=False)

    def recover(self, keeper: Keeper) -> Loss | None:
        with self._connection() as client:
            folder = Folder.select(client, self._settings.folder)
            loss = _loss(folder, sorted(keeper.stamps(folder.name, folder.validity)))
        self.peek(keeper)
        return loss

    def ends(self) -> list[Position]:
        """The newest mail of each folder that can be read."""
        found = []
        with self._connection() as client:
            for name in (self._settings.folder, *self._junk):
                with suppress(_JunkTrouble), self._working_in(name):
                    folder = Folder.select(client, name)
                    found += [mail.position for mail in folder.describe(folder.uids_from(1)[-1:])]
        return found

    def delete(self, at: Position) -> None:
        with self._connection() as client:
            if Folder.select(client, at.folder).validity == at.validity:
                delete(client, [at.uid])

    def add_memo(self, address: str, text: str) -> None:
        with self._connection() as client:
            memo_folder.add_memo(client, address, text)

    def read_memos(self, newest: int | None = None) -> StoredMemos:
        with self._connection() as client:
            return memo_folder.read_memos(client, newest)

    def twin(self) -> "ImapMailbox":
        return ImapMailbox(self._settings, self._login.tokens)

    def wait(self, stop: Event) -> None:
        with self._connection() as client:
            if not client.has_capability("IDLE"):
                stop.wait(self._settings.poll_seconds)
            # Mail that came since the search is announced to other commands, and never to IDLE.
            elif (folder := Folder.select(client, self._settings.folder)) == self._searched:
                self._idle(folder, stop)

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
        except _FAULTS as error:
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
        self._junk = [junk] if junk and junk != settings.folder else []
        self._sent = client.find_special_folder(SENT)
        return client

    @contextmanager
    def _working_in(self, folder: str) -> Iterator[None]:
        """Turns any fault in the junk folder into _JunkTrouble."""
        try:
            yield
        except _FAULTS as error:
            if folder == self._settings.folder:
                raise
            self._close_if_broken(error)
            raise _JunkTrouble(self._login.safe(error) or type(error).__name__) from None

    def _close_if_broken(self, error: Exception) -> None:
        if isinstance(error, IMAPClientAbortError) or not isinstance(error, IMAPClientError):
            self.close()

    def _read(self, keeper: Keeper, *, mark: bool) -> list[str]:
        """Hand over the new mail, and return the folders that could be read."""
        main = [self._settings.folder]
        try:
            with self._connection() as client:
                self._hand_over(client, main + self._junk, keeper, mark=mark)
        except _JunkTrouble as trouble:
            (junk,) = self._junk
            with self._connection() as client:
                self._hand_over(client, main, keeper, mark=mark)
            keeper.unreadable(junk, str(trouble))
            return main
        return main + self._junk

    def _hand_over(
        self, client: IMAPClient, names: list[str], keeper: Keeper, *, mark: bool
    ) -> None:
        """Give the keeper the new mail of these folders, in the order of its arrival."""
        queues = [self._waiting(client, name, keeper) for name in names]
        folder = None
        for mail, withheld_before in heapq.merge(*queues, key=lambda each: each[0].time):
            at = mail.position
            with self._working_in(at.folder):
                if folder is None or folder.name != at.folder:
                    folder = Folder.select(client, at.folder)
                if folder.validity != at.validity:
                    raise IMAPClientError(f"{at.folder} was renumbered while it was read")
                try:
                    arrival = obtain(folder, mail, withheld_before=withheld_before)
                except Withheld as error:
                    if not withheld_before:
                        why = self._login.safe(error)
                        log.error("the server withholds a mail in %s: %s", at.folder, why)
                        keeper.withheld(replace(at, stamp=WITHHELD), mail.time)
                    continue
                if arrival:
                    keeper.keep(arrival)
                    if mark:
                        client.add_flags([at.uid], [SEEN], silent=True)

    def _waiting(self, client: IMAPClient, name: str, keeper: Keeper) -> list[tuple[Listed, bool]]:
        """Each mail to fetch, and whether the server has withheld it before."""
        with self._working_in(name):
            folder = Folder.select(client, name)
            if name == self._settings.folder:
                self._searched = folder
            stamps = keeper.stamps(name, folder.validity)
            if folder.next_uid and folder.next_uid <= max(stamps, default=0):
                keeper.went_back(name, folder.next_uid)
            mails = folder.unfetched(stamps)
        return [(mail, stamps.get(mail.position.uid) == WITHHELD) for mail in mails]

    def _delete_old(self, deleter: Deleter, keeper: Keeper, read: list[str]) -> None:
        """Delete old mail.

        A folder that cannot be cleared stops nothing, as it has been fetched.
        """
        is_read = self._sent in (self._settings.folder, *self._junk)
        for name in read + ([self._sent] if self._sent and not is_read else []):
            with self._connection() as client:
                try:
                    folder = Folder.select(client, name)
                    if name in read:
                        deleter.delete_fetched(folder, keeper)
                    else:
                        deleter.delete_sent(folder)
                except _FAULTS as error:
                    self._close_if_broken(error)
                    log.warning("cannot clear %s: %s", name, self._login.safe(error))

    def _idle(self, folder: Folder, stop: Event) -> None:
        """Wait in IDLE until the server says anything. Ending IDLE then reads it, or raises.

        The library's `idle` fails if the server says anything before it agrees, as RFC 2177 lets
        it. Its `idle_check` fails on a line that arrives in pieces, and returns at once and for
        ever on a closed connection.
        """
        client, stirred = folder.client, False
        wire = client._imap
        tag = client._idle_tag = wire._command("IDLE")
        while (line := wire._get_response()) is not None:
            if wire.tagged_commands[tag]:  # It offers IDLE, and refuses it.
                del wire.tagged_commands[tag]
                stop.wait(self._settings.poll_seconds)
                return
            if news := re.match(rb"\* (\d+) (EXISTS|EXPUNGE)", line.upper()):
                stirred |= news[2] == b"EXPUNGE" or int(news[1]) != folder.count
        deadline = time.monotonic() + self._settings.poll_seconds
        while not stirred and not stop.is_set() and time.monotonic() < deadline:
            stirred = bool(select([client.socket()], [], [], _IDLE_SLICE_SECONDS)[0])
        client.idle_done()


def _loss(folder: Folder, fetched: list[int]) -> Loss | None:
    """What has been deleted of the mail that came after the last of `fetched`."""
    if not fetched:
        return None
    uids = folder.uids_from(fetched[-1])
    if not uids and folder.next_uid is None:
        return Loss()  # Someone deletes mail here, and nothing shows how much has come.
    new = [uid for uid in uids if uid != fetched[-1]]
    counts = deleted_before(fetched, new, folder.next_uid, last_is_gone=new == uids)
    if not any(counts):
        return None
    last_gap = max(index for index, count in enumerate(counts) if count)
    after = next(folder.describe(new[last_gap : last_gap + 1]), None)
    return Loss(sum(counts), after.time if after else None)
