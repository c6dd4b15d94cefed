"""A random activation."""

from collections.abc import Sequence
from functools import partial
from random import Random

from engine import orders as o
from engine.advice.options import candidates
from engine.decisions import OFF_MAP, Activity, Topic
from engine.forces import Side
from engine.hexes import Hex, Hexside, distance
from engine.interpreting.aim_and_retreat import enemy_distance
from engine.interpreting.groups import next_forming
from engine.order_queue.line_roles import END, LOOK
from engine.orders import Group, Order
from engine.rules import bridges, cities, leads
from engine.rules.advanced import helicopters, jamming
from engine.state import State, Unit, ids
from pbem.bot.mail_draft import MailDraft
from pbem.bot.random_player import blocked_entry, order_parts, strikes
from pbem.bot.random_player.order_parts import Verb, one_in, some

_MOST_MISSIONS = 9
"""The limit in a turn's first activation. Later ones have fewer, to keep large scenarios quick."""
_IN_REACH = {Activity.HASTY: 6, Activity.ASSAULT: 4}
"""The greatest distance in hexes to the objective of each kind of attack."""


def activation(draft: MailDraft, rng: Random) -> None:
    """Write the active formation's missions. Now and then the `end` is left out."""
    strikes.strike_segment(draft, rng)
    form_arrivals(draft, rng)
    for _ in range(rng.randint(2, max(2, _MOST_MISSIONS - len(draft.state.tracks.activated)))):
        if one_in(rng, 5):
            draft.attempt(*order_parts.reorganisation(rng, draft.state, draft.side))
        if not (units := free_units(draft)):
            break
        _mission(draft, rng, min(some(rng, units), key=partial(_from_the_enemy, draft.state)))
    if draft.side is Side.NATO and one_in(rng, 3):
        draft.attempt(o.Blow(tuple(some(rng, bridges.charged(draft.state)))))
    if draft.orders and one_in(rng, 15):
        draft.attempt(LOOK)
    if not (draft.orders and one_in(rng, 15)):
        draft.attempt(END)


def _from_the_enemy(state: State, unit: Unit) -> int:
    """A unit's distance from the enemy. The nearest act most, so that there are fights."""
    return (unit.hex and enemy_distance(state, unit.side, unit.hex)) or 0


def free_units(draft: MailDraft) -> list[Unit]:
    assert draft.decision is not None
    return sorted(candidates(draft.state, draft.decision), key=lambda unit: unit.id)


def form_arrivals(draft: MailDraft, rng: Random) -> None:
    """Put some of the waiting steps on counters of any size."""
    for formation in draft.state.scenario.forces.formations:
        while forming := next_forming(draft.state, draft.side, Group(()), formation):
            if blocked_entry.keeps_back(draft.state, formation):
                break
            steps = rng.choice([forming.steps, rng.randint(1, forming.steps)])
            if one_in(rng, 10) or not draft.attempt(o.Form(forming.unit, steps)):
                break


def travels(draft: MailDraft, rng: Random, verb: Verb, activity: Activity, most: int) -> None:
    for _ in range(rng.randint(1, most)):
        units = free_units(draft)
        fliers = [unit for unit in units if unit.kind.airmobile]
        for unit in some(rng, fliers if fliers and one_in(rng, 2) else units, 1):
            _travel(draft, rng, verb, activity, unit)


def _travel(draft: MailDraft, rng: Random, verb: Verb, activity: Activity, unit: Unit) -> None:
    order = order_parts.move(rng, draft.state, verb, activity, unit)
    if draft.attempt(order):
        draft.orders[-1] = order_parts.perhaps_if(rng, draft.state, order)


def _mission(draft: MailDraft, rng: Random, unit: Unit) -> None:
    state = draft.state
    if draft.side is Side.PACT:
        activity = state.plan.get(unit.formation.id) or Activity.MARCH
    else:
        activity = rng.choice([Activity.HASTY, Activity.ASSAULT, Activity.MARCH])
    if not (activity.attack and _attack(draft, rng, unit, activity)):
        _travel(draft, rng, Topic.MARCH, Activity.MARCH, unit)


