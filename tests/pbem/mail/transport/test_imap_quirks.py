"""Providers' quirks and faults, against a scripted server, with the real inbox as the keeper."""

import random
from contextlib import closing
from threading import Event

import pytest
from sqlmodel import delete

from pbem.mail.transport import downloading
from pbem.mail.transport.imap import ImapMailbox
from pbem.mail.transport.interfaces import Loss, MailTrouble
from pbem.referee.incoming.inbox import Inbox
from pbem.store.tables.mail import FolderRow, InboxRow, OutboxRow
from tests.pbem.mail.shelf import Shelf
from tests.pbem.mail.transport.scripted_imap import HANG_UP, scripted_imap
from tests.support.hosting import HOST, open_host

NO = ["TAG NO Internal error"]


@pytest.fixture
def server():
    with scripted_imap() as server:
        yield server


@pytest.fixture
def referee(server, tmp_path, monkeypatch):
    with open_host(tmp_path, monkeypatch) as host:
        host.config.host_address = HOST
        yield Referee(server, host)


class Referee:
    def __init__(self, server, host):
        self.server, self.host, self.inbox = server, host, Inbox(host.database, host.config)

    def fetch(self, **settings):
        """Returns every mail that has been stored."""
        with closing(ImapMailbox(self.server.settings(**settings))) as mailbox:
            mailbox.fetch(self.inbox)
        return [row.raw for row in self.host.rows(InboxRow)]

    def alerts(self):
        return [row.topic.split()[0] for row in self.host.rows(OutboxRow)]


def mail(subject, headers=""):
    return f"Subject: {subject}\r\n{headers}\r\nend\r\n".encode()


def add(server, *subjects, **how):
    mails = [mail(subject) for subject in subjects]
    for each in mails:
        server.add(each, **how)
    return mails


def no_body(uid, body="NIL"):
    answer = [f"* 1 FETCH (UID {uid} FLAGS () BODY[] {body})", "TAG OK done"]
    return {rf"INBOX UID FETCH {uid} .*BODY": answer}


@pytest.mark.parametrize("omits", [set(), {"UIDNEXT"}])
@pytest.mark.parametrize("count", [1, 3, 5])
@pytest.mark.parametrize("keep_days", [None, 0])
def test_a_server_that_goes_back_loses_and_repeats_no_mail(
    server, referee, omits, count, keep_days
):
    server.omits = omits
    old = add(server, "old")
    snapshot = server.snapshot()
    old += add(server, "a", "b", "c")
    assert (referee.fetch(keep_days=keep_days), referee.alerts()) == (old, [])
    server.boxes = snapshot
    new = add(server, *range(count))
    for _ in range(2):
        assert referee.fetch(keep_days=keep_days) == old + new
    assert referee.alerts() == ["alerts/went_back"]


def test_the_host_hears_that_the_server_went_back_before_any_mail_comes(server, referee):
    snapshot = server.snapshot()
    add(server, "one")
    referee.fetch()
    server.boxes = snapshot
    referee.fetch()
    (alert,) = referee.host.serve()
    assert alert.says("The folder INBOX seems to have been put back")


@pytest.mark.parametrize("seed", range(4))
def test_every_mail_is_stored_once_through_random_deletions_and_snapshots(server, referee, seed):
    chance, snapshot, seen = random.Random(seed), server.snapshot(), set()
    server.omits = {"UIDNEXT"} if seed % 2 else set()
    for number in range(60):
        match chance.choice(["add"] * 5 + ["fetch"] * 3 + ["delete", "save", "restore"]):
            case "add":
                add(server, f"{number:02}", step=chance.choice((1, 1, 3)))
            case "delete" if server.left():
                server.remove(chance.choice(list(server.boxes["INBOX"].mails)))
            case "save":
                snapshot = server.snapshot()
            case "restore":
                server.boxes = snapshot
                snapshot = server.snapshot()
            case "fetch":
                seen |= set(server.left())
                assert sorted(referee.fetch(keep_days=chance.choice((None, 0)))) == sorted(seen)


