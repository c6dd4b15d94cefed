"""Commands as people type them."""

import random
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import time_machine
from sqlmodel import col, select

from engine.forces import Side
from pbem.mail.reading.incoming import read_mail
from pbem.referee.commands.callers import PersonCall, SeatCall
from pbem.referee.commands.reader import read_commands
from pbem.referee.commands.registry import PERSON_COMMANDS, SEAT_COMMANDS
from pbem.referee.commands.wordings import IN_A_GAME, IN_THE_LOBBY
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.open_game import OpenGame
from pbem.referee.incoming.lobby_mail import lane_of
from pbem.referee.people import person_called
from pbem.store.tables import ChallengeRow, OutboxRow, Seat, now
from tests.support.club import on_sqlite
from tests.support.hosting import NATO, PACT, open_host, who_got_what

MARY = "mary@example.org"
BLANK = read_mail(b"From: a@example.org\r\n\r\n")


def phrasings():
    for line in Path(__file__).with_name("phrasings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            who = line.strip("[]")
        elif " => " in line and not line.startswith("#"):
            yield who, *line.split(" => ")


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """Mary is the host. Ann Lee plays Bob Ray, who has been offered a draw, in `trial`."""
    home = tmp_path_factory.mktemp("club")
    with (
        pytest.MonkeyPatch.context() as monkeypatch,
        open_host(home, monkeypatch) as host,
        time_machine.travel(now(), tick=False),
    ):
        host.config.host_address = MARY
        people = {MARY: "Mary", NATO: "Ann Lee", PACT: "Bob Ray", "poe@example.org": "Ann Poe"}
        for address, name in (people | {"cy@example.org": "Cy Orr"}).items():
            host.join(address, name)
        host.ask(MARY, "tournament create Winter Cup swiss 20.1\npost 20.1 called mine")
        host.ask(MARY, "tournament create spring swiss 20.1")
        host.serve(*(host.personal(address, "join winter") for address in list(people)[1:]))
        host.ask(NATO, "challenge Mary 20.1 called duel")
        host.ask("cy@example.org", "post 20.1 called spring")
        host.start()
        host.serve()
        yield host


@contextmanager
def tried(host, who, text):
    """A mail's commands, checked in a transaction that is then rolled back."""
    with host.database.transaction() as db:
        context, mail = Context(db, host.config), replace(BLANK, text=text)
        if who in list(Side):
            seats = {seat.side: seat for seat in db.exec(select(Seat))}
            game = OpenGame.open(context, context.game_of(seats[who]))
            calls = {side: SeatCall(context, seats[side], InReplyTo(None), game) for side in Side}
            if who == "pact":
                offer = replace(BLANK, text="offer draw")
                read_commands(offer, SEAT_COMMANDS, calls[Side.NATO]).run()
            yield db, read_commands(mail, SEAT_COMMANDS, calls[who]), game.close
        else:
            person = person_called(db, who)
            lane = lane_of(context, person, mail)
            call = PersonCall(context, person, InReplyTo(None), lane, PERSON_COMMANDS)
            yield db, read_commands(mail, PERSON_COMMANDS, call), lambda: None
        db.rollback()


def outcome(host, who, text):
    """The errors of a mail, or else its commands and all the letters that they cause."""
    with tried(host, who, text) as (db, commands, finish):
        if commands.errors:
            return "refused: " + " ".join(f"{e.reason}. {e.advice}" for e in commands.errors)
        if not commands.written:
            return "prose"
        commands.run()
        finish()
        unsent = select(OutboxRow).where(col(OutboxRow.sent_at).is_(None))
        # A new game's tokens and dice are drawn at random, so its terms stand for its reports.
        letters = [(r.recipient, "" if r.topic == "report" else r.letter) for r in db.exec(unsent)]
        offers = [row.model_dump(exclude={"id"}) for row in db.exec(select(ChallengeRow))]
        return sorted(letters), commands.words, offers, db.exec(select(Seat.level)).all()


@pytest.mark.slow
@pytest.mark.parametrize(("who", "typed", "meant"), list(phrasings()))
def test_a_phrasing_does_just_what_its_standard_form_does(club, who, typed, meant):
    got = outcome(club, who, typed)
    if meant.startswith("refused: "):
        assert got[:8] == "refused:" and meant.removeprefix("refused: ") in got
    elif meant == "prose":
        assert got == "prose"
    else:
        assert isinstance(got, tuple), got
        assert got == outcome(club, who, meant)


@pytest.mark.slow
def test_no_command_that_acts_runs_with_a_word_that_it_does_not_know(club):
    dice = random.Random(1)
    free = ("say", "display name", "help", "rule", "resign", "tournament create")
    free += ("tournament show", "tournament standings", "refused", "prose")
    for who, typed, meant in 3 * list(phrasings()):
        words = typed.partition("because")[0].split()
        if not meant.startswith(free):
            # Any word may be part of the name that stands before an address.
            stray = dice.choice(["not", "unless"] + ["zorp"] * ("@" not in typed))
            words.insert(dice.randint(0, len(words)), stray)
            line = " ".join(words) + " because x"
            with tried(club, who, line) as (_, commands, _):
                assert commands.errors or not commands.written, line


def test_every_wording_belongs_to_a_command():
    assert set(IN_THE_LOBBY) <= {each.words for each in PERSON_COMMANDS}
    assert set(IN_A_GAME) <= {each.words for each in SEAT_COMMANDS}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("who", "text", "words", "rest"),
    [
        ("Mary", "I'd like to play the computer.\nchallenge bot 20.2", ["challenge"], None),
        ("Mary", "Yes\nMy name is Mary Ash\naccept duel", ["accept"], None),
        ("Mary", "join winter\nmy games", ["tournament enter", "games"], None),
        ("nato", "I offer a draw.\noffer draw", ["offer draw"], None),
        ("nato", "I give up\nblow none", [], "I give up\nblow none"),
        ("nato", "Show me the map, please\nresend the report", [], "map\nresend"),
    ],
)
def test_a_line_is_read_in_the_light_of_the_others(club, who, text, words, rest):
    with tried(club, who, text) as (_, commands, _):
        assert (commands.errors, commands.words) == ([], words)
        assert rest in (None, commands.rest)


