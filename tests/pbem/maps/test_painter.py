import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from engine.briefing import DryRun, Reach, Verdict
from engine.decisions import Activity, Decision, Topic
from engine.events import Advanced, AttackOpened, BridgeAttacked, Exited, Placed, Retreated
from engine.forces import Side
from engine.hexes import hexside
from engine.public_state import Markers
from engine.scenario import StageKind
from engine.serialization import from_json, to_json
from engine.view import Sighting, View
from pbem.maps.drawing.geometry import WIDTH
from tests.pbem.maps.positions import (
    battle,
    crowd,
    fired,
    map_of,
    moved,
    opened,
    scenario,
    setting_up,
    unit,
    view,
)

BRIDGE = hexside(4019, 3918)


def all_differ(pictures):
    return len(set(pictures)) == len(pictures)


@pytest.mark.slow
def test_the_largest_map_is_within_its_limits(painter):
    position, events = crowd()
    everywhere = replace(position.scenario, area=frozenset(position.scenario.board.terrain))
    png = painter.whole(replace(position, scenario=everywhere), events)
    image = opened(png)
    assert (image.format, image.mode, len(image.getpalette())) == ("PNG", "P", 3 * 64)
    assert image.width == pytest.approx(35 * 52, abs=52)
    assert len(png) < 900_000


def test_close_ups_are_small(painter):
    assert len(painter.action(*crowd())) < 250_000
    assert len(painter.action(setting_up(StageKind.DEPLOY), ())) < 250_000


def test_a_picture_depends_on_nothing_but_the_view_and_its_events(painter, tmp_path):
    """Not on the process, its hash seed or its caches, nor on what was drawn before."""
    position, events = battle()
    painter.action(replace(position, side=Side.PACT, units=(unit("35-1", 4120, 9),)), events)
    stored = from_json(View, to_json(position), position.scenario)
    script = (
        "import sys, pathlib; from pbem.maps.painter import Painter;"
        "from tests.pbem.maps.positions import battle;"
        "sys.stdout.buffer.write(Painter(pathlib.Path(sys.argv[1])).action(*battle()))"
    )
    for seed in ("1", "2"):  # the first fills the disk cache, and the second reads it
        fresh = subprocess.run(
            [sys.executable, "-c", script, tmp_path],
            env=os.environ | {"PYTHONHASHSEED": seed},
            cwd=Path(__file__).parents[3],
            capture_output=True,
            check=True,
        )
        assert fresh.stdout == painter.action(stored, events)


def test_every_state_of_a_counter_looks_different(painter):
    states = [
        {"steps": 3},
        {"steps": 4},
        {"steps": 0},
        {"steps": None},
        {"steps": None, "last_seen": Sighting(3, 1)},
        {"used": True},
        {"fired": True},
        {"masked": True},
    ]
    for above in ((), (unit("35-2", 4019),)):
        views = [view(*above, unit("35-1", 4019, **state)) for state in states]
        assert all_differ([map_of(painter.around(each, 4019)) for each in views])


def test_every_marker_shows(painter):
    changes = [
        {},
        {"markers": Markers(blown={BRIDGE})},
        {"markers": Markers(positions={4020})},
        {"markers": Markers(pact_cities={4020})},
        {"decision": Decision(Topic.REACT, Side.NATO, 4020)},
    ]
    assert all_differ([painter.around(view(**change), 4019) for change in changes])


def test_every_kind_of_news_shows(painter):
    asked = view(decision=Decision(Topic.REACT, Side.NATO, 4019))
    news = [
        [],
        [moved("55-1", 3919, 4019)],
        [moved("35-1", 3919, 4019, side=Side.NATO)],
        [Retreated(Side.PACT, ("55-1",), 3919, 4019)],
        [Advanced(Side.PACT, ("55-1",), 3919, 4019)],
        [fired(4019, 3919)],
        [fired(4019, 3819)],
        [fired(4019, 3918, bridge=BRIDGE)],
        [fired(6930), fired(4019, 3919)],
    ]
    assert all_differ([painter.action(asked, events) for events in news])


def test_units_may_enter_and_leave_by_the_same_hex(painter):
    events = [moved("55-1", None, 6434), Exited(Side.PACT, ("55-1",), 6434, 3)]
    assert all_differ([painter.action(view(), events[:count]) for count in (1, 2)])


def test_reach_tells_the_three_missions_and_their_costs_apart(painter):
    position = view(unit("35-1", 4019))
    activities = (Activity.MARCH, Activity.HASTY, Activity.ASSAULT)
    hexes = dict.fromkeys(activities, (4020,))
    costs = [{}, *({activity: {4020: cost}} for activity in activities for cost in (4, 6))]
    assert all_differ([map_of(painter.reach(Reach(position, "35-1", hexes, c))) for c in costs])


def test_a_reinforcement_that_can_go_nowhere_still_gets_a_picture(painter):
    png = painter.reach(Reach(view(unit("4cmbg-1", None)), "4cmbg-1", {}))
    assert opened(png).width == WIDTH


def test_a_plan_shows_routes_costs_and_objectives(painter):
    position = view(unit("35-1", 4119))
    plans = [
        (),
        (moved("35-1", 4119, 4020, side=Side.NATO, quarters=2),),
        (moved("35-1", 4119, 4020, side=Side.NATO, quarters=5),),
        (AttackOpened(Side.NATO, Activity.HASTY, ("35-1",), 4019, None),),
        (AttackOpened(Side.NATO, Activity.ASSAULT, ("35-1",), 4019, None),),
        (AttackOpened(Side.NATO, Activity.ASSAULT, ("35-1",), None, BRIDGE),),
        (BridgeAttacked(Side.NATO, BRIDGE, "charges", destroyed=True),),
        (Placed(Side.NATO, "35-2", 4019, 2),),
    ]
    assert all_differ([painter.plan(DryRun(Verdict(), position, plan, (), ())) for plan in plans])


@pytest.mark.parametrize("words", ["", "two\nlines", "very long " * 60])
def test_any_title_or_credit_can_be_printed(painter, words):
    board = replace(scenario().board, credit=words)
    position = replace(view(), scenario=replace(scenario(), title=words, board=board))
    assert opened(painter.around(position, 4019)).width == WIDTH
