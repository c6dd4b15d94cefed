"""Failure notices in a running game. All the notices are model-written."""

from contextlib import suppress
from datetime import timedelta

import pytest

from engine.forces import Side
from pbem.failure import Failure
from pbem.mail.addresses import find_tags
from pbem.referee.games.timekeeping import change_clocks
from pbem.store.database import game_lane
from pbem.store.tables.games import Seat
from pbem.store.tables.people import PersonRow
from tests.pbem.referee.test_deadlines import left, start
from tests.support.hosting import HOST, NATO, PACT, allowing, who_got_what

NEW = "new@example.org"
DAY = timedelta(days=1)
LIMIT = "You have reached a limit for sending mail. Your message was not sent."


@pytest.fixture(autouse=True)
def with_alerts(host):
    host.config.host_address = HOST


def notice(words, headers="", sender="MAILER-DAEMON@mx.example.org"):
    return f"From: {sender}\nTo: judge@example.org\n{headers}\n{words}\n".encode()


def facts(mail):
    reply_to = mail.message["Reply-To"]
    (tag,) = find_tags(reply_to, "")
    return {"id": mail.message["Message-ID"], "reply_to": reply_to, "token": tag.token}


def citing(mail, words, headers=""):
    return notice(words.format(**facts(mail)), headers.format(**facts(mail)))


def over_limit(mail, day=0):
    references = f"References: {mail.message['Message-ID']} <replaced.{day}@relay.example.org>\n"
    return notice(LIMIT, references)


def serve_leaving_mail(host, *raw_mails):
    before = len(host.mails)
    with pytest.raises(Failure, match="mail is left in the outbox"):
        host.serve(*raw_mails)
    return host.mails[before:]


def unreachable(host):
    return [seat.address for seat in host.rows(Seat) if seat.bounced]


@pytest.mark.parametrize(
    ("words", "headers"),
    [
        ("No.\n\nMessage-ID: {id}", ""),
        ("No.\n\nMessage-ID: <x@relay.example.org>\nReferences: <y@example.org>\n {id}", ""),
        ("No.", "In-Reply-To: {id}\n"),
        ("No.", "In-Reply-To: <x@relay.example.org>\nReferences: {id} <x@relay.example.org>\n"),
        ("The mail {id} was lost.", ""),
        ("No.\n\nReply-To: {reply_to}", ""),
        ("<forwarded@example.net>: no such user\n\nReply-To: {reply_to}", ""),
        ("No.\n\nSubject: Air & Armor: trial [{token}]", ""),
        ("No.", "Subject: Undeliverable: Air & Armor: trial [{token}]\n"),
    ],
)
def test_any_trace_of_our_mail_marks_its_seat(game, words, headers):
    mails = game.serve(citing(game.latest(NATO), words, headers))
    assert (who_got_what(mails), unreachable(game)) == ([(HOST, "alerts/unreachable")], [NATO])


def test_a_stranger_can_neither_mark_a_seat_nor_have_mail_sent_again(game, clock):
    guess = f"To: {NATO}\nReply-To: judge+{'a' * 16}.1@example.org\nMessage-ID: <{'a' * 24}@x.org>"
    forged = [
        notice(f"{words}\n\n{guess}", f"X-Failed-Recipients: {NATO}\n") for words in ("No.", LIMIT)
    ]
    assert game.serve(*forged) == []
    clock.wait(hours=2)
    assert (game.serve(), unreachable(game)) == ([], [])


@pytest.mark.parametrize(
    ("words", "former", "present"),
    [
        ("No.\n\nMessage-ID: {id}\nReply-To: {reply_to}", [], [NEW]),
        ("No.\n\nReferences: FIRST {id}", [], [NEW]),
        ("No.\n\nReply-To: {reply_to}\nTo: ADDRESS", [], [NEW]),
        ("No.\n\nReply-To: {reply_to}", [], []),
    ],
)
def test_mail_to_a_former_address_does_not_count(game, words, former, present):
    first = game.latest(NATO)
    _, asked = game.write(NATO, f"change address {NEW}")
    game.write(NATO, allowing(asked))
    game.write(NEW, "confirm")
    words = words.replace("FIRST", first.message["Message-ID"])
    for mail, marked in ((first, former), (game.latest(NEW), present)):
        game.serve(citing(mail, words.replace("ADDRESS", mail.to)))
        assert unreachable(game) == marked


def test_a_player_whose_address_is_postmaster_is_not_his_own_bounce(host):
    address = "postmaster@example.net"
    host.start(nato=address)
    host.serve()
    report = host.latest(address)
    host.serve(report.reply("My last mail could not be delivered, I think."))
    assert unreachable(host) == []
    cites = f"X-Failed-Recipients: {address}\nIn-Reply-To: {report.message['Message-ID']}\n"
    host.serve(notice("No.", cites, address))
    assert unreachable(host) == [address]


def test_robots_are_not_welcomed_to_the_lobby(host):
    names = ("postmaster", "mailer-daemon", "no-reply", "noreply", "do-not-reply")
    mails = [host.fresh(f"{name}@example.net", "help") for name in names]
    mails.append(host.fresh(NEW, "help", Delivered_To="Autoresponder"))
    assert (host.serve(*mails), host.rows(PersonRow)) == ([], [])


@pytest.mark.parametrize("start_is_stored", [False, True])
def test_a_report_over_the_limit_goes_again_and_costs_no_time(host, clock, start_is_stored):
    report, _ = start(host)
    if start_is_stored:
        with host.database.transaction(game_lane(1)) as db:
            change_clocks(db, 1, lambda clocks: clocks)
    (alert,) = serve_leaving_mail(host, over_limit(report))
    assert (alert.to, alert.says("over a limit"), unreachable(host)) == (HOST, True, [])
    clock.wait(minutes=61)
    (again,) = host.serve()
    assert (again.to, again.text) == (NATO, report.text)
    clock.wait(days=1)
    assert left(host, Side.NATO) == 4 * DAY
    assert who_got_what(host.write(NATO, "blow none")) == [(NATO, "report"), (PACT, "report")]


@pytest.mark.slow
def test_a_lasting_block_loses_no_report_and_makes_no_flood(host, clock):
    report, _ = start(host)
    for day in range(7):
        with suppress(Failure):  # Unless the mail is given up, and a new report takes its place.
            host.serve(over_limit(report, day))
        if host.latest(NATO) is report:
            clock.wait(days=1)
            host.serve()
        assert host.latest(NATO) is not report
        report = host.latest(NATO)
    assert [mail.kind for mail in host.mails if mail.to == NATO] == ["report"] * 8
    assert (unreachable(host), left(host, Side.NATO)) == ([], 5 * DAY)


def test_a_welcome_over_the_limit_goes_again_too(host, clock):
    (welcome,) = host.serve(host.fresh(NEW, "help"))
    assert who_got_what(serve_leaving_mail(host, over_limit(welcome))) == [(HOST, "alerts/blocked")]
    clock.wait(hours=2)
    assert who_got_what(host.serve()) == [(NEW, "lobby/welcome")]


@pytest.mark.parametrize(
    "headers",
    [
        {"Precedence": "bulk"},
        {"Subject": "Read: my orders"},
        {"Subject": "Mail delivery is slow, so here they are again"},
        {"From": f"Postmaster General <{NATO}>"},
    ],
    ids=str,
)
def test_a_players_weakly_marked_orders_run(game, headers):
    mails = game.write(NATO, "blow none", **headers)
    assert (who_got_what(mails), unreachable(game)) == ([(NATO, "report"), (PACT, "report")], [])