def test_deleting_mail_or_changing_its_dates_alarms_nobody(server, referee):
    mails = add(server, "one", "two", "three")
    referee.fetch()
    server.remove(3)
    server.commands.clear()
    assert referee.fetch() == mails
    assert not any("BODY" in command for command in server.commands)
    for stored in server.boxes["INBOX"].mails.values():
        stored.time = stored.time.replace(year=2020)
    assert (referee.fetch(), referee.alerts()) == (mails, [])


def test_a_database_with_only_a_mark_goes_on(server, referee):
    mails = add(server, "one", "two")
    referee.fetch()
    with referee.host.database.transaction() as db:
        db.exec(delete(FolderRow))
        db.add(FolderRow(folder="INBOX", uid=2, validity=7, stamp="unknown"))
    mails += add(server, "three")
    assert (referee.fetch(keep_days=0), referee.alerts(), server.left()) == (mails, [], [])


@pytest.mark.parametrize("command", ["SELECT", "UID SEARCH", "UID FETCH.*SIZE", "UID FETCH.*BODY"])
@pytest.mark.parametrize("fault", [NO, ["TAG BAD what"], HANG_UP], ids=["no", "bad", "hang up"])
def test_a_fault_in_the_junk_folder_stops_nothing_else(server, referee, command, fault):
    junk, mails = add(server, "junk", folder="Junk"), add(server, "one", "two")
    server.faults = {f"Junk {command}": fault}
    assert referee.fetch(keep_days=0) == mails
    assert (server.left(), referee.alerts()) == ([], ["alerts/unreadable"])
    server.faults = {}
    assert referee.fetch() == mails + junk


def test_the_host_is_told_which_folder_cannot_be_read(server, referee):
    server.faults = {"Junk SELECT": NO}
    referee.fetch()
    (alert,) = referee.host.serve()
    assert alert.says("could not read the folder Junk: select failed: Internal error")


def test_an_empty_folder_is_not_searched(server, referee):
    server.faults, mails = {"Junk UID SEARCH": NO}, add(server, "one")
    assert (referee.fetch(keep_days=0), referee.alerts()) == (mails, [])


@pytest.mark.parametrize("omitted", ["SEARCH", "UIDNEXT", "RFC822.SIZE", "INTERNALDATE"])
def test_mail_is_fetched_whatever_the_server_leaves_out(server, referee, omitted):
    server.omits, mails = {omitted}, add(server, "one", "two")
    assert [referee.fetch(), referee.fetch(), referee.alerts()] == [mails, mails, []]


def test_a_mail_of_no_stated_size_is_still_limited(server, monkeypatch):
    monkeypatch.setattr(downloading, "LARGEST_MAIL", 10)
    server.omits = {"RFC822.SIZE"}
    add(server, "large")
    with closing(ImapMailbox(server.settings())) as mailbox:
        mailbox.fetch(shelf := Shelf())
    assert [(len(each.raw), each.oversized) for each in shelf.arrivals] == [(11, True)]


@pytest.mark.parametrize("body", ["NIL", '""'])
def test_later_mail_waits_a_while_for_one_that_has_no_body(server, referee, body):
    server.faults, mails = no_body(1, body), add(server, "one", "two", hours_ago=0)
    with pytest.raises(MailTrouble, match="sends none of it"):
        referee.fetch()
    server.faults = {}
    assert (referee.fetch(), referee.alerts()) == (mails, [])


@pytest.mark.parametrize("faults", [no_body(1), {"INBOX UID FETCH 1 .*BODY": NO}])
def test_a_mail_that_is_passed_over_is_kept_and_asked_for_again(server, referee, faults):
    server.faults, (one, two) = faults, add(server, "one", "two")
    for _ in range(2):
        assert (referee.fetch(keep_days=0), server.left()) == ([two], [one])
    server.faults = {}
    assert (referee.fetch(keep_days=0), server.left()) == ([two, one], [])
    assert referee.alerts() == ["alerts/withheld"]