@pytest.mark.slow
def test_a_condition_on_the_next_line_stops_the_command(club):
    assert "condition" in outcome(club, "Mary", "start winter\nunless Bob objects")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "advice", "link"),
    [
        ("jion winter", "`tournament enter winter`", "tournament enter winter"),
        ("chalenge bot 20.1", "`challenge`", "challenge bot 20.1"),
        ("tournament stats winter", "`tournament start`", None),
        ("My friend says I should join winter", "", "tournament enter winter"),
        ("start nowhere", "`tournament start NAME [DATE]`", None),
        ("I resign", "latest report", None),
        ("show clock", "that game's latest report", None),
    ],
)
def test_an_unknown_command_gets_the_nearest(club, typed, advice, link):
    (answer,) = club.ask(MARY, typed)
    assert answer.kind == "lobby/no_commands" and advice in answer.errors[0].advice
    assert link is None or link in map(str.strip, answer.text.splitlines())


@pytest.mark.slow
def test_a_reason_reaches_those_who_hear_of_the_act_but_no_stranger(club):
    text = "tournament appoint winter new@example.org because <b>I am away</b>"
    letters, *_ = outcome(club, "Mary", text)
    told = {address for address, letter in letters if "I am away" in letter}
    assert {NATO, PACT} <= told and "new@example.org" in dict(letters).keys() - told
    for who, text, hearer in [("nato", "offer draw", PACT), ("Mary", "decline", NATO)]:
        letters, *_ = outcome(club, who, f"{text} because of the rain")
        assert any("of the rain" in letter for address, letter in letters if address == hearer)


@on_sqlite
@pytest.mark.slow
def test_a_reply_to_a_finished_game_finds_another_but_cannot_moderate(game):
    game.config.host_address = NATO
    assert game.write(NATO, "Rematch?")[0].kind != "lobby/offered"
    (asked,) = game.write(NATO, "I resign")
    game.write(NATO, f"resign {asked.body.facts['code']}")
    last = game.latest(NATO)
    assert game.serve(last.reply("enter Werneck\nwithdraw 35-1"))[0].kind != "refused"
    (refused,) = game.serve(last.reply("rematch\ndeclare result trial nato because I say so"))
    assert "a seat's token does not count" in refused.errors[0].reason
    mails = game.serve(last.reply("say Well played\nGood game! Rematch?"))
    assert (PACT, "lobby/challenged") in who_got_what(mails)
    assert any(mail.to == PACT and mail.says("Well played") for mail in mails)
    game.serve(last.reply("challenge you to 20.2"), last.reply("I'd like to play the computer"))
    offers = [(row.scenario_id, row.side, row.state) for row in game.rows(ChallengeRow)]
    assert offers == [("20.1", "pact", "open"), ("20.2", None, "open"), ("20.1", None, "accepted")]


@on_sqlite
@pytest.mark.slow
def test_a_newcomers_wish_is_offered_back_without_words_of_his_own(host):
    (welcome,) = host.serve(host.fresh(MARY, "I'd like to play the computer because BUY NOW"))
    assert welcome.body.facts["again"] == ["challenge bot"] and not welcome.says("BUY")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("my games", "accepted"),
        ("standings for winter", "accepted"),
        ("join spring", "refused"),
        ("jion winter", "refused"),
        ("rollback trial to 99 because x", "refused"),
    ],
)
def test_an_answer_from_the_lobby_gives_its_verdict(club, typed, verdict):
    (answer,) = club.ask(MARY, typed)
    assert answer.message["X-Pbem-Verdict"] == verdict


@pytest.mark.slow
def test_a_command_below_check_is_answered(club):
    report = next(mail for mail in club.mails if (mail.to, mail.kind) == (NATO, "report"))
    assert who_got_what(club.serve(report.reply("check\nshow clock"))) == [(NATO, "clock")]
