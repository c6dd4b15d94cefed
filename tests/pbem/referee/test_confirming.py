"""No single mail ends a game or a tournament."""

import pytest

from pbem.referee.upkeep.restoring.restore import restore
from pbem.store.backups import write_backup
from pbem.store.tables.games import GameRow
from pbem.store.tables.tournaments import TournamentRow
from tests.support.club import Club, at, confirmation, on_sqlite
from tests.support.hosting import open_host

pytestmark = [on_sqlite, pytest.mark.slow]


@pytest.fixture
def club(host, monkeypatch):
    return Club(host, monkeypatch)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("Mary", "declare result cup-r1-1 nato because both ask for it"),
        ("Mary", "tournament remove cup Ann"),
        ("Ann", "tournament withdraw cup"),
    ],
)
def test_a_game_ends_only_with_the_code_and_a_restore_agrees(club, host, monkeypatch, name, line):
    club.begin(["Ann", "Bob"], "sides balanced")
    write_backup(host.database, host.home / "backup.db")
    (request,) = host.ask(at(name), line)
    right, code = confirmation(request), request.body.facts["code"]
    assert host.ask(at(name), right.replace(code, "aaaaa"))[0].kind == "confirm"
    host.ask(at(name), request.text)
    assert host.rows(GameRow)[0].awaited
    host.ask(at(name), right)
    (ended,) = host.rows(GameRow)
    assert ended.awaited is None
    if line.startswith("declare"):
        assert host.ask(at(name), right.replace("nato", "pact"))[0].kind == "confirm"
    with open_host(host.home / "new", monkeypatch) as new:
        restore(host.home / "backup.db", new.database, new.config, host.mailbox)
        new.serve()
        assert [(game.awaited, game.result) for game in new.rows(GameRow)] == [(None, ended.result)]


def test_a_tournament_with_entries_is_cancelled_only_with_the_code(club, host):
    club.open(["Ann"])
    (request,) = host.ask(at("Mary"), "tournament cancel cup")
    assert request.says("deletes cup for good") and host.rows(TournamentRow)
    club.say("Mary", confirmation(request))
    assert host.rows(TournamentRow) == []
