"""What lets the referee in to a server, and that server's failures in words that hold no secret."""

import re
import ssl
from dataclasses import dataclass, field
from typing import Literal

from pbem.mail.addresses import without_tokens
from pbem.mail.transport.interfaces import MailTrouble
from pbem.mail.transport.oauth import Tokens
from pbem.mail.transport.settings import Server

_ENCODED = re.compile(r"[A-Za-z0-9+/]{24,}=*")
"""Base64, in which a server may repeat a login that it did not understand."""
_LONGEST_REPLY = 300


@dataclass
class Login:
    """The login to one server, which also words that server's errors without the secret."""

    table: Literal["imap", "smtp"]
    """The server's table in the config."""
    server: Server
    tokens: Tokens | None = None
    _secret: str = field(default="", repr=False)

    def secret(self) -> str:
        """The access token, or else the password. Raises MailTrouble."""
        password = self.server.password.get_secret_value()
        self._secret = self.tokens.access_token() if self.tokens else password
        return self._secret

    def safe(self, said: object) -> str:
        """What the server said, on one line that may be logged."""
        words = str(said).replace(self._secret, "...") if self._secret else str(said)
        words = _ENCODED.sub("...", without_tokens(words))
        printable = "".join(each if each.isprintable() else " " for each in words)
        return " ".join(printable.split())[:_LONGEST_REPLY]

    def refused(self, said: object) -> MailTrouble:
        cure = "the password; many providers want an app password or OAuth2"
        if self.tokens:
            self.tokens.forget()
            cure = f"that the account may use {self.table.upper()}, or run `pbem sign-in`"
        return self._trouble(
            f"it refused the login of {self.server.user} ({self.safe(said)}); "
            f"check {self.table}.user and {cure}"
        )

    def failed(self, error: BaseException) -> MailTrouble:
        table = self.table
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLError):
            cause = cause.__cause__
        if isinstance(cause, ssl.SSLCertVerificationError):
            return self._trouble(
                f"its certificate is not trusted ({cause.verify_message}); "
                f"check {table}.host, or name its authority in {table}.ca_file"
            )
        if "WRONG_VERSION_NUMBER" in str(cause):
            return self._trouble(
                f'this port does not start with TLS; try {table}.security = "starttls"'
            )
        words = self.safe(error) or type(error).__name__
        return self._trouble(f"{words}; if this lasts, check [{table}] in the config")

    def _trouble(self, words: str) -> MailTrouble:
        server = self.server
        return MailTrouble(f"{self.table.upper()} server {server.host}:{server.port}: {words}")
