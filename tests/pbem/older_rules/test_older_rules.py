"""Games that were really played under older rules verify, and go on under today's.

Computer players made the archives here, at commits 807b7c7 (rules 1) and 61fda4e (rules 2), with
`tests/pbem/archive/playing.py`. They are never made again. In `helicopter` an HQ has opened an
attack for a helicopter alone, and in `infiltration` a moving stack is about to be fired on.
"""

from pathlib import Path

import pytest

from engine.game import RULES_VERSION
from pbem.archive.reader import read_archive
from pbem.archive.verify import verify
from tests.support.archiving import PLAYERS, exported, imported, play
from tests.support.hosting import open_host

IN_A_MISSION = ["1-helicopter", "2-helicopter", "1-infiltration", "2-infiltration"]
SLOW = pytest.mark.slow


def archived(name):
    return read_archive(Path(__file__).with_name(f"{name}.zip")).games[0]


def assert_sound(game):
    found = verify(game)
    assert (found.difference, found.parted, found.other_rules) == (None, None, [])
    assert found.steps_replayed == len(game.steps)


@pytest.mark.parametrize(
    "name",
    [*IN_A_MISSION, *(pytest.param(n, marks=SLOW) for n in ("1-interdiction", "2-free-positions"))],
)
def test_an_older_archive_replays_in_full(name):
    assert_sound(archived(name))


@SLOW
@pytest.mark.parametrize("name", ["1-helicopter", "2-infiltration"])
def test_a_game_saved_in_a_mission_ends_it_and_takes_up_todays_rules(name, tmp_path, monkeypatch):
    game = archived(name)
    assert "rules" not in game.saved["snapshot"]["tracks"] and game.saved["answers"]
    with open_host(tmp_path, monkeypatch) as host:
        imported(host, game, PLAYERS)
        for _ in range(12):
            play(host, 1, game.header.name)
            if f'"rules":{RULES_VERSION}' in host.saved()[0]:
                break
        play(host, 1, game.header.name)
        after = exported(host, game.header.name)
    assert after.saved["snapshot"]["tracks"]["rules"] == RULES_VERSION
    assert_sound(after)
