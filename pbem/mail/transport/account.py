"""The referee's account at a provider."""

from pbem.failure import Failure
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.oauth import Tokens
from pbem.mail.transport.settings import Imap, OAuth, Smtp
from pbem.mail.transport.smtp import SmtpSender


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