def test_only_automatic_mail_is_cleared_from_the_sent_folder(server, referee):
    by_people = [
        mail("auto-generated"),
        mail("no", "Auto-Submitted: no (not auto-generated)\r\n"),
        mail("forwarded", "Auto-Submitted: auto-forwarded\r\n"),
        mail("quoting") + b"Auto-Submitted: auto-generated\r\n",
    ]
    probe = mail("[pbem doctor 12ab]", "Auto-Submitted: auto-generated\r\n")
    for each in by_people * 130:  # More than are looked at in one go.
        server.add(each, "Sent")
    for value in ("auto-generated", "Auto-Replied"):
        server.add(mail("report", f"Auto-Submitted: {value}\r\n"), "Sent")
    server.add(probe, "Sent", hours_ago=0.5)
    referee.fetch(keep_days=0)
    assert server.left("Sent") == [*by_people * 130, probe]


@pytest.mark.parametrize(
    ("before", "after", "deleted", "missing"),
    [
        ([1], [1, 1, 1], [], 0),
        ([1], [1, 1, 1], [2], 1),
        ([1] * 5, [1] * 4, [6, 8, 9], 3),
        ([1, 1, 5, 1, 1], [1] * 4, [11], 1),
        ([4], [4, 4, 4], [], 0),
        ([4] * 5, [4, 4, 4], [], 0),
        ([4] * 5, [4, 4, 4], [28, 32], 2),
        ([3, 7, 2, 12, 5], [9, 1, 40], [], 0),
        ([3, 7, 2, 12, 5], [9, 1], [3, 10, 12, 24, 29, 38], 1),
    ],
)
def test_a_gap_is_a_deleted_mail_only_if_the_server_leaves_no_such_gaps(
    server, before, after, deleted, missing
):
    with closing(ImapMailbox(server.settings())) as mailbox:
        for step in before:
            add(server, "old", step=step)
        mailbox.fetch(shelf := Shelf())
        for step in after:
            add(server, "new", step=step)
        server.remove(*deleted)
        loss = mailbox.recover(shelf)
    assert (loss and loss.mails) == (missing or None)


def test_deletions_are_noticed_without_uidnext(server):
    server.omits = {"UIDNEXT"}
    with closing(ImapMailbox(server.settings())) as mailbox:
        add(server, "old", step=4)
        mailbox.fetch(shelf := Shelf())
        add(server, *range(6))
        server.remove(5, 6, 7, 8, 9)
        assert mailbox.recover(shelf) == Loss(5, shelf.arrivals[-1].time)
        server.remove(4, 10)
        assert mailbox.recover(shelf) == Loss(0, None)


@pytest.fixture
def waiting(server):
    add(server, "one")
    with closing(ImapMailbox(server.settings(poll_seconds=1500))) as mailbox:
        mailbox.fetch(Shelf())
        yield mailbox


@pytest.mark.parametrize("line", ["* 1 EXISTS", "* OK still here", "* 2 EXISTS"])
def test_the_server_may_speak_before_it_agrees_to_idle(server, waiting, line):
    server.before_idling, stop = [line], Event()
    if line != "* 2 EXISTS":  # Only news ends the wait.
        stop.set()
    waiting.wait(stop)
    assert len(Shelf().fill(waiting, 1)) == 1
    assert sum("LOGIN" in command for command in server.commands) == 1


def test_a_server_that_refuses_idle_is_polled(server, waiting):
    server.faults, stop = {"IDLE": NO}, Event()
    stop.set()
    waiting.wait(stop)
    assert len(Shelf().fill(waiting, 1)) == 1


def test_a_session_that_is_ended_during_idle_is_begun_again(server, waiting):
    server.while_idling = ["* BYE Session invalidated - AccessTokenExpired"]
    with pytest.raises(MailTrouble):
        waiting.wait(Event())
    assert len(Shelf().fill(waiting, 1)) == 1
