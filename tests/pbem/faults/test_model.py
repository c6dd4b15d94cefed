"""A small tournament through random outages, bounces, dates, commands and restores.

Nobody who answers within his bank loses on time, no game goes on with a seed that has been shown,
no restore changes a game in silence, and the tournament ends.
"""

from datetime import UTC, datetime

import pytest
import time_machine

from tests.pbem.faults.world import World
from tests.pbem.losing import Keyboard
from tests.support.club import Club
from tests.support.hosting import open_host

START = datetime(2030, 3, 4, 9, tzinfo=UTC)
RUNS = 30
SOAK = range(20)


@pytest.fixture
def live(tmp_path, monkeypatch, pbem):
    """Lives through the world of one seed, and prints its diary."""

    def live(seed):
        with (
            time_machine.travel(START, tick=False) as traveller,
            open_host(tmp_path, monkeypatch) as host,
        ):
            world = World(
                Club(host, monkeypatch), Keyboard(host, pbem), traveller, monkeypatch, seed
            )
            try:
                world.run(RUNS)
            finally:
                print(*world.diary, dict(world.happened), sep="\n")
        return world

    return live


@pytest.mark.slow
def test_a_tournament_is_fair_through_faults(live):
    world = live(5)
    assert all(world.happened[what] for what in ("restore", "bounce", "loss on time", "smtp down"))


@pytest.mark.soak
@pytest.mark.parametrize("seed", SOAK)
def test_many_tournaments_are_fair_through_faults(live, seed):
    assert live(seed).shown


@pytest.mark.soak
@pytest.mark.parametrize(
    ("seed", "disabled", "finding"),
    [
        (6, "pbem.referee.games.releasing.renew_seed", "has a shown seed"),
        (2, "pbem.referee.upkeep.restoring.memo_replay._mend_game", "has changed in silence"),
        (4, "pbem.referee.games.timekeeping.outages", "on time"),
    ],
)
def test_a_planted_fault_is_found(live, monkeypatch, seed, disabled, finding):
    monkeypatch.setattr(disabled, lambda *_: [])
    with pytest.raises(AssertionError, match=finding):
        live(seed)
