"""The mailbox and the way to send that a config names."""

from pathlib import Path

from pbem.config import Config
from pbem.mail.transport.account import connect
from pbem.mail.transport.interfaces import Mailbox, Sender
from pbem.mail.transport.local_folders import FolderMailbox


def transports(config: Config, home: Path) -> tuple[Mailbox, Sender]:
    """The mailbox and the sender to use. `home` is the folder that holds a local mailbox."""
    if config.mailbox == "local":
        folders = FolderMailbox(home)
        return folders, folders
    return connect(config.address, config.imap, config.smtp, config.oauth)
