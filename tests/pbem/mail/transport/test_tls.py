"""The mailbox and the sender against Postfix and Dovecot."""

from contextlib import closing
from threading import Event, Timer

import pytest
from imapclient import IMAPClient

from pbem.mail.reading.incoming import read_mail
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import Deferred, MailTrouble, Undeliverable
from pbem.mail.transport.smtp import SmtpSender
from tests.pbem.mail.shelf import Shelf

pytestmark = pytest.mark.mailserver

JUDGE = "judge@example.org"
MAIL = b"From: judge@example.org\r\nSubject: demo\r\n\r\nend\r\n"


def test_both_kinds_of_tls_verify_the_certificate_and_the_login(real_servers):
    def send(security, **changes):
        settings = real_servers.smtp("judge", security, **changes)
        SmtpSender(settings, JUDGE).send("judge+token.1@example.org", MAIL)

    def fetch(security, count=0, **changes):
        with closing(ImapMailbox(real_servers.imap("judge", security, **changes))) as mailbox:
            return Shelf().fill(mailbox, count)

    for count, security in enumerate(["tls", "starttls"], 1):
        for use in (send, fetch):
            with pytest.raises(MailTrouble, match=r"certificate is not trusted.*ca_file"):
                use(security, ca_file=None)
            with pytest.raises(MailTrouble, match="refused the login"):
                use(security, password="mistyped")
        send(security)
        assert [read_mail(raw).text for raw in fetch(security, count)] == ["end"] * count


def test_refusals_bounces_and_junk(real_servers):
    sender = SmtpSender(real_servers.smtp("judge"), JUDGE)
    with pytest.raises(Deferred):
        sender.send("tempfail@example.org", MAIL)
    with pytest.raises(Undeliverable):
        sender.send("nobody@example.org", MAIL)
    sender.send("bounce@example.org", MAIL)
    settings = real_servers.imap("judge")
    with IMAPClient(settings.host, settings.port, ssl_context=settings.tls_context()) as client:
        client.login(settings.user, settings.password.get_secret_value())
        client.append("Junk", MAIL)
    with closing(ImapMailbox(settings)) as mailbox:
        kinds = [read_mail(raw).kind for raw in Shelf().fill(mailbox, 2)]
    assert sorted(kinds) == ["bounce", "orders"]


def test_a_connection_lost_in_idle_is_noticed_and_made_again(real_servers):
    with closing(ImapMailbox(real_servers.imap("judge", poll_seconds=60))) as mailbox:
        mailbox.fetch(Shelf())
        outage = Timer(0.2, real_servers.stop)
        outage.start()
        with pytest.raises(MailTrouble):
            mailbox.wait(Event())
        outage.join()
        real_servers.start()
        SmtpSender(real_servers.smtp("judge"), JUDGE).send(JUDGE, MAIL)
        assert len(Shelf().fill(mailbox, 1)) == 1