def _attack(draft: MailDraft, rng: Random, unit: Unit, activity: Activity) -> bool:
    state = draft.state
    near = [
        other
        for other in free_units(draft)
        if other is not unit and other.hex and unit.hex and distance(other.hex, unit.hex) <= 3
    ]
    team = [unit, *(some(rng, near, 2) if one_in(rng, 2) else [])]
    objective, bridge = _objective(rng, state, unit, activity)
    for units in (team, [unit]):
        names = [u.formation.id if u.formation.regiment else u.id for u in units]
        attack = o.Attack(activity, Group(tuple(dict.fromkeys(names))), objective, bridge)
        if draft.allows(attack):
            members = [m for u in units for m in _with_its_regiment(state, u)]
            return go_in(draft, rng, [attack], activity, members, objective, bridge)
    return False


def _with_its_regiment(state: State, unit: Unit) -> list[Unit]:
    return leads.unused(state, unit.formation.id) if unit.formation.regiment else [unit]


def _objective(
    rng: Random, state: State, unit: Unit, activity: Activity
) -> tuple[Hex | None, Hexside | None]:
    def in_reach(hex_: Hex) -> bool:
        near = unit.hex is not None and distance(unit.hex, hex_) <= _IN_REACH[activity]
        return near or unit.kind.airmobile

    enemies = [enemy for enemy in state.on_map(unit.side.enemy) if in_reach(enemy.at)]
    hexes = [enemy.at for enemy in enemies for _ in range(6 if enemy.kind.hq else 2)]
    hexes += some(rng, sorted(filter(in_reach, cities.closed_to(state, unit.side))), 1)
    spans = [*state.scenario.bridges, *sorted(state.markers.built)]
    spans = [b for b in spans if in_reach(b.low) and bridges.intact(state, b)]
    if spans and one_in(rng, 8 if hexes else 2):
        return None, rng.choice(spans)
    return (rng.choice(hexes) if hexes and not one_in(rng, 8) else None), None


def go_in(
    draft: MailDraft,
    rng: Random,
    opening: Sequence[Order],
    activity: Activity,
    units: Sequence[Unit],
    objective: Hex | None,
    bridge: Hexside | None,
) -> bool:
    """Add an attack: its `opening` line if it needs one, its moves, and lines for later steps."""
    lines, near = list(opening), rng.choice(bridge) if bridge else objective
    for unit in dict.fromkeys(units):
        order = order_parts.move(rng, draft.state, Topic.MOVE, activity, unit, near)
        if draft.allows(*lines, order):
            lines.append(order)
    lines = lines or [o.Decline(Topic.MOVE)]
    if near and units and one_in(rng, 2):
        step_lines = some(rng, _step_lines(rng, draft.state, units, advancing=bridge is None))
        if draft.attempt(*lines, *step_lines):
            return True
    return draft.attempt(*lines)


def _step_lines(
    rng: Random, state: State, units: Sequence[Unit], *, advancing: bool
) -> list[Order]:
    unit, everyone = rng.choice(units), Group((o.ALL,))
    one = Group((unit.id,))
    step_lines: list[Order] = [
        o.Defer(Topic.SUPPORT, o.Mode.ASK) if one_in(rng, 2) else o.Direct(Topic.SUPPORT, everyone),
        o.Choose(Topic.FIRE, order_parts.group(rng, ids(list(units)))),
        o.Choose(Topic.TOP, one),
        o.Choose(Topic.LEAD, one) if unit.side is Side.PACT else o.Pay((OFF_MAP,)),
    ]
    if state.scenario.advanced:
        assets, ready = jamming.assets(state, unit.side), helicopters.attackers(state, unit.side)
        step_lines += [o.Jam(), o.Jam(rng.choice(assets).id)] if assets else []
        step_lines += [order_parts.send(rng, Topic.HELI, ready, ())] * 3 if ready else []
    if advancing:
        advance = o.Choose(Topic.ADVANCE, one, order_parts.share(rng, state, unit))
        step_lines.append(o.Defer(Topic.ADVANCE, o.Mode.ASK) if one_in(rng, 2) else advance)
    return step_lines
