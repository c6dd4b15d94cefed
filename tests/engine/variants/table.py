"""Packaged scenarios brought to the point that a test is about."""

from engine.public_state import Phase
from engine.rules.intelligence import make_contact
from engine.rules.victory import score
from engine.state import State, Unit
from pbem.catalog import Catalog
from tests.engine.harness import NATO, War


def situation(id_, *units, turn=1, phase="mission", first=NATO, active=None, pact_cities=()):
    """A state of a scenario with just these units, written "ID HEX STEPS [used]"."""
    state = State(Catalog().scenario(id_))
    for counter, hex_, steps, *marks in map(str.split, units):
        state.units[counter] = Unit(
            state.scenario.forces.counters[counter], int(hex_), int(steps), "used" in marks
        )
    tracks = state.tracks
    tracks.turn, tracks.phase, tracks.to_act = turn, Phase(phase), [first, first.enemy]
    tracks.stage = len(state.scenario.stages)
    tracks.active, tracks.activated = active, set(filter(None, [active]))
    state.markers.pact_cities = set(pact_cities)
    make_contact(state)
    return state


def war_in(id_, *units, plan=None, **how):
    state = situation(id_, *units, **how)
    state.plan = plan or {}
    return War(state)


def final_score(id_, *units, **how):
    return score(situation(id_, *units, phase="over", **how))
