"""Robots, strangers, bounces and limits."""

from datetime import timedelta

import pytest
import time_machine

from pbem.mail.limits import LARGEST_MAIL
from pbem.referee.upkeep.health import check_health
from pbem.store.tables.columns import now
from pbem.store.tables.mail import InboxRow, InboxState
from tests.support.hosting import HOST, NATO, PACT, who_got_what

HAND_OVER = [(NATO, "report"), (PACT, "report")]
STRANGER = "stranger@example.org"
WRONG_TOKEN = {"To": f"judge+{'a' * 16}.1@example.org"}


def test_strangers_and_robots_change_nothing_and_learn_nothing(game):
    saved, first = game.saved(), game.latest(NATO)
    for headers, warning in [
        ({"From": STRANGER}, "wrong_address"),
        ({"From": STRANGER}, None),
        ({"From": PACT}, "wrong_address"),
        ({"From": None}, "wrong_address"),
        ({"From": "fourth@example.org"}, None),
        (WRONG_TOKEN, "wrong_token"),
        ({"To": "judge@example.org"}, "wrong_token"),
        ({"From": STRANGER, **WRONG_TOKEN}, None),
        ({"From": "judge+other@example.org"}, None),
        ({"Auto_Submitted": "auto-replied"}, None),
        ({"List_Post": "<mailto:club@example.org>"}, None),
    ]:
        mails = game.serve(first.reply("blow none", **headers))
        assert who_got_what(mails) == ([(NATO, warning)] if warning else []), headers
    assert game.serve(first.raw) == []
    assert game.saved() == saved
    fates = {(row.state, row.text, row.raw) for row in game.rows(InboxRow)}
    assert fates == {(InboxState.IGNORED, "", None)}


def test_a_warning_can_be_answered_and_comes_again_only_after_its_owner_has_written(game):
    def anyone_could_write():
        return who_got_what(game.serve(game.fresh(NATO, "blow none", **WRONG_TOKEN)))

    assert (anyone_could_write(), anyone_could_write()) == ([(NATO, "wrong_token")], [])
    assert who_got_what(game.write(NATO, "blow none")) == HAND_OVER
    assert anyone_could_write() == [(NATO, "wrong_token")]


@pytest.mark.slow
def test_a_forgery_is_refused_only_on_the_word_of_the_trusted_server(game):
    def write(server):
        verdict = f"{server}; dmarc=fail header.from=example.org"
        return game.write(NATO, "help", Authentication_Results=verdict)[0]

    assert write("mx.example.org").kind == "help"
    game.config.imap.trusted_server = "mx.example.org"
    assert write("elsewhere.example.net").kind == "help"
    assert write("mx.example.org").says("found that it was not")


def bounce(message_id, action="failed"):
    return f"""From: MAILER-DAEMON@example.org
To: judge@example.org
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; example.org

Final-Recipient: rfc822; {NATO}
Action: {action}
Status: {"5.2.2" if action == "failed" else "4.4.1"}

--b
Content-Type: text/rfc822-headers

Message-ID: {message_id}

--b--
""".encode()


def test_a_bounce_of_our_own_mail_marks_the_seat_until_its_player_writes(game):
    game.config.host_address = HOST
    ours = game.latest(NATO).message["Message-ID"]
    assert game.serve(bounce("<other@example.org>"), bounce(ours, "delayed")) == []
    assert game.summary().problems == ()
    (alert,) = game.serve(bounce(ours), b"Received: again\n" + bounce(ours))
    problem = f"mail to {NATO} bounced (status 5.2.2)"
    assert (alert.to, alert.says(problem), game.summary().problems) == (HOST, True, (problem,))
    assert check_health(game.database, game.config).warnings == (f"trial: {problem}",)
    game.write(NATO, "help")
    assert game.summary().problems == ()


@pytest.mark.slow
def test_a_loop_with_an_unmarked_robot_ends(game):
    while game.write(NATO, "I am away until Monday."):
        assert len(game.mails) <= 13
    assert game.latest(NATO).says("will not answer more mails like this one until")
    assert who_got_what(game.write(NATO, "blow none")) == HAND_OVER


def test_past_the_daily_cap_only_reports_go(game):
    game.config.limits.answers_per_day = 2
    kinds = [[mail.kind for mail in game.write(NATO, "help end")] for _ in range(4)]
    assert kinds == [["help"], ["help"], ["too_many_answers"], []]
    assert who_got_what(game.write(NATO, "blow none")) == HAND_OVER
    with time_machine.travel(now() + timedelta(days=1, seconds=1)):
        assert who_got_what(game.write(NATO, "help end")) == [(NATO, "help")]


def test_the_hourly_limit_counts_neither_moves_nor_forgeries(game):
    game.config.limits.mails_per_hour = 2
    game.serve(*(game.latest(NATO).reply("help", **WRONG_TOKEN) for _ in range(3)))
    game.write(NATO, "blow none")
    mails = game.serve(*(game.latest(NATO).reply("help end") for _ in range(20)))
    assert [mail.kind for mail in mails] == ["help", "help", "too_many_mails"]
    with time_machine.travel(now() + timedelta(hours=1)):
        assert who_got_what(game.write(NATO, "help end")) == [(NATO, "help")]


def test_orders_edited_inside_the_quote_do_not_run_and_the_player_is_told(game):
    first, saved = game.latest(NATO), game.saved()
    raw = first.reply("standing react never")
    assert b">     blow none" in raw
    (told,) = game.serve(raw.replace(b">     blow none", b">     blow 4120-4121", 1))
    assert (told.to, game.saved()) == (NATO, saved)
    assert told.says("Quoted text never runs")
    assert told.says("> blow 4120-4121")


@pytest.mark.parametrize("sender", [NATO, STRANGER])
def test_only_a_player_is_told_that_his_mail_is_too_large(game, sender):
    path = game.mailbox.inbox / "large.eml"
    with path.open("wb") as file:
        file.write(game.latest(NATO).reply("blow none", From=sender))
        file.truncate(LARGEST_MAIL + 1)
    (told,) = game.serve()
    assert (told.to, told.says(f"more than {LARGEST_MAIL:,} bytes")) == (NATO, sender == NATO)
