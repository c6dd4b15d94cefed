import socket

import pytest
from aiosmtpd.controller import Controller

from pbem.mail.settings import Smtp
from pbem.mail.smtp import SmtpSender
from pbem.mail.transport import Blocked, Deferred, MailTrouble, Undeliverable

MAIL = b"Subject: demo\r\n\r\n.\r\nend\r\n"


class Server:
    """Gives the reply in `replies` to a command, and otherwise takes the mail."""

    def __init__(self):
        self.replies, self.taken = {}, []

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        envelope.mail_from = address
        return self.replies.get("MAIL", "250 OK")

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        envelope.rcpt_tos.append(address)
        return self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.taken.append((envelope.mail_from, envelope.rcpt_tos, envelope.original_content))
        if self.replies.get("DATA") == "hang up":
            server.transport.close()
        return self.replies.get("DATA", "250 OK")


@pytest.fixture
def server():
    server = Server()
    with socket.create_server(("127.0.0.1", 0)) as free:
        server.port = free.getsockname()[1]
    controller = Controller(server, hostname="127.0.0.1", port=server.port, ready_timeout=30)
    controller.start()
    yield server
    controller.stop()


def send(server, security="none"):
    settings = Smtp(host="127.0.0.1", port=server.port, security=security)
    SmtpSender(settings, "judge@example.org").send("nato@example.org", MAIL)


def test_the_very_bytes_are_sent(server):
    send(server)
    assert server.taken == [("judge@example.org", ["nato@example.org"], MAIL)]


@pytest.mark.parametrize(
    ("command", "reply", "outcome"),
    [
        ("RCPT", "450 4.2.0 Try later", Deferred),
        ("RCPT", "550 5.1.1 No such user", Undeliverable),
        ("RCPT", "550 No such user", Undeliverable),
        ("RCPT", "554 5.7.1 Relay access denied", Blocked),
        ("RCPT", "550 relay not permitted", Blocked),
        ("RCPT", "550 5.1.1 User unknown in relay recipient table", Undeliverable),
        ("DATA", "451 4.3.0 Out of space", Deferred),
        ("MAIL", "552 5.3.4 Too big", Undeliverable),
        ("MAIL", "550 5.1.0 Sender rejected", Blocked),
        ("MAIL", "530 5.7.0 Authentication required", MailTrouble),
        ("DATA", "550 5.4.5 Daily sending quota exceeded", Blocked),
        ("DATA", "552 Too much mail data", Undeliverable),
        ("DATA", "hang up", MailTrouble),
    ],
)
def test_a_refusal_is_final_only_if_it_is_about_this_mail(server, command, reply, outcome):
    server.replies[command] = reply
    with pytest.raises(outcome) as raised:
        send(server)
    assert raised.type is outcome


def test_a_refusal_does_not_repeat_a_token(server):
    server.replies["DATA"] = "550 5.7.1 Bad Reply-To <judge+ABCDEFGH234567IJ.3@example.org>"
    with pytest.raises(Blocked, match=r"Reply-To <judge\+\.\.\.@example.org>"):
        send(server)


def test_nothing_is_sent_in_clear_if_starttls_is_not_offered(server):
    with pytest.raises(MailTrouble, match="STARTTLS"):
        send(server, "starttls")
    assert server.taken == []
