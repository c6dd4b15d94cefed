"""Addresses and tokens, and how commands stand among orders."""

from datetime import timedelta
from typing import get_args

import pytest
import time_machine

from pbem.language.requests import Auto, Check, Confirm, Request
from pbem.referee.commands.registry import SEAT_COMMANDS
from pbem.referee.commands.table import Command, Query
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow, Hold, Seat, Submission
from tests.support.hosting import NATO, PACT, allowing, who_got_what

HAND_OVER = [(NATO, "report"), (PACT, "report")]
NEW = "new@example.org"


@pytest.mark.slow
def test_an_added_address_counts_once_it_is_confirmed_and_gets_nothing(game):
    first = game.latest(NATO)
    request, listed = game.write(NATO, f"Add address: New@example.org<mailto:{NEW}>.")
    assert who_got_what([request, listed]) == [(NEW, "confirm_address"), (NATO, "addresses")]
    assert game.rows(Seat)[0].token.encode() not in request.raw
    assert who_got_what(game.serve(first.reply("help", From=NEW))) == [(NATO, "wrong_address")]
    assert game.serve(request.reply("I am away"), request.reply("confirm", From=PACT)) == []
    assert who_got_what(game.serve(request.reply("Confirm."))) == [(NATO, "address_confirmed")]
    assert who_got_what(game.serve(first.reply("blow none", From=NEW))) == HAND_OVER
    assert game.write(NATO, "list addresses")[0].says(f"{NEW} may also give orders")
    game.write(NATO, f"remove address {NEW}")
    assert who_got_what(game.write(NATO, "help", From=NEW)) == [(NATO, "wrong_address")]


def test_a_changed_address_gets_the_game_and_the_old_one_is_told(game):
    game.config.plus_addresses = False
    first = game.latest(NATO)
    request, asked = game.write(NATO, f"change address to {NEW}")
    (listed,) = game.serve(asked.reply(allowing(asked)))
    assert listed.says("Then it will get the reports instead.")
    assert who_got_what(game.serve(request.reply("confirm"))) == [
        (NATO, "address_confirmed"),
        (NEW, "address_confirmed"),
        (NEW, "report"),
    ]
    assert who_got_what(game.serve(first.reply("blow none"))) == [(NEW, "wrong_address")]
    assert who_got_what(game.write(NEW, "blow none")) == [(NEW, "report"), (PACT, "report")]


def test_the_new_address_may_confirm_before_the_old_one_allows_it(game):
    request, asked = game.write(NATO, f"change address {NEW}")
    assert who_got_what(game.serve(request.reply("confirm"))) == [(NEW, "address_change_waits")]
    assert who_got_what(game.serve(asked.reply(allowing(asked))))[-1] == (NEW, "report")


def test_one_who_has_only_the_token_cannot_take_the_seat_if_the_old_address_stops_him(game):
    seen = game.latest(NATO)
    request, asked = game.serve(seen.reply(f"change address {NEW}"))
    (waits,) = game.serve(request.reply("confirm"))
    assert asked.body.facts["code"].encode() not in request.raw + waits.raw
    assert game.serve(seen.reply("allow change abcdefgh"))[0].kind == "refusal"
    assert game.serve(asked.reply("renew token"))[0].says(f"use {NEW} has been dropped")
    with time_machine.travel(now() + timedelta(days=4)):
        assert game.serve(waits.reply("confirm")) == []
    assert game.rows(Seat)[0].address == NATO


def test_a_player_who_has_lost_his_old_mailbox_moves_after_three_days(game):
    request, _ = game.write(NATO, f"change address {NEW}")
    with time_machine.travel(now() + timedelta(days=2, hours=23)):
        (waits,) = game.serve(request.reply("confirm"))
    with time_machine.travel(now() + timedelta(days=3, minutes=1)):
        assert who_got_what(game.serve(waits.reply("confirm")))[-1] == (NEW, "report")


@pytest.mark.parametrize("words", ["blow none", "blow 9999", "Hello"])
def test_a_reply_that_others_get_too_renews_its_token(game, words):
    first = game.latest(NATO)
    renewed, answer, *_ = game.serve(first.reply(words, Cc=f"Bruno <{PACT}>"))
    assert renewed.says(f"Your mail also went to {PACT}") and answer.echoed == [words]
    assert who_got_what(game.serve(first.reply("help"))) == [(NATO, "wrong_token")]
    assert who_got_what(game.serve(answer.reply("help"))) == [(NATO, "help")]


