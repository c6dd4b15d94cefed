"""Getting one mail's bytes from an IMAP server, which may refuse them or send none."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from imapclient import SEEN
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from pbem.mail.limits import LARGEST_HEADERS, LARGEST_MAIL
from pbem.mail.transport.interfaces import Arrival
from pbem.mail.transport.listing import Folder, Listed

_PATIENCE = timedelta(minutes=10)
"""How long later mail waits behind one that the server will not hand over."""
_PROBES = 5


class Withheld(Exception):
    """The server will not hand this mail over, and later mail should wait for it no longer."""


def obtain(folder: Folder, mail: Listed, *, withheld_before: bool) -> Arrival | None:
    """Download a mail, or return None if someone has deleted it meanwhile.

    Raises Withheld only if the server goes on refusing it, and hands over another.
    """
    if not withheld_before:
        try:
            return _download(folder, mail)
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            young = mail.date and datetime.now(UTC) - mail.time < _PATIENCE
            if young or not _gives_another(folder, mail.position.uid):
                raise
    try:
        return _download(folder, mail)
    except IMAPClientAbortError:
        raise
    except IMAPClientError as error:
        raise Withheld(error) from None


def _download(folder: Folder, mail: Listed) -> Arrival | None:
    uid, size = mail.position.uid, mail.size or 0
    if size > LARGEST_MAIL:
        asked = f"BODY.PEEK[HEADER]<0.{LARGEST_HEADERS}>"
    else:
        asked = "BODY.PEEK[]" if size else f"BODY.PEEK[]<0.{LARGEST_MAIL + 1}>"
    raw, seen = _fetch(folder, uid, asked)
    if raw is None or (not raw and mail.size != 0):
        if uid in folder.search("UID", uid):
            raise IMAPClientError("it lists a mail but sends none of it")
        return None
    oversized = max(size, len(raw)) > LARGEST_MAIL
    time = min(datetime.now(UTC), mail.time)
    return Arrival(
        raw[:LARGEST_HEADERS] if oversized else raw, time, mail.position, oversized, seen
    )


def _gives_another(folder: Folder, refused: int) -> bool:
    """Whether any of the folder's latest mails can be fetched."""
    others = [uid for uid in folder.uids_from(1) if uid != refused]
    for uid in others[-_PROBES:]:
        with suppress(IMAPClientError):
            if _fetch(folder, uid, f"BODY.PEEK[]<0.{LARGEST_HEADERS}>")[0]:
                return True
    return False


def _fetch(folder: Folder, uid: int, asked: str) -> tuple[bytes | None, bool]:
    """Fetch the `asked` part of a mail, and whether the mail is marked as read."""
    fetched = folder.client.fetch([uid], ["FLAGS", asked]).get(uid, {})
    raw = next((value for key, value in fetched.items() if key.startswith(b"BODY[")), None)
    return raw, SEEN in fetched.get(b"FLAGS", ())
