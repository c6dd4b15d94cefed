from dataclasses import replace
from itertools import pairwise

import pytest

from engine.corrections import SetUnit
from engine.decisions import FireKind
from engine.events import Fired
from engine.forces import Side
from engine.hexes import Hex
from pbem.archive.errors import BadArchive
from pbem.archive.moments import scenario_of
from pbem.archive.one_side import one_side
from pbem.reports.wording import Wording
from pbem.web.replay.frames import luck_of
from pbem.web.replay.game_json import replay
from tests.pbem.archive.playing import Recorded
from tests.pbem.web.replay.exhibits import opening

WORDING = Wording()


def shown(game):
    return replay(game, scenario_of(game), WORDING)


def story(data, viewer):
    return [data["lines"][line] for frame in data["reels"][viewer] for line in frame["story"]]


def last_table(data, viewer, upto=None, layers=("ground", "tokens")):
    """What lies on the map after `upto` frames, free of the numbers by which it is stored."""
    frames = data["reels"][viewer][:upto]
    stacks = {hex_: stack for frame in frames for hex_, stack in frame["stacks"].items()}
    stamps = (stamp for name in layers for stamp in data["layers"][frames[-1][name]])
    return (
        {hex_: [data["faces"][face] for face in stack] for hex_, stack in stacks.items() if stack},
        [(data["pictures"][picture], *at) for picture, *at in stamps],
    )


def tables(data, side):
    """The table after each of a side's own mails, and after each run of the enemy's.

    A side's own history makes one frame of such a run, which so marks the sorties of all of it.
    """
    theirs = [frame["deed"].get("side") == side.enemy for frame in data["reels"][side]]
    return [
        last_table(data, side, upto, ("ground",) if enemys else ("ground", "tokens"))
        for upto, (enemys, more) in enumerate(pairwise([*theirs, False]), 1)
        if not (enemys and more)
    ]


@pytest.fixture(scope="module")
def advanced():
    game = Recorded("31.2").play(8).archive()
    return game, shown(game)


@pytest.mark.parametrize("side", Side)
def test_a_sides_view_is_what_its_own_history_gives(advanced, side):
    game, whole = advanced
    own = shown(one_side(game, side))
    assert list(own["reels"]) == [side]
    assert tables(whole, side) == tables(own, side)
    assert last_table(whole, side)[0] != last_table(whole, "full")[0]
    lying, marked = (
        set(data["markers"][data["reels"][side][-1]["markers"]]) for data in (whole, own)
    )
    assert lying <= marked
    assert all("aircraft" in what or "helicopters" in what for _, what in marked - lying)
    for data in (whole, own):
        frames = data["reels"][side]
        assert all(f["deed"].get("side") == side for f in frames if f["deed"].get("text"))
        assert all(roll[0] != side.enemy for frame in frames for roll in frame["rolls"])
        assert {frame["strength"][side is Side.NATO] for frame in frames} == {None}


def test_only_its_owner_and_the_full_view_know_a_dummy_minefield(advanced):
    _, data = advanced
    assert {"minefield", "dummy minefield"} <= data["key"].keys()
    nato, full, pact = (last_table(data, viewer)[1] for viewer in ("nato", "full", "pact"))
    assert nato == full != pact
    for viewer, knows in (("nato", True), ("full", True), ("pact", False)):
        markers = data["markers"][data["reels"][viewer][-1]["markers"]]
        assert ("dummy minefield" in dict(markers).values()) is knows


def test_the_story_names_both_sides(advanced):
    for viewer in ("nato", "full", "pact"):
        words = " ".join(line[2] for line in story(advanced[1], viewer)).lower().split()
        assert {"nato", "pact"} <= set(words)
        assert not {"you", "your"} & set(words)


def test_a_correction_a_rollback_and_a_jump_of_the_dice_are_steps():
    game = Recorded().play(2)
    unit = next(u for u in game.game.state.units.values() if u.hex and u.steps > 1)
    game.roll_back(len(game.snapshots))
    game.correct(SetUnit(unit.id, steps=unit.steps - 1))
    game.skip_dice(1000)
    data = shown(game.archive())
    kinds = [frame["deed"]["kind"] for frame in data["reels"]["pact"][-3:]]
    assert kinds == ["rollback", "correction", "dice_jump"]
    (told,) = (line for line in story(data, "full") if f"{unit.id} with" in line[2])
    assert told not in story(data, unit.side.enemy)


@pytest.mark.parametrize(
    ("total", "roll", "hits", "luck"),
    [(10, 10, 8, 3), (10, 5, 5, 0), (10, 1, 2, -3), (2, 1, 0, -1.3)],
)
def test_luck_is_the_hits_less_their_mean_over_the_die(total, roll, hits, luck):
    fired = Fired(Side.NATO, FireKind.OFFENSIVE, Hex(4121), None, (), (), total, roll, 0, hits)
    assert luck_of(fired) == pytest.approx(luck)


def test_a_step_that_cannot_be_shown_is_named():
    history = one_side(opening("odd"), Side.NATO)
    game = replace(history, header=history.header.model_copy(update={"only": None}))
    with pytest.raises(BadArchive, match="step 1 of odd cannot be shown"):
        shown(game)
