from contextlib import ExitStack
from dataclasses import replace
from itertools import count

import pytest

from engine.forces import Side
from pbem.archive.format import Chat, DiceJump, Orders
from pbem.archive.one_side import one_side
from pbem.archive.reader import read_archive
from pbem.archive.verify import fingerprints_in, verify
from pbem.failure import Failure
from pbem.referee.games.terms import read_terms
from pbem.referee.upkeep.restoring.restore import restore
from pbem.store.backups import write_backup
from pbem.store.tables.games import GameRow, Seat
from tests.pbem.archive.editing import members
from tests.pbem.archive.playing import Recorded, played
from tests.support.archiving import (
    PLAYERS,
    UNNAMED,
    attached,
    exported,
    fingerprint,
    imported,
    intervene,
    play,
    resign,
    zipped,
)
from tests.support.hosting import NATO, PACT, open_host, who_got_what
from tests.support.moderated import make_moderator

one_database = pytest.mark.parametrize("make_database", ["sqlite"], indirect=True)


@pytest.fixture
def new_host(tmp_path, monkeypatch, make_database):
    numbers = count()
    with ExitStack() as stack:
        yield lambda: stack.enter_context(
            open_host(tmp_path / f"host{next(numbers)}", monkeypatch, make_database())
        )


def test_an_unfinished_game_moves_to_another_referee_and_goes_on(game, new_host, tmp_path):
    play(game, 4)
    make_moderator(game)
    intervene(game)
    play(game, 1)
    game.write(PACT, "display name Red\nsay Your bridges look frail\nask everything")
    before = {address: game.write(address, "status")[0] for address in (NATO, PACT)}
    (file := tmp_path / "trial.zip").write_bytes(zipped(exported(game)))
    other = new_host()
    mails = imported(other, read_archive(file).games[0], PLAYERS)
    assert who_got_what(mails) == [(a, k) for a in (NATO, PACT) for k in ("game_moved", "report")]
    assert zipped(exported(other)) == file.read_bytes()
    for address, report in before.items():
        assert fingerprint(other.latest(address)) == fingerprint(report)
        assert other.latest(address).briefing == report.briefing
    kinds = [getattr(step, "act", step.kind) for step in exported(other).steps]
    assert kinds[5:9] == ["rollback", "rollback", "correction", "correction"]
    assert [(s.name, s.text) for s in exported(other).steps if isinstance(s, Chat)] == [
        ("Red", "Your bridges look frail")
    ]
    play(other, 4)
    after = exported(other)
    assert verify(after).difference is None and verify(after).rolls_checked
    reports = [mail for mail in game.mails + other.mails if mail.kind == "report"]
    known = fingerprints_in([after])
    assert [PLAYERS[known[fingerprint(mail)].side] for mail in reports] == [m.to for m in reports]


@one_database
@pytest.mark.slow
def test_both_players_get_a_game_that_is_played_out(host, tmp_path):
    recorded = Recorded()
    while recorded.game.awaited:
        before = recorded.archive()
        recorded.play(1)
    last = recorded.steps[-1]
    imported(host, before, PLAYERS)
    mails = host.write(PLAYERS[last.side], last.text)
    assert sorted(who_got_what(mails)) == [(NATO, "report"), (PACT, "report")]
    assert attached(mails[0], tmp_path).read_bytes() == attached(mails[1], tmp_path).read_bytes()
    assert mails[0].says("attached as sample.zip")
    file = attached(mails[0], tmp_path)
    [game] = read_archive(file).games
    assert game.header.result == recorded.archive().header.result
    assert game.steps[-2].events == last.events


def test_a_finished_game_imports_as_it_is(host, new_host, tmp_path):
    host.start(terms=read_terms("tournament", handicap=3, observers=False))
    host.serve()
    play(host, 3)
    [mail, _] = resign(host, NATO)
    file = attached(mail, tmp_path)
    [game] = read_archive(file).games
    assert (game.header.result.winner, game.header.result.how) == (Side.PACT, "resigned")
    assert (game.header.handicap, game.header.terms["observers"]) == (3, False)
    assert (verify(game).difference, verify(game).declared) == (None, "resigned")
    other = new_host()
    assert imported(other, game) == []
    assert zipped(exported(other)) == file.read_bytes()
    assert (other.summary().status, other.summary().result) == ("over", "pact")


@one_database
@pytest.mark.slow
def test_a_player_gets_only_his_own_history_while_the_game_goes_on(game, tmp_path):
    game.write(NATO, "Hello!\nblow none # ask me@example.net\nstatus\n\n-- \nSigned, Blue")
    play(game, 3)
    [mail] = game.write(NATO, "send archive")
    path = attached(mail, tmp_path)
    [history] = read_archive(path).games
    assert (mail.to, history.header.only, history.header.seed) == (NATO, Side.NATO, None)
    assert history.steps[1].text == "blow none # ask [removed]"
    assert not any(s.text for s in history.steps if isinstance(s, Orders) and s.side is Side.PACT)
    assert fingerprint(game.write(NATO, "status")[0]) in fingerprints_in([history])
    path.write_bytes(zipped(exported(game)))
    whole = b"".join(members(path).values()).decode()
    for private in ("@example", "Signed", "Hello", *(seat.token for seat in game.rows(Seat))):
        assert private not in whole


@one_database
@pytest.mark.slow
def test_a_restore_leaves_its_jump_of_the_dice_on_record(game, new_host, tmp_path):
    play(game, 2)
    write_backup(game.database, tmp_path / "backup.db")
    other = new_host()
    restore(tmp_path / "backup.db", other.database, other.config, other.mailbox)
    other.serve()
    just_restored = exported(other)
    assert isinstance(just_restored.steps[-1], DiceJump)
    third = new_host()
    imported(third, just_restored, PLAYERS)
    assert exported(third) == just_restored
    play(third, 8)
    found = verify(exported(third))
    assert found.difference is None and found.rolls_checked


@one_database
def test_what_cannot_be_imported_leaves_nothing(game):
    sound = played(mails=2)
    taken = replace(sound, header=sound.header.model_copy(update={"name": "TRIAL"}))
    for archive, players, words in (
        (sound, UNNAMED, "say who plays NATO with --nato"),
        (sound, {**PLAYERS, Side.PACT: "nonsense"}, "--pact"),
        (one_side(sound, Side.NATO), PLAYERS, "only NATO's history"),
        (taken, PLAYERS, "already a game called TRIAL"),
        (replace(sound, saved={}), PLAYERS, "does not verify"),
    ):
        with pytest.raises(Failure, match=words):
            imported(game, archive, players)
    assert len(game.rows(GameRow)) == 1
