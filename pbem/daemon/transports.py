"""The mailbox and the way to send that a config names."""

from pathlib import Path

from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import Mailbox, Sender
from pbem.mail.transport.local_folders import FolderMailbox
from pbem.mail.transport.oauth import Tokens
from pbem.mail.transport.settings import Imap, OAuth, Smtp
from pbem.mail.transport.smtp import SmtpSender


def transports(config: Config, home: Path) -> tuple[Mailbox, Sender]:
    """The mailbox and the sender to use. `home` is the folder that holds a local mailbox."""
    if config.mailbox == "local":
        folders = FolderMailbox(home)
        return folders, folders
    return connect(config.address, config.imap, config.smtp, config.oauth)


def connect(
    address: str, imap: Imap, smtp: Smtp, oauth: OAuth | None
) -> tuple[ImapMailbox, SmtpSender]:
    """The account's mailbox and sender, not yet connected. Raises Failure for a missing key."""
    for key, value in (("imap.host", imap.host), ("smtp.host", smtp.host)):
        if not value:
            raise Failure(f'{key} is empty in the config: name a server, or set mailbox = "local"')
    if not oauth and not imap.password.get_secret_value():
        raise Failure("imap.password is empty in the config: set it, or PBEM_IMAP_PASSWORD")
    tokens = Tokens(oauth) if oauth else None
    # A password under [smtp] is for a relay that is not the mailbox's provider.
    smtp_tokens = None if smtp.password.get_secret_value() else tokens
    return ImapMailbox(imap, tokens), SmtpSender(smtp, address, smtp_tokens)
