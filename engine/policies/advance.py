"""The default for an advance after combat: who, if anyone, is better off in the objective."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.decisions import Topic
from engine.hexes import Hex, hexside
from engine.interpreting.losses import survivors
from engine.judgement.firepower import fire_in
from engine.judgement.position import Judgement
from engine.orders import Choose, Group, Share
from engine.policies.choice import Choice
from engine.rules import cities, stacking
from engine.rules.counters import spare_counters
from engine.rules.marker_effects import in_gas
from engine.rules.terrain import CLOSE_TERRAIN
from engine.state import State, Unit, ids

_GROUND_GAINED = 1.5
"""The points for taking the hex that the player chose to attack."""
_A_POINT_OF_FIRE = 0.05
"""The worth of each point of strength that the hex then holds."""


class _Party(NamedTuple):
    """Units of one hex that could advance together, with the steps that would go."""

    units: list[Unit]
    share: Share | None


def advance(judgement: Judgement, objective: Hex, units: Sequence[Unit]) -> Choice:
    """Send in the unit that fights best there, unless it is much worse off than where it is.

    Only a hex that scores is worth taking with vehicles in close terrain, or through gas.
    """
    state = judgement.state
    line = [unit for unit in units if not (unit.kind.hq or unit.kind.artillery)]
    if units and not line:
        return Choice(reason="guns and HQs advance only if you order it")
    units = sorted(line, key=lambda unit: -unit.kind.fire * unit.steps)
    parties = [party for unit in units if (party := _party(state, objective, unit, units))]
    if not parties:
        return Choice()
    if objective in state.markers.mines:
        return Choice(reason="the hex is mined")
    terrain = state.board.terrain[objective]
    scoring = [party for party in parties if _points(judgement, objective, party)]
    if in_gas(state, objective, persistent=True) and not scoring:
        return Choice(reason="the hex is under persistent gas")
    close = terrain in CLOSE_TERRAIN
    fit = [party for party in parties if party.units[0].kind.infantry or not close]
    to_take = objective in cities.held_by(state, judgement.side.enemy)
    if not (fit := fit or (parties if to_take else scoring)):
        return Choice(reason=f"only infantry fights well in {terrain} terrain")
    gain, best = max(((_gain(judgement, objective, p), p) for p in fit), key=lambda pair: pair[0])
    if gain <= 0:
        return Choice(reason="your units are better placed where they are")
    order = Choose(Topic.ADVANCE, Group(ids(best.units)), best.share)
    if close and len(fit) < len(parties) and best.units[0].kind.infantry:
        return Choice((order,), f"only infantry fights well in {terrain} terrain")
    return Choice((order,))


def _party(state: State, objective: Hex, unit: Unit, units: Sequence[Unit]) -> _Party | None:
    """A unit and the like counters in its hex, which may be apart only to hide their steps."""
    there, steps = state.stack(objective), stacking.unmasked_steps(state, unit)
    if not (steps and stacking.may_stack([*there, unit])):
        return None
    if steps < unit.steps:
        spare = spare_counters(state, unit.counter.pool)
        return _Party([replace(unit, steps=steps)], Share(steps)) if spare else None
    going = [unit]
    for other in units if unit.side in state.secrets else ():
        alike = (other.hex, other.counter.pool) == (unit.hex, unit.counter.pool)
        whole = alike and stacking.unmasked_steps(state, other) == other.steps > 0
        if other is not unit and whole and stacking.may_stack([*there, *going, other]):
            going.append(other)
    return _Party(going, None)


def _points(judgement: Judgement, objective: Hex, party: _Party) -> float:
    """The victory points that the advance itself wins: a city hex, or a river crossing."""
    values, side = judgement.values, judgement.side
    city = objective in judgement.enemy_cities(judgement.state)
    crossing = values.crossings.get((side, hexside(party.units[0].at, objective)), 0)
    return crossing + (values.cities[objective] if city else 0)


def _gain(judgement: Judgement, objective: Hex, party: _Party) -> float:
    state, start = judgement.state, party.units[0].at
    stack, terrain = state.stack(start), state.board.terrain[objective]
    left = survivors(stack, {unit.id: unit.steps for unit in party.units})
    gain = judgement.hex_worth(objective) - judgement.points_in(objective)
    gain += _points(judgement, objective, party)
    fire = sum(fire_in(unit.kind, terrain) * unit.steps for unit in party.units)
    gain += judgement.scale * (_GROUND_GAINED + _A_POINT_OF_FIRE * fire)
    gain += judgement.post_worth(party.units, objective) + judgement.post_worth(left, start)
    gain -= judgement.post_worth(stack, start)
    return gain - judgement.cost_of_leaving(start, left)
