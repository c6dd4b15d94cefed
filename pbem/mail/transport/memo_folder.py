"""The IMAP folder in which the referee keeps its memos. Nobody can send mail into it."""

from contextlib import suppress
from email import message_from_bytes
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from pbem.mail.compose import new_message_id
from pbem.mail.limits import LARGEST_HEADERS
from pbem.mail.transport.interfaces import MEMO_FOLDER, StoredMemos
from pbem.mail.transport.listing import AT_A_TIME, Folder, deleted_before


def add_memo(client: IMAPClient, address: str, text: str) -> None:
    name = _name(client)
    if not _exists(client, name):
        client.create_folder(name)
    mail = EmailMessage(SMTP)
    mail["From"] = mail["To"] = address
    mail["Subject"] = "Please keep: pbem needs this memo to restore a backup"
    mail["Date"], mail["Message-ID"] = formatdate(), new_message_id(address)
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(text)
    client.append(name, mail.as_bytes(), [SEEN])


def read_memos(client: IMAPClient, newest: int | None) -> StoredMemos:
    try:
        name = _name(client)
        return (
            _read(Folder.select(client, name), newest) if _exists(client, name) else StoredMemos()
        )
    except IMAPClientAbortError:
        raise
    except IMAPClientError:  # A damaged folder must not keep the orders from being fetched.
        return StoredMemos(cut_short=True)


def _read(folder: Folder, newest: int | None) -> StoredMemos:
    uids, texts = folder.uids_from(1), list[str]()
    wanted = uids[-newest:] if newest else uids
    for start in range(0, len(wanted), AT_A_TIME):
        batch = wanted[start : start + AT_A_TIME]
        found = folder.client.fetch(batch, [f"BODY.PEEK[]<0.{LARGEST_HEADERS}>"])
        for uid in batch:
            parts = found.get(uid, {})
            texts.append(_text(next((parts[k] for k in parts if k.startswith(b"BODY[")), None)))
    gone = deleted_before(uids or [0], [], folder.next_uid, last_is_gone=False)
    return StoredMemos(tuple(texts), cut_short=any(gone))


def _text(raw: bytes | None) -> str:
    with suppress(RecursionError):
        if isinstance(body := message_from_bytes(raw or b"").get_payload(decode=True), bytes):
            return body.decode("ascii", "ignore")
    return ""


def _name(client: IMAPClient) -> str:
    """Some servers allow folders only inside INBOX."""
    personal = client.namespace().personal if client.has_capability("NAMESPACE") else None
    return f"{personal[0][0] if personal else ''}{MEMO_FOLDER}"


def _exists(client: IMAPClient, name: str) -> bool:
    return any(found == name for _, _, found in client.list_folders(pattern=name))
