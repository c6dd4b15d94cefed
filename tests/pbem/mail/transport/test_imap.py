from contextlib import closing
from datetime import UTC, datetime, timedelta
from threading import Event, Timer

import pytest
from imapclient import DELETED, SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError
from pydantic import SecretStr

from pbem.demo.servers import loopback_servers
from pbem.mail.transport import downloading
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import MailTrouble
from tests.pbem.mail.shelf import BrokenShelf, Shelf

ADDRESS = "judge@example.org"
ONE, TWO = b"Subject: one\r\n\r\nend\r\n", b"Subject: two\r\n\r\npass\r\n"


@pytest.fixture(scope="module")
def servers():
    with loopback_servers({ADDRESS: "orders"}) as servers:
        yield servers


@pytest.fixture
def client(servers):
    """Someone else who reads the mailbox."""
    with servers.log_in() as client:
        renew(client)
        yield client


@pytest.fixture
def mailbox(servers, client):
    settings = servers.imap(ADDRESS).model_copy(update={"poll_seconds": 1500})
    with closing(ImapMailbox(settings)) as mailbox:
        yield mailbox


def renew(client):
    client.delete_folder("orders")
    client.create_folder("orders")


def unread(client):
    client.select_folder("orders", readonly=True)
    return client.search("UNSEEN")


def test_each_mail_is_fetched_once_even_if_someone_has_read_it(client, mailbox):
    shelf = Shelf()
    client.append("orders", ONE, flags=[SEEN])
    client.append("orders", TWO)
    mailbox.fetch(shelf)
    assert shelf.fill(mailbox, 2) == [ONE, TWO]
    assert unread(client) == []


def test_mail_is_not_marked_read_until_it_is_kept(client, mailbox):
    client.append("orders", ONE)
    with pytest.raises(RuntimeError):
        mailbox.fetch(BrokenShelf())
    assert len(unread(client)) == 1


def test_idle_announces_new_mail(client, mailbox):
    mailbox.fetch(Shelf())
    stop = Event()
    rescue, delivery = Timer(60, stop.set), Timer(0.3, client.append, ("orders", ONE))
    rescue.start()
    delivery.start()
    mailbox.wait(stop)
    rescue.cancel()
    delivery.join()
    assert not stop.is_set()


def test_mail_that_comes_just_before_the_wait_ends_it(client, mailbox, monkeypatch):
    mailbox.fetch(Shelf())
    client.append("orders", ONE)
    monkeypatch.delattr(IMAPClient, "idle")
    mailbox.wait(Event())
    assert Shelf().fill(mailbox, 1) == [ONE]


def test_a_server_without_idle_is_polled(servers, client, monkeypatch):
    monkeypatch.setattr(IMAPClient, "capabilities", lambda _: (b"IMAP4REV1",))
    monkeypatch.delattr(IMAPClient, "idle")
    delivery = Timer(0.3, client.append, ("orders", ONE))
    delivery.start()
    with closing(ImapMailbox(servers.imap(ADDRESS))) as mailbox:
        assert Shelf().fill(mailbox, 1) == [ONE]
    delivery.join()


def test_a_renumbered_folder_is_read_from_its_start(client, mailbox):
    shelf = Shelf()
    client.append("orders", ONE)
    mailbox.fetch(shelf)
    mailbox.close()
    renew(client)
    client.append("orders", TWO)
    mailbox.fetch(shelf)
    first, second = (arrival.position for arrival in shelf.arrivals)
    assert first.uid == second.uid
    assert first.validity != second.validity


def test_of_an_oversized_mail_only_the_headers_are_fetched(client, mailbox, monkeypatch):
    monkeypatch.setattr(downloading, "LARGEST_MAIL", len(ONE) - 1)
    shelf = Shelf()
    client.append("orders", ONE)
    assert shelf.fill(mailbox, 1) == [b"Subject: one\r\n\r\n"]
    assert shelf.arrivals[0].oversized


def test_a_wrong_password_is_named_as_the_trouble(servers):
    settings = servers.imap(ADDRESS).model_copy(update={"password": SecretStr("mistyped")})
    with pytest.raises(MailTrouble, match="refused the login of demo") as raised:
        ImapMailbox(settings).fetch(Shelf())
    assert "mistyped" not in str(raised.value)


def test_the_arrival_time_is_the_servers(client, mailbox):
    shelf, then = Shelf(), datetime(2026, 3, 7, 9, tzinfo=UTC)
    client.append("orders", b"Date: 1 Jan 2001 00:00 +0000\r\n" + ONE, msg_time=then)
    mailbox.fetch(shelf)
    assert shelf.arrivals[0].time - then == timedelta(seconds=1)


def test_mail_that_comes_as_another_is_deleted_ends_the_wait(client, mailbox, monkeypatch):
    shelf = Shelf()
    client.append("orders", ONE)
    mailbox.fetch(shelf)
    client.select_folder("orders")
    client.delete_messages(client.search("ALL"))
    client.close_folder()
    client.append("orders", TWO)
    monkeypatch.delattr(IMAPClient, "idle")
    mailbox.wait(Event())
    assert shelf.fill(mailbox, 2) == [ONE, TWO]


def test_recovering_changes_nothing_and_counts_what_is_gone(client, mailbox):
    shelf = Shelf()
    client.append("orders", ONE)
    mailbox.fetch(shelf)
    for flags in ([SEEN], [DELETED], []):
        client.append("orders", TWO, flags=flags)
    client.select_folder("orders")
    client.close_folder()
    assert mailbox.recover(shelf).mails == 1
    assert [arrival.seen for arrival in shelf.arrivals] == [False, True, False]
    assert len(unread(client)) == 1


def refuse(monkeypatch, *uids):
    """The server answers NO when asked for these mails."""
    fetch = IMAPClient.fetch

    def refusing(client, asked, parts):
        if asked[0] in uids and any(part.startswith("BODY") for part in parts):
            raise IMAPClientError("fetch failed: Internal error")
        return fetch(client, asked, parts)

    monkeypatch.setattr(IMAPClient, "fetch", refusing)


def two_mails(client, minutes_ago):
    for mail in (ONE, TWO):
        client.append("orders", mail, msg_time=datetime.now(UTC) - timedelta(minutes=minutes_ago))
    return unread(client)


def test_a_mail_that_the_server_withholds_is_passed_over(client, mailbox, monkeypatch):
    first, _ = two_mails(client, minutes_ago=11)
    refuse(monkeypatch, first)
    mailbox.fetch(shelf := Shelf())
    assert ([arrival.raw for arrival in shelf.arrivals], unread(client)) == ([TWO], [first])


@pytest.mark.parametrize(("minutes_ago", "refused"), [(9, 1), (11, 2)])
def test_no_mail_is_given_up_soon_or_while_all_are_refused(
    client, mailbox, monkeypatch, minutes_ago, refused
):
    shelf = Shelf()
    refuse(monkeypatch, *two_mails(client, minutes_ago)[:refused])
    with pytest.raises(MailTrouble, match="Internal error"):
        mailbox.fetch(shelf)
    monkeypatch.undo()
    assert shelf.fill(mailbox, 2) == [ONE, TWO]
