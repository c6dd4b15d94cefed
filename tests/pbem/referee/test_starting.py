import json

import pytest
from sqlmodel import delete, update

from engine.dice import commitment
from engine.game import RULES_VERSION, CannotResume, Game
from pbem.failure import Failure
from pbem.referee.games.open_game import resume
from pbem.referee.games.terms import Terms
from pbem.store.tables.games import DataFileRow, EntryKind, GameRow, HistoryEntry, Seat, Submission
from tests.support.hosting import NATO, PACT, who_got_what


def refuse_to_load(*_):
    raise CannotResume("the question comes out differently")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"name": "TRIAL"}, "already a game"),
        ({"name": "new", "terms": Terms(chemical=True)}, "--chemical needs an Advanced scenario"),
        ({"name": "two\nlines"}, "cannot name a game"),
        ({"name": "new", "nato": "nobody"}, "--nato: 'nobody' is not a plain mail address"),
        ({"name": "new", "pact": "Judge@example.org"}, "--pact: .* the referee's own address"),
    ],
)
@pytest.mark.slow
def test_a_game_that_cannot_start_leaves_nothing(game, arguments, words):
    with pytest.raises(Failure, match=words):
        game.start(**arguments)
    assert (len(game.rows(GameRow)), game.serve()) == (1, [])


def test_seeds_and_tokens_are_random_unless_the_host_fixes_the_seed(host):
    for name, seed in {"a": None, "b": None, "c": 7, "d": 7}.items():
        host.start(name, seed=seed)
    a, b, c, d = host.rows(GameRow)
    assert (len(a.seed), a.seed == b.seed, c.seed == d.seed) == (32, False, True)
    assert [mail.body.guessable for mail in host.serve()] == [False] * 4 + [True] * 4
    assert len({seat.token for seat in host.rows(Seat)}) == 8
    assert len(host.rows(DataFileRow)) == 3


def test_a_game_keeps_its_variant_and_its_options(host):
    with pytest.raises(Failure, match=r"31\.1 has no gas"):
        host.start("advanced", scenario="31.1", terms=Terms(chemical=True))
    host.start("advanced", scenario="31.3", terms=Terms(chemical=True))
    host.start("standard", scenario="31.1-standard")
    with host.database.reading() as db:
        games = [(row, *resume(db, row)) for row in host.rows(GameRow)]
    assert [(s.advanced, row.chemical, g.state.tracks.chemical) for row, s, g in games] == [
        (True, True, True),
        (False, False, False),
    ]


@pytest.mark.slow
def test_the_history_is_kept_and_play_does_not_need_it(game):
    game.write(NATO, "Good evening\nblow none")
    game.write(PACT, "plan 55 60 march")
    game.write(NATO, "place rest\nend")
    game.write(PACT, "auto")
    submissions = game.rows(Submission)
    assert [(row.side, row.by_computer) for row in submissions] == [
        (None, False),
        ("nato", False),
        ("pact", False),
        ("nato", False),
        ("pact", True),
    ]
    assert (submissions[1].text, submissions[1].rules_version) == ("blow none", RULES_VERSION)
    entries = game.rows(HistoryEntry)
    assert {entry.kind for entry in entries} >= set(EntryKind) - {EntryKind.ROLL}
    assert all(json.loads(entry.data) for entry in entries)
    with game.database.transaction() as db:
        db.exec(delete(HistoryEntry))
    assert game.write(NATO, "status")[0].kind == "report"


def test_a_game_that_cannot_be_resumed_is_held_until_it_can(game, monkeypatch):
    saved = game.saved()
    with monkeypatch.context() as patch:
        patch.setattr(Game, "load", refuse_to_load)
        assert who_got_what(game.write(NATO, "blow none")) == [(NATO, "game_held")]
        assert who_got_what(game.write(PACT, "status")) == [(PACT, "game_held")]
    summary = game.summary()
    assert (summary.status, summary.problems) == ("held", ("the question comes out differently",))
    assert game.saved() == saved
    assert who_got_what(game.serve()) == [(NATO, "report")]
    assert len(game.write(NATO, "blow none")) == 2


def test_a_game_whose_own_files_no_longer_load_is_held(game):
    with game.database.transaction() as db:
        db.exec(update(DataFileRow).where(DataFileRow.name == "map.toml").values(text="["))
    assert who_got_what(game.write(NATO, "blow none")) == [(NATO, "game_held")]
    assert "map.toml" in game.summary().problems[0]


@pytest.mark.slow
def test_a_whole_game_against_the_computer(host):
    host.start(pact="bot")
    host.serve()
    while host.summary().status == "playing":
        assert who_got_what(host.write(NATO, "auto")) != []
        assert len(host.mails) < 300
    *during, last = (mail.body for mail in host.mails)
    assert {mail.to for mail in host.mails} == {NATO}
    assert not any(report.briefing.standing or report.briefing.sealed for report in during)
    assert {report.seed for report in during} == {None}
    assert commitment(bytes.fromhex(last.seed)) == during[0].seed_hash
    turns = [report.briefing.view.tracks.turn for report in (*during, last)]
    mapped = [turn for turn, r in zip(turns, (*during, last), strict=True) if r.whole_map]
    assert mapped == [1, *sorted(set(turns))]  # once more for the deployment
    assert host.summary().result == (last.briefing.score.winner or "draw")
    assert {entry.kind for entry in host.rows(HistoryEntry)} == set(EntryKind)
    assert who_got_what(host.write(NATO, "pass")) == [(NATO, "game_over")]
    assert who_got_what(host.write(NATO, "map")) == [(NATO, "map")]
