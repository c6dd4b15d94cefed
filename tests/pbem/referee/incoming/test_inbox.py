import re
import tomllib
from datetime import timedelta
from pathlib import Path

import pytest
from sqlmodel import delete

from pbem.mail.transport.interfaces import WITHHELD, Arrival, Position
from pbem.referee.games.open_game import OpenGame
from pbem.referee.incoming.crashed_mail import mails_aside, run_again, trace_of
from pbem.referee.incoming.inbox import Inbox
from pbem.store.database import StoreTrouble, game_lane
from pbem.store.tables.columns import now
from pbem.store.tables.games import Submission
from pbem.store.tables.mail import InboxRow, InboxState, OutboxRow
from tests.support.hosting import HOST, NATO, PACT, who_got_what

SAMPLES = Path(__file__).parents[3] / "mail-samples"
HAND_OVER = [(NATO, "report"), (PACT, "report")]


def without_number(mail):
    return re.sub(r"\.\d+@", "@", mail.message["Reply-To"])


def test_of_the_samples_only_those_that_a_player_wrote_are_answered(host):
    host.start(nato="anna@example.org")
    address = without_number(host.serve()[0]).encode()
    inbox = Inbox(host.database, host.config)
    files = tomllib.loads((SAMPLES / "expected.toml").read_text("utf-8"))["files"]
    for name, expected in files.items():
        raw = (SAMPLES / name).read_bytes().replace(b"judge+TOKEN@example.org", address)
        with host.database.transaction() as db:
            db.exec(delete(OutboxRow))
        inbox.keep(Arrival(raw, now()))
        while inbox.handle_next():
            pass
        answer = ("anna@example.org", "doubt" in expected)
        answers = [(row.recipient, row.topic == "doubt") for row in host.rows(OutboxRow)]
        assert answers == [answer] * (expected["kind"] == "orders"), name


def test_the_answer_goes_to_the_seat_and_not_to_reply_to(game):
    mails = game.write(NATO, "status", Reply_To="stranger@example.org")
    assert who_got_what(mails) == [(NATO, "report")]


def test_one_address_may_hold_both_seats(host):
    host.start(pact=NATO)
    nato, _ = host.serve()
    _, pact = host.serve(nato.reply("blow none"))
    assert pact.briefing.view.side == "pact"


@pytest.mark.parametrize("headers", [{}, {"Message_ID": None}])
def test_a_mail_delivered_again_takes_effect_once(game, headers):
    raw = game.latest(PACT).reply("standing react never", **headers)
    assert len(game.serve(raw, raw, b"Received: by another way\n" + raw)) == 1
    assert game.serve(raw) == []
    assert [row.text for row in game.rows(Submission)] == ["", "standing react never"]


def test_a_message_id_used_twice_is_not_a_copy(game):
    game.write(NATO, "status", Message_ID="<same@example.org>")
    assert who_got_what(game.write(NATO, "blow none", Message_ID="<same@example.org>")) == HAND_OVER


@pytest.mark.slow
def test_without_a_number_the_mail_replied_to_tells_the_question(game):
    old = game.latest(NATO)
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    (refused,) = game.serve(old.reply("place rest\nend", To=without_number(old)))
    assert refused.errors
    assert who_got_what(game.write(NATO, "place rest\nend", To=without_number(old))) == HAND_OVER


@pytest.mark.slow
def test_failing_that_it_answers_the_last_question_sent_before_it_arrived(game):
    old, before = game.latest(NATO), now()
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    early, late = (game.fresh(NATO, "place rest\nend", To=without_number(old)) for _ in range(2))
    Inbox(game.database, game.config).keep(Arrival(early, before))
    (refused,) = game.serve()
    assert refused.errors
    assert who_got_what(game.serve(late)) == HAND_OVER


@pytest.mark.slow
def test_without_plus_addresses_the_token_travels_in_a_steady_subject(host):
    host.config.plus_addresses = False
    host.start()
    first, _ = host.serve()
    assert first.message["Reply-To"] == "judge@example.org"
    second, _ = host.write(NATO, "blow none")
    assert second.message["Subject"] == first.message["Subject"]
    host.write(PACT, "plan 55 60 march")
    assert host.serve(first.reply("place rest\nend"))[0].errors
    assert who_got_what(host.write(NATO, "place rest\nend")) == HAND_OVER


