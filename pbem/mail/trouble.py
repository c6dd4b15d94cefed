"""Putting a connection's failure into words."""

import ssl

from pbem.config import Server
from pbem.mail.transport import MailTrouble


def connection_trouble(table: str, server: Server, error: BaseException) -> MailTrouble:
    """`table` is the server's table in the config."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return _trouble(
            table,
            server,
            f"its certificate is not trusted ({cause.verify_message}); "
            f"check {table}.host, or name its authority in {table}.ca_file",
        )
    words = " ".join(str(error).split()) or type(error).__name__
    return _trouble(table, server, f"{words}; if this lasts, check [{table}] in the config")


def login_trouble(table: str, server: Server) -> MailTrouble:
    return _trouble(
        table, server, f"it refused the login of {server.user}; check {table}.user and the password"
    )


def _trouble(table: str, server: Server, words: str) -> MailTrouble:
    return MailTrouble(f"{table.upper()} server {server.host}:{server.port}: {words}")
