"""Chat, notes, offers and endings. In 20.1 NATO blows bridges, the Pact plans, NATO deploys."""

import json
import re
import shlex
from dataclasses import replace
from itertools import permutations

import pytest

from engine.forces import Side
from pbem.catalog import Catalog
from pbem.failure import Failure
from pbem.referee.commands.reader import continuation
from pbem.referee.context import Context
from pbem.referee.games.endings import result_of
from pbem.referee.games.open_game import end_game
from pbem.referee.games.starting import start_game
from pbem.referee.games.terms import Terms, read_terms
from pbem.results import Ending, Result
from pbem.store.tables.game_status import LogEntry
from pbem.store.tables.games import GameRow, Submission
from tests.pbem.docs.pages import text_of
from tests.support.archiving import play
from tests.support.hosting import NATO, PACT, open_host, who_got_what

HAND_OVER = [(NATO, "report"), (PACT, "report")]
MANUAL = text_of("docs/playing/clocks-and-chat.md")
LONG = "say That was a fine move of yours, and I fear that it is all over in the"


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Like `game`, on SQLite alone."""
    with open_host(tmp_path, monkeypatch) as host:
        host.start()
        host.serve()
        yield host


def resign(host, address):
    (asked,) = host.write(address, "resign")
    return host.write(address, f"resign {asked.body.facts['code']}\nsay well played")


def test_every_table_works_on_every_database(host, clock):
    host.start(terms=read_terms("tournament"))
    host.serve()
    host.write(NATO, "blow none\nnote bridges\nsay hello\noffer pause 3 days\ntake leave 2 days")
    host.write(PACT, "accept pause\noffer draw")
    clock.wait(days=10)
    assert who_got_what(host.serve()) == [(PACT, "reminder")]
    assert all(mail.says("a draw. You both agreed") for mail in host.write(NATO, "accept draw"))
    acts = ["", "offer pause", "take leave", "agree pause", "offer draw", "end"]
    assert [entry.act for entry in host.rows(LogEntry)] == acts
    assert host.summary().result == "draw"


def test_chat_overtakes_nothing_and_stays_text(table):
    first, words = table.latest(NATO), ":) <b>{{ 7*7 }}</b> # pass"
    nato, pact = mails = table.write(PACT, f"Say {words}")
    assert who_got_what(mails) == [(NATO, "news"), (PACT, "news")]
    assert pact.says(words)
    assert nato.says(words)
    assert "<b>{{" not in nato.message.get_body(("html",)).get_content()
    assert who_got_what(table.serve(first.reply("blow none"))) == HAND_OVER
    assert table.write(NATO, "list messages")[0].says(words)


@pytest.mark.slow
def test_chat_with_a_hand_over_goes_in_the_report_and_follows_it_in_the_log(table):
    _, pact = mails = table.write(NATO, "say good luck\nblow none")
    assert who_got_what(mails) == HAND_OVER
    assert pact.says("Your opponent says: > good luck")
    (entry,), orders = table.rows(LogEntry), table.rows(Submission)[-1]
    assert (entry.role, entry.after_submission, orders.text) == ("nato", orders.id, "blow none")


def test_chat_does_not_show_whether_orders_went_with_it(table):
    table.write(NATO, "blow none")
    table.write(PACT, "plan 55 60 march")
    alone, beside = (
        table.write(NATO, f"say hm{more}") for more in ("", "\nplace 35-4 at Arnstein")
    )
    assert [m.text for m in alone if m.to == PACT] == [m.text for m in beside if m.to == PACT] != []


@pytest.mark.parametrize("words", ["say hi\nactivate 35", "check\nblow none\nsay hi", "say"])
@pytest.mark.slow
def test_nothing_is_said_by_a_mail_that_does_not_run(table, words):
    assert [mail.to for mail in table.write(NATO, words)] == [NATO]
    assert table.rows(LogEntry) == []


def test_a_wrapped_message_is_put_together_but_takes_no_order_with_it(table):
    assert table.write(NATO, f"{LONG}\nblow none")[0].says("Put a blank line between them")
    _, pact = table.write(NATO, f"{LONG}\nlong run.\nblow none")
    assert pact.says("all over in the long run.")
    assert not pact.says("blow none")


@pytest.mark.parametrize(
    ("lines", "found"),
    [
        (["say short", "Regards"], ([], None)),
        ([LONG, "", "Regards"], ([], None)),
        ([LONG, "say more"], ([], None)),
        ([LONG, "end."], ([], "end.")),
        ([LONG, "note my plan"], ([], "note my plan")),
        ([LONG, "mrach 35-1 to 4120"], ([], "mrach 35-1 to 4120")),
        ([f"{LONG} end.", "pass"], ([], None)),
        ([LONG + " and on" * 5, "pass"], ([], None)),
        ([LONG, LONG[4:], "long run", "Bob"], ([LONG[4:], "long run"], None)),
    ],
)
def test_what_goes_on_from_a_message(lines, found):
    assert continuation(lines, lambda line: line.startswith("note")) == found


@pytest.mark.slow
def test_chat_is_limited_and_never_uses_up_the_opponents_answers(table, monkeypatch):
    monkeypatch.setattr("pbem.referee.commands.announcing._MOST_A_DAY", 2)
    table.write(NATO, "say one")
    table.write(NATO, "say two")
    assert table.write(NATO, "say three")[0].errors
    table.config.limits.answers_per_day = 1
    assert who_got_what(table.write(PACT, "help end")) == [(PACT, "help")]


def test_notes_are_private_and_come_with_each_report(table):
    assert who_got_what(table.write(NATO, "note: feint north\nnote hold 4120")) == [(NATO, "news")]
    assert table.write(NATO, "remove note 3")[0].errors
    nato, pact = table.write(NATO, "remove note 2\nblow none")
    assert nato.body.affairs.notes == ("feint north",)
    assert nato.says("1. feint north")
    assert b"feint" not in pact.raw
    assert table.rows(LogEntry) == []


def test_no_slip_resigns(table):
    (asked,) = table.write(NATO, "resign")
    line = f"resign {asked.body.facts['code']}"
    slips = ["Resign yourself to defeat!", "I resign", "resign trial", f"{line}\nblow none"]
    for words in (*slips, f"check\n{line}", f"{line} or not"):
        assert [mail.to for mail in table.write(NATO, words)] == [NATO]
    assert not asked.says(line)
    table.write(PACT, line)
    table.write(NATO, "blow none")
    table.write(NATO, line)
    assert table.summary().status == "playing"


def test_a_resignation_ends_the_game_and_gives_the_seed(table):
    nato, pact = mails = resign(table, PACT)
    assert who_got_what(mails) == HAND_OVER
    assert nato.says("You win. Your opponent has resigned.")
    assert nato.says("The victory points did not decide it. At that moment you had")
    assert nato.says("well played")
    assert pact.says("NATO wins. You have resigned.")
    assert pact.says(table.rows(GameRow)[0].seed.hex())
    assert (table.summary().status, table.summary().result) == ("over", "nato")
    assert who_got_what(table.write(NATO, "blow none")) == [(NATO, "game_over")]
    assert table.write(NATO, "status")[0].says("Your opponent has resigned.")
    assert table.write(NATO, "offer draw")[0].says("The game is over")
    assert len(table.write(NATO, "say thanks")) == 2


def test_the_last_report_shows_the_enemys_steps(table):
    play(table, 4, "trial")
    assert None in [unit.steps for unit in table.latest(NATO).briefing.view.units]
    nato, _ = resign(table, PACT)
    enemies = [unit for unit in nato.briefing.view.units if unit.id.startswith("55-")]
    assert enemies and all(unit.steps is not None for unit in enemies)
    assert nato.says(f"{enemies[0].id} ({enemies[0].steps})")


def test_a_mail_ends_a_game_in_one_way_only(table):
    table.write(PACT, "offer draw")
    code = table.write(NATO, "resign")[0].body.facts["code"]
    for lines in permutations((f"resign {code}", "accept draw")):
        assert table.write(NATO, "\n".join(lines))[0].errors
    mails = table.write(NATO, f"resign {code}\ndecline draw\noffer pause 2 days\ntake leave 1 day")
    assert (who_got_what(mails), mails[1].body.affairs.offers) == (HAND_OVER, ())


@pytest.mark.slow
def test_a_handicap_decides_a_game_that_the_defaults_play_out(host, clock):
    files = Catalog().files("20.1")
    later = r"(?s)\[\[(support\]\]|reinforcement\]\]\nturn = [23]).*?\n\n"
    text = re.sub(later, "", files.scenario.text).replace("turns = 5", "turns = 1")
    files = replace(files, scenario=replace(files.scenario, text=text))
    terms = read_terms(bank="1 day", expiry="standing", handicap=-90)
    players = {Side.NATO: NATO, Side.PACT: PACT}
    start_game(host.database, host.config, "trial", files, players, terms=terms)
    while host.serve() and host.summary().awaited:
        clock.wait(days=2)
    assert (host.summary().result, host.summary().ending) == ("pact", "played")
    assert host.latest(PACT).says("The handicap adds 90 points to the score of the Pact.")


def test_every_line_in_the_manual_works(table):
    rows = MANUAL.partition("| Line | Does |")[2].partition("\n\n")[0].splitlines()
    lines = [line for row in rows[2:] for line in re.findall("`(.+?)`", row.split("|")[1])]
    assert lines[-1] == "resign"
    for line in (lines[-1], *lines[:-1]):
        verb, _, kind = line.partition(" ")
        if verb == "accept":
            table.write(NATO, f"offer {kind} {'3 days' if kind == 'pause' else ''}")
        mails = table.write(PACT if verb in ("accept", "decline") else NATO, line)
        assert mails, line
        assert not {mail.kind for mail in mails} & {"refusal", "no_orders", "set_aside"}, line
    assert table.summary().ending == "agreed"


@pytest.mark.slow
def test_the_manuals_games_get_their_terms(pbem):
    pbem("init . --local")
    for command in re.findall("^pbem (.*)", text_of("docs/hosting/starting-games.md"), re.M):
        pbem("", *shlex.split(command))
    assert "bank 14 days, increment 7 days, expiry forfeit, leave 14 days, no auto" in pbem(
        "game show cup"
    )
    terms = json.loads(pbem("game show club --json"))["terms"]
    assert (terms["bank"], terms["expiry"], terms["auto"]) == ("10 days", "standing", True)


def test_the_seed_waits_until_the_secrets_may_be_opened(host, clock, monkeypatch):
    host.start()
    host.serve()
    seed = host.rows(GameRow)[0].seed.hex()
    with monkeypatch.context() as patch:
        patch.setattr("pbem.referee.games.endings.secrets_open", lambda *_: False)
        assert resign(host, PACT)[0].says("stays secret until the other game")
        clock.wait(days=1)
        host.write(NATO, "status\nresend")
        assert not any(mail.says(seed) for mail in host.mails)
    for told in ([NATO, PACT], []):
        clock.wait(days=1)
        assert [mail.to for mail in host.serve() if mail.says(seed)] == told


@pytest.mark.slow
def test_a_draw_can_be_declined_and_lapses_when_the_opponent_plays_on(table):
    table.write(NATO, "offer draw")
    assert table.write(NATO, "accept draw")[0].errors
    assert table.write(PACT, "decline draw")[0].says("Your opponent declines the draw.")
    assert table.write(PACT, "accept draw")[0].errors
    table.write(NATO, "blow none")
    assert table.write(PACT, "plan 55 60 march\noffer draw")[1].says("opponent offers a draw")
    assert table.write(NATO, "place 35-4 at Arnstein\naccept draw")[0].errors
    table.write(NATO, "place 35-4 at Arnstein")
    assert table.write(NATO, "accept draw")[0].says("No offer of a draw is open")
    assert table.summary().status == "playing"


@pytest.mark.slow
def test_the_computer_takes_a_pause_and_a_resignation_but_no_draw(table):
    table.start("solo", pact="bot")
    table.serve()
    assert table.write(NATO, "offer draw")[0].says("plays every game to its end")
    assert table.write(NATO, "offer pause a week")[0].says("The pause is agreed")
    assert who_got_what(resign(table, NATO)) == [(NATO, "report")]


def test_terms_can_forbid_auto(table):
    table.start("strict", terms=Terms(auto=False))
    assert table.serve()[0].says("Not allowed:")
    assert table.write(NATO, "auto")[0].says("terms of this game do not allow")
    table.write(NATO, "blow none")
    assert not re.search(r"\bauto\b", table.write(PACT, "plan 55 60 march")[1].text)


@pytest.mark.parametrize("saved", [None, "{}"])
@pytest.mark.slow
def test_a_result_can_be_declared_even_if_the_game_no_longer_loads(table, saved):
    result = Result(ending=Ending.DECLARED, winner=Side.PACT)
    with table.database.transaction() as db:
        row = db.get_one(GameRow, 1)
        row.saved = saved or row.saved
        end_game(Context(db, table.config), row, result, "as <agreed>")
        assert result_of(db, 1) == result
    nato, _ = table.serve()
    assert nato.says("The Pact wins. A moderator has declared this result.")
    assert nato.says("> as <agreed>")
    assert nato.says(row.seed.hex())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"clock": "blitz"}, "there is no clock 'blitz'"),
        ({"expiry": "forfeit"}, "never runs out"),
        ({"bank": "soon"}, "not a length of time"),
        ({"leave": "36h"}, "whole days"),
        ({"clock": "tournament", "expiry": "lose"}, "there is no expiry"),
        ({"clock": "tournament", "expiry": "computer", "auto": False}, "without `auto`"),
    ],
)
def test_bad_terms_are_refused(words, cause):
    with pytest.raises(Failure, match=cause):
        read_terms(**words)