def test_a_mail_that_cannot_be_parsed_is_ignored_and_the_next_goes_on(game):
    nested = b"".join(
        b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(1200)
    )
    assert who_got_what(game.serve(nested, game.latest(NATO).reply("blow none"))) == HAND_OVER
    aside, handled = game.rows(InboxRow)
    assert (aside.state, aside.raw) == (InboxState.IGNORED, None)
    assert (handled.state, handled.raw, handled.text) == (InboxState.HANDLED, None, "blow none")


def test_a_mail_that_crashes_is_set_aside_whole_and_can_be_run_again(game, monkeypatch, caplog):
    def crash(open_game):
        close(open_game)
        if open_game.row.name == "trial":
            raise KeyError("a secret")

    close, orders = OpenGame.close, game.latest(NATO).reply("blow all")
    game.config.host_address = HOST
    game.start("other")
    other, _ = game.serve()
    saved = game.saved()[0]
    with monkeypatch.context() as patch:
        patch.setattr(OpenGame, "close", crash)
        mails = game.serve(orders, other.reply("blow none"))
    assert who_got_what(mails) == [(NATO, "set_aside"), (HOST, "alerts/set_aside"), *HAND_OVER]
    assert (game.saved()[0], len(game.rows(Submission))) == (saved, 3)
    assert "a secret" not in caplog.text + mails[0].text + mails[1].text
    with game.database.reading() as db:
        (aside,) = mails_aside(db)
    assert (aside.game, aside.sender, aside.cause) == ("trial", NATO, "KeyError")
    assert mails[1].says(f"pbem mail retry {aside.id}")
    assert "a secret" in trace_of(game.database, aside.id)
    run_again(game.database, aside.id)
    assert who_got_what(game.serve()) == HAND_OVER


def test_a_mail_that_crashes_the_reader_is_kept_and_the_host_is_told(game, monkeypatch):
    game.config.host_address = HOST
    for module in ("inbox", "crashed_mail"):
        monkeypatch.setattr(f"pbem.referee.incoming.{module}.read_mail", None)
    assert who_got_what(game.write(NATO, "blow none")) == [(HOST, "alerts/set_aside")]
    assert b"blow none" in game.rows(InboxRow)[0].raw


def test_a_game_that_is_in_other_hands_waits_in_order_while_the_rest_go_on(game):
    first = game.latest(NATO)
    game.start("other")
    other, _ = game.serve()
    with game.database.transaction(game_lane(1)):
        mails = game.serve(first.reply("help"), first.reply("status"), other.reply("help"))
    assert [mail.message["Subject"] for mail in mails] == [other.message["Subject"]]
    assert [mail.kind for mail in game.serve()] == ["help", "report"]


@pytest.mark.slow
def test_a_mail_is_not_blamed_for_the_databases_trouble(game, monkeypatch):
    def full(_):
        raise StoreTrouble("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(StoreTrouble):
        patch.setattr(OpenGame, "close", full)
        game.write(NATO, "blow none")
    assert who_got_what(game.serve()) == HAND_OVER


def test_a_renumbered_mailbox_is_rescanned_without_repeating_a_mail(game):
    inbox, raw = Inbox(game.database, game.config), game.latest(NATO).reply("status")
    inbox.keep(Arrival(raw, now(), Position("INBOX", 1, 7, "a")))
    assert (inbox.stamps("INBOX", 1), inbox.stamps("INBOX", 2)) == ({7: "a"}, {})
    inbox.keep(Arrival(raw, now() + timedelta(days=1), Position("INBOX", 2, 1, "b")))
    assert (inbox.stamps("INBOX", 2), len(game.serve())) == ({1: "b"}, 1)


def test_the_host_hears_once_of_a_mail_that_the_server_withholds(host):
    host.config.host_address = HOST
    inbox, at = Inbox(host.database, host.config), Position("INBOX", 1, 7, WITHHELD)
    for _ in range(2):
        inbox.withheld(at, now())
    (alert,) = host.serve()
    assert (alert.to, inbox.stamps("INBOX", 1)) == (HOST, {7: WITHHELD})
    assert alert.says("will not hand over a mail that arrived in INBOX")
