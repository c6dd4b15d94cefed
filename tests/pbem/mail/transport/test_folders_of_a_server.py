"""Junk, sent mail and clearing, against Dovecot."""

import shutil
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from imapclient import IMAPClient

from pbem.mail.transport import downloading
from pbem.mail.transport.imap import ImapMailbox
from pbem.referee.incoming.inbox import Inbox
from pbem.store.tables.mail import InboxRow
from tests.pbem.mail.shelf import BrokenShelf, Shelf
from tests.support.hosting import HOST, open_host
from tests.support.real_servers import running_real_servers

pytestmark = pytest.mark.mailserver

FOLDERS = ("INBOX", "Junk", "Sent", "Trash")


@pytest.fixture(scope="module")
def servers():
    with running_real_servers() as servers:
        yield servers


@pytest.fixture
def client(servers):
    settings = servers.imap("judge")
    with IMAPClient(settings.host, settings.port, ssl_context=settings.tls_context()) as client:
        client.login(settings.user, settings.password.get_secret_value())
        client.normalise_times = False
        for folder in FOLDERS:
            client.select_folder(folder)
            client.delete_messages(client.search("ALL"))
            client.expunge()
        yield client


def put(client, folder, subject, hours_ago, headers=""):
    time = datetime.now(UTC) - timedelta(hours=hours_ago)
    client.append(folder, f"Subject: {subject}\r\n{headers}\r\n{subject}", msg_time=time)


def left(client):
    found = []
    for folder in FOLDERS:
        client.select_folder(folder)
        mails = client.fetch(client.search("ALL"), ["BODY[TEXT]"]).values()
        found += [mail[b"BODY[TEXT]"].decode() for mail in mails]
    return found


def fetch(servers, shelf, **changes):
    with closing(ImapMailbox(servers.imap("judge", **changes))) as mailbox:
        mailbox.fetch(shelf)
    return [arrival.raw.split()[-1].decode() for arrival in shelf.arrivals]


def test_junk_takes_its_place_in_the_order_of_arrival(servers, client):
    for folder, subject, age in (("INBOX", "one", 3), ("Junk", "two", 2), ("INBOX", "three", 1)):
        put(client, folder, subject, age)
    assert fetch(servers, Shelf()) == ["one", "two", "three"]
    assert len(left(client)) == 3


def test_the_headers_of_an_oversized_mail_come_alone(servers, client, monkeypatch):
    monkeypatch.setattr(downloading, "LARGEST_MAIL", 10)
    put(client, "INBOX", "large", 0)
    fetch(servers, shelf := Shelf())
    assert [(each.raw, each.oversized) for each in shelf.arrivals] == [
        (b"Subject: large\r\n\r\n", True)
    ]


@pytest.mark.parametrize("like_gmail", [False, True])
def test_old_mail_is_cleared_once_it_is_safe(servers, client, monkeypatch, like_gmail):
    if like_gmail:
        monkeypatch.setattr(IMAPClient, "has_capability", lambda *_: True)
    put(client, "INBOX", "old", 49)
    put(client, "INBOX", "young", 47)
    put(client, "INBOX", "pbem doctor", 0.1)
    put(client, "Junk", "junk", 49)
    put(client, "Sent", "report", 49, "Auto-Submitted: auto-generated\r\n")
    put(client, "Sent", "by hand", 49)
    put(client, "Trash", "binned", 49)
    with pytest.raises(RuntimeError):
        fetch(servers, BrokenShelf(), keep_days=0)
    assert len(left(client)) == 7
    shelf = Shelf()
    assert len(fetch(servers, shelf, keep_days=2)) == 4
    assert left(client) == ["young", "pbem doctor", "by hand", "binned"]
    fetch(servers, shelf, keep_days=0)
    assert left(client) == ["pbem doctor", "by hand", "binned"]


@pytest.mark.slow
def test_dovecot_put_back_from_a_snapshot(real_servers, tmp_path, monkeypatch):
    def deliver_and_fetch(*subjects):
        settings = real_servers.imap("judge")
        with IMAPClient(settings.host, settings.port, ssl_context=settings.tls_context()) as client:
            client.login(settings.user, settings.password.get_secret_value())
            for subject in subjects:
                put(client, "INBOX", subject, 0)
        with closing(ImapMailbox(settings)) as mailbox:
            mailbox.fetch(Inbox(host.database, host.config))
        return [row.raw.split()[-1].decode() for row in host.rows(InboxRow)]

    mail, snapshot = f"{real_servers.folder}/mail/judge", f"{real_servers.folder}/snapshot"
    with open_host(tmp_path, monkeypatch) as host:
        host.config.host_address = HOST
        deliver_and_fetch("one")
        subprocess.run(["cp", "-a", mail, snapshot], check=True)
        deliver_and_fetch("two")
        real_servers.stop()
        shutil.rmtree(mail)
        shutil.move(snapshot, mail)
        real_servers.start()
        assert deliver_and_fetch("three", "four") == ["one", "two", "three", "four"]
        assert [mail.kind for mail in host.serve()] == ["alerts/went_back"]
