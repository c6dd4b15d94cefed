"""Deleting mail from an IMAP mailbox, which otherwise fills up with both sides' secrets."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from imapclient import DELETED, IMAPClient
from imapclient.imapclient import TRASH

from pbem.mail.addresses import PROBE_SUBJECT

_AT_A_TIME = 500
_PROBE_LIFE = timedelta(hours=1)
"""`pbem doctor` may be waiting for its mail while the daemon runs."""


def clear_old(client: IMAPClient, criteria: list[str], keep_days: int) -> None:
    """Delete what matches in the selected folder, and is old enough."""
    now = datetime.now(UTC)
    limit = now - timedelta(days=keep_days)
    # A search knows only days, in the server's own time zone.
    found = client.search([*criteria, "BEFORE", (limit + timedelta(days=2)).date()])
    if not found:
        return
    probes = set(client.search([*criteria, "SUBJECT", PROBE_SUBJECT]))
    old = [
        uid
        for uid, facts in client.fetch(sorted(found)[:_AT_A_TIME], ["INTERNALDATE"]).items()
        if uid in found and b"INTERNALDATE" in facts
        if facts[b"INTERNALDATE"] <= min(limit, now - _PROBE_LIFE if uid in probes else now)
    ]
    if old:
        delete(client, old)


def delete(client: IMAPClient, uids: Sequence[int]) -> None:
    """For good, from the selected folder. Another may be selected afterwards."""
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
