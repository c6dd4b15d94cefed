"""Deleting mail from an IMAP mailbox, which otherwise fills up with both sides' secrets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice

from imapclient import DELETED, IMAPClient
from imapclient.imapclient import TRASH

from pbem.mail.addresses import is_probe
from pbem.mail.decoding import header
from pbem.mail.reading.parsing import parse_head
from pbem.mail.transport.interfaces import Keeper
from pbem.mail.transport.listing import AT_A_TIME, Folder, Listed

_PROBE_LIFE = timedelta(hours=1)
"""How long the mail of `pbem doctor` is spared, as it may be waiting while the daemon runs."""
_AUTOMATIC = re.compile(r"\s*auto-(generated|replied)\b", re.IGNORECASE)


@dataclass
class Deleter:
    """Deletes old mail. It reads headers itself, since servers differ in what a search matches."""

    keep_days: int
    _by_people: set[tuple[int, int]] = field(default_factory=set)
    """The validity and UID of each sent mail that was found to be a person's."""

    def delete_fetched(self, folder: Folder, keeper: Keeper) -> None:
        """Delete the old mail that is safe with the keeper."""
        if uids := self._candidates(folder):
            stamps = keeper.stamps(folder.name, folder.validity)
            old = self._old(folder, [uid for uid in uids if uid in stamps])
            safe = (mail for mail in old if stamps[mail.position.uid] == mail.position.stamp)
            _delete_all_but_probes(folder, list(islice(safe, AT_A_TIME)))

    def delete_sent(self, folder: Folder) -> None:
        """Delete the old mail that says that a program wrote it."""
        uids = [u for u in self._candidates(folder) if (folder.validity, u) not in self._by_people]
        old = self._old(folder, uids)
        automatic: list[Listed] = []
        while not automatic and (mails := list(islice(old, AT_A_TIME))):
            for mail, value in _headers(folder, mails, "Auto-Submitted"):
                if _AUTOMATIC.match(value):
                    automatic.append(mail)
                else:
                    self._by_people.add((folder.validity, mail.position.uid))
        _delete_all_but_probes(folder, automatic)

    def _candidates(self, folder: Folder) -> list[int]:
        # A search knows only days, in the server's own time zone.
        return folder.search("BEFORE", (self._limit() + timedelta(days=2)).date())

    def _old(self, folder: Folder, uids: Sequence[int]) -> Iterator[Listed]:
        limit = self._limit()
        return (mail for mail in folder.describe(uids) if mail.date and mail.date <= limit)

    def _limit(self) -> datetime:
        return datetime.now(UTC) - timedelta(days=self.keep_days)


def _delete_all_but_probes(folder: Folder, mails: list[Listed]) -> None:
    young = [mail for mail in mails if mail.time > datetime.now(UTC) - _PROBE_LIFE]
    probes = {mail for mail, subject in _headers(folder, young, "Subject") if is_probe(subject)}
    if uids := [mail.position.uid for mail in mails if mail not in probes]:
        delete(folder.client, uids)


def _headers(folder: Folder, mails: list[Listed], name: str) -> Iterator[tuple[Listed, str]]:
    """Each mail with its header of that name, unless the server sends nothing of it."""
    by_uid = {mail.position.uid: mail for mail in mails}
    fetched = folder.client.fetch(list(by_uid), [f"BODY.PEEK[HEADER.FIELDS ({name})]"])
    for uid, parts in fetched.items():
        for key, raw in parts.items():
            if key.startswith(b"BODY[") and raw is not None:
                yield by_uid[uid], header(parse_head(raw), name)


def delete(client: IMAPClient, uids: Sequence[int]) -> None:
    """Delete mails for good from the selected folder. It may leave another folder selected."""
    # Gmail only archives a mail that is expunged anywhere but in its bin.
    if client.has_capability("X-GM-EXT-1") and (trash := client.find_special_folder(TRASH)):
        first = client.folder_status(trash, ["UIDNEXT"])[b"UIDNEXT"]
        client.move(uids, trash)
        client.select_folder(trash)
        uids = [uid for uid in client.search(["UID", f"{first}:*"]) if uid >= first]
    if not uids:
        return
    client.add_flags(uids, [DELETED], silent=True)
    if client.has_capability("UIDPLUS"):
        client.uid_expunge(uids)
    else:
        client.expunge()
