"""What observers get, and when."""

import re
from random import Random

import pytest
from sqlmodel import delete

from engine.events import TurnBegan
from pbem.bot.players import PLAYERS
from pbem.maps.painter import Painter
from pbem.referee.context import Context
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.terms import Terms
from pbem.referee.lobby.observer_view import scene_of, story_of
from pbem.store.tables.games import GameRow, Seat
from pbem.store.tables.lobby import ObserverRow
from pbem.store.tables.mail import OutboxRow
from tests.support.hosting import NATO, PACT

OLGA = "olga@example.org"
DRAW_WHOLE = Painter.whole


def answer_one_question(host, rng):
    """Returns whether that handed over, and all that an observer could then be shown."""
    with host.database.transaction() as db:
        row = db.get_one(GameRow, 1)
        open_game, side = OpenGame.open(Context(db, host.config), row), row.awaited
        text = PLAYERS["auto"](open_game.game.briefing(side), rng)
        assert not open_game.submit(open_game.seats[side], open_game.read(text)).errors
        open_game.close()
        db.exec(delete(OutboxRow).where(OutboxRow.sent_at.is_(None)))
        scene = scene_of(db, row, secrets=False)
        return row.awaited is not side, (scene, story_of(db, row, scene, 0, 9))


def resign(host, address):
    (asked,) = host.write(address, "resign")
    host.write(address, f"resign {asked.body.facts['code']}")


def test_an_observer_sees_no_pause_and_no_secret_until_the_end(clock, game):
    game.join(OLGA)
    assert game.ask(OLGA, "games")[0].says("watch trial")
    (first,) = game.ask(OLGA, "watch Trial")
    assert first.says("It is the set-up")
    rng, before, pauses = Random(1), None, 0
    while before is None or before[0].view.tracks.turn < 2:
        handed_over, shown = answer_one_question(game, rng)
        assert (shown != before) == handed_over
        before, pauses = shown, pauses + (not handed_over)
    assert pauses
    clock.wait(minutes=1)
    (bulletin,) = (mail for mail in game.serve() if mail.to == OLGA)
    view, story = bulletin.body.view, bulletin.text.partition("What happened")[2]
    assert (bulletin.to, TurnBegan(2) in bulletin.body.events) == (OLGA, True)
    assert "steps unknown" in story and not re.search(r"\b(your?|None|dummy\))\b", story, re.I)
    assert [each.get_filename() for each in bulletin.message.iter_attachments()] == ["map.png"]
    assert not any(seat.token.encode() in bulletin.raw for seat in game.rows(Seat))
    assert DRAW_WHOLE(Painter(None), view, bulletin.body.events).startswith(b"\x89PNG")
    clock.wait(minutes=1)
    assert game.serve() == []

    resign(game, PACT)
    clock.wait(minutes=1)
    game.serve()
    last = game.latest(OLGA)
    assert last.says("NATO has won") and not last.says("steps unknown")
    assert "trial.zip" in [part.get_filename() for part in last.message.walk()]
    assert game.rows(ObserverRow) == []


@pytest.mark.slow
def test_a_closed_pair_stays_closed_to_observers(clock, game, monkeypatch):
    game.join(OLGA)
    with monkeypatch.context() as patch:
        patch.setattr("pbem.referee.lobby.observers.secrets_open", lambda *_: False)
        resign(game, NATO)
        (closed,) = game.ask(OLGA, "watch trial")
        assert closed.says("Its secrets follow") and b"trial.zip" not in closed.raw
        clock.wait(minutes=1)
        assert game.serve() == []
    clock.wait(minutes=1)
    assert [mail.body.view.secrets for mail in game.serve()] == [True]


@pytest.mark.slow
def test_watching_can_be_banned_and_stopped(game):
    game.start("private", terms=Terms(observers=False))
    game.serve()
    game.join(OLGA)
    assert not game.ask(OLGA, "games")[0].says("private")
    assert "without observers" in game.ask(OLGA, "watch private")[0].errors[0].reason
    (bulletin,) = game.ask(OLGA, "watch trial")
    assert game.serve(bulletin.reply("blow none"))[0].kind == "lobby/no_commands"
    game.serve(bulletin.reply("unwatch trial"))
    assert game.rows(ObserverRow) == []


def test_a_fault_in_one_game_holds_up_no_bulletin_of_another(clock, game, monkeypatch):
    game.start("second", "a@example.org", "b@example.org")
    game.serve()
    game.join(OLGA)
    game.ask(OLGA, "watch trial\nwatch second")
    for address in (NATO, "a@example.org"):
        resign(game, address)

    def faulty(db, row, secrets):
        assert row.name != "trial"
        return scene_of(db, row, secrets=secrets)

    monkeypatch.setattr("pbem.referee.lobby.observers.scene_of", faulty)
    clock.wait(minutes=2)
    (bulletin,) = game.serve()
    assert (bulletin.to, "second" in bulletin.message["Subject"]) == (OLGA, True)
