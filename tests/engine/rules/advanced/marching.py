"""Positions for the tests of moves and markers. The one short way down column 40 is straight."""

from dataclasses import replace

from engine.events import Moved
from engine.forces import Side
from engine.rules.reinforcements import call_up
from tests.engine.harness import War, advanced_position

_IDLE = {
    "plan": "plan all none",
    "mission": "end",
    "activate": "pass",
    "redeploy": "redeploy none",
    "engineer": "engineer none",
    "react": "react none",
}
_GROUND = ("terrain", "hills", "rivers", "roads", "highways")
_SCENARIOS = {}


def advanced(*units, dice=(), **position):
    """The harness's, but equal scenarios are one, so that their routes are surveyed only once."""
    state = advanced_position(*units, **position)
    scenario, ground = state.scenario, [position.get(feature) for feature in _GROUND]
    key = repr((list(scenario.forces.counters), scenario.turns, scenario.exits, ground))
    state.scenario = _SCENARIOS.setdefault(key, scenario)
    return War(state, dice=dice)


def pact(*units, how="march", active="20g", **position):
    """The Pact's activation, with each regiment on the map plotted for `how`."""
    names = {unit.split("-")[0] for unit in units} & {"55", "57", "207", "segf"}
    return advanced(*units, active=active, plan=dict.fromkeys(names, how), **position)


def nato(*units, active="35", points=(4, 0), **position):
    """NATO's activation. The markers are the Pact's."""
    position.setdefault("laid_by", Side.PACT)
    return advanced(*units, active=active, points=points, **position)


def arriving(formation, *units, by_air=False, **position):
    """A formation waits to enter, by the road at 2510 unless it comes by air."""
    state = advanced_position(*units, also=[formation], roads=[(2510, 2610, 2710)], **position)
    pools = state.scenario.forces.pools
    contingents = list(state.scenario.contingents)
    for index, contingent in enumerate(contingents):
        if any(pools[pool].formation.id == formation for pool in contingent.steps):
            contingents[index] = replace(contingent, by_air=by_air)
            call_up(state, contingent)
    state.scenario = replace(state.scenario, contingents=tuple(contingents))
    return War(state)


def play_until(war, topic=None):
    """Both sides do nothing until this is asked, or else until the next turn."""
    turn = war.state.tracks.turn
    while war.state.tracks.turn == turn and war.asked[1] != topic:
        war.send(war.asked[0], _IDLE[war.asked[1]])


def path(war):
    return [hex_ for moved in war.events(Moved) for hex_ in moved.path]


def spent(war):
    """Movement points, in the last move."""
    return war.events(Moved)[-1].quarters / 4


def seen_by(war, side):
    """All that a side has been told."""
    return war.events(seen_by=side), replace(war.game.view(side), scenario=None)