def test_a_copy_to_himself_or_the_referee_renews_nothing(game):
    mails = game.write(NATO, "blow none", Cc=f"{NATO}, {game.config.address}")
    assert who_got_what(mails) == HAND_OVER


def test_a_members_token_is_renewed_likewise(game):
    game.join(NEW)
    token = game.person(NEW).token
    assert game.ask(NEW, "games", Cc=PACT)[0].says(f"Your mail also went to {PACT}")
    assert game.person(NEW).token != token


@pytest.mark.slow
def test_a_request_for_confirmation_is_rationed_and_lapses(game):
    game.write(NATO, f"add address {NEW}\nadd address new+twice@example.org")
    (refusal,) = game.write(PACT, "add address new+again@example.org")
    assert "has had the one mail" in refusal.errors[0].reason
    assert [mail.to for mail in game.mails if mail.kind == "confirm_address"] == [NEW]
    for number in range(3):
        mails = game.write(NATO, f"add address other{number}@example.org")
    assert "3 times today" in mails[0].errors[0].reason
    with time_machine.travel(now() + timedelta(days=8)):
        assert game.write(NEW, "confirm") == []


def test_a_renewed_token_is_in_the_report_of_the_same_mail_and_ends_the_old(game):
    first = game.latest(NATO)
    renewed, report, _ = game.write(NATO, "blow none\nRenew token.")
    assert (renewed.kind, report.echoed) == ("token_renewed", ["blow none", "Renew token."])
    assert game.rows(Submission)[-1].text == "blow none"
    assert who_got_what(game.serve(first.reply("help"))) == [(NATO, "wrong_token")]
    assert who_got_what(game.serve(report.reply("help"))) == [(NATO, "help")]


def test_one_bad_line_of_either_kind_runs_nothing_and_keeps_its_number(game):
    saved, token = game.saved(), game.rows(Seat)[0].token
    for words, lines in [
        ("renew token\nmarch 35-9 to 4120", [2]),
        ("renew token\nblow 4321/4421", [2]),
        ("blow none\nadd address nobody\nrenew token twice", [2, 3]),
        (f"add address judge+x@example.org\nadd address {NATO}\nremove address {NEW}", [1, 2, 3]),
        (f"add address {NEW} other@example.org", [1]),
        ("renew token\n" * 100, [11]),
    ]:
        (refusal,) = game.write(NATO, words)
        assert [error.line for error in refusal.errors] == lines
    (checked,) = game.write(NATO, "check\nrenew token\nblow none")
    assert [warning.line for warning in checked.body.echo.verdict.warnings] == [2]
    assert game.saved() == saved
    assert who_got_what(game.write(NATO, "confirm\nAddress: 1 High Street")) == HAND_OVER
    assert game.rows(Seat)[0].token == token


def test_commands_work_in_a_held_game(game):
    with game.database.transaction() as db:
        db.get_one(GameRow, 1).hold = Hold.RESTORE
    assert [mail.kind for mail in game.write(NATO, "add address")] == ["refused", "game_held"]
    assert [mail.kind for mail in game.write(NATO, "renew token")] == ["token_renewed", "game_held"]


def test_help_lists_every_topic_and_explains_every_command(game):
    (crib,) = game.write(NATO, "help")
    commands = [each for each in SEAT_COMMANDS if isinstance(each, Command)]
    for topic in {command.topic for command in commands}:
        assert topic in crib.text.partition("More help")[2]
        (page,) = game.write(NATO, f"help {topic}")
        assert all(page.says(c.words) for c in commands if c.topic == topic)


def test_commands_and_queries_share_one_cap(game):
    ten = ["help draw"] * 8 + ["help march", "help routes"]
    assert len(game.write(NATO, "\n".join(ten))) == 1
    (refusal,) = game.write(NATO, "\n".join([*ten, "help split"]))
    assert refusal.says("One mail may hold 10 commands at most")


def test_every_request_but_those_on_orders_is_in_the_table():
    listed = {each.request for each in SEAT_COMMANDS if isinstance(each, Query)}
    assert set(get_args(Request)) - listed == {Check, Confirm, Auto}
