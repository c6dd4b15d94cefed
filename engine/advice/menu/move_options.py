"""Lists the moves and attacks that each unit may make, and the hexes that could be attacked."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import Literal

from engine.advice.menu.types import (
    SOME_HEX,
    SOME_UNITS,
    FiringPosition,
    Lead,
    MoveOption,
    Objective,
    Price,
    Range,
)
from engine.decisions import Activity, AttackDeclaration, Decision, FireKind, Topic
from engine.forces import Side
from engine.hexes import Hex, neighbours
from engine.interpreting.interpret import interpret
from engine.interpreting.losses import most_kills
from engine.interpreting.moves import activity_at, may_move
from engine.interpreting.routes import Way
from engine.interpreting.travel import search_for
from engine.orders import Approaching, Area, Attack, Choose, Group, Move, Route
from engine.public_state import Mission
from engine.rules import (
    cities,
    command_points,
    fire,
    leads,
    marker_effects,
    missions,
    movement,
    reinforcements,
    retreat,
)
from engine.rules.advanced import airmobile
from engine.rules.command_points import Cost
from engine.rules.procedure import allowed
from engine.rules.zones import controlled_by
from engine.state import State, Unit, ids

Verb = Literal[Topic.MARCH, Topic.MOVE, Topic.REACT, Topic.REDEPLOY]
VERBS: dict[Topic, Verb] = {
    Topic.MARCH: Topic.MARCH,
    Topic.MISSION: Topic.MARCH,
    Topic.MOVE: Topic.MOVE,
    Topic.REACT: Topic.REACT,
    Topic.REDEPLOY: Topic.REDEPLOY,
}
TRANSPORT = "transport"
_NOWHERE = Range(())


class Ranges:
    """A cache of where units can move, shared by all the units and activations of a menu."""

    def __init__(self) -> None:
        self._found: dict[object, Range] = {}

    def of(self, state: State, unit: Unit, activity: Activity, *, by_air: bool) -> Range:
        if by_air:
            means: object = ids(airmobile.bases(state, unit))
        else:
            means = marker_effects.pace(state, [unit])
        key = (unit.hex, None if unit.hex else unit.contingent, activity, means)
        if key not in self._found:
            self._found[key] = (_by_air if by_air else _overland)(state, unit, activity)
        return self._found[key]


def _overland(state: State, unit: Unit, activity: Activity) -> Range:
    search = search_for(state, activity, [unit], Route())
    ground, ways = search.ground, sorted(search.in_reach(), reverse=True)
    best = {way.path[-1]: way for way in ways if way.path}
    if activity is Activity.REACTION:
        return Range(tuple(best[hex_] for hex_ in ground.halts & best.keys()))
    joins = ground.halts & best.keys() & state.hexes_held(unit.side)
    return Range(tuple(best[hex_] for hex_ in sorted(best)), frozenset(joins))


def _by_air(state: State, unit: Unit, activity: Activity) -> Range:
    objective = state.current.objective if activity is Activity.REACTION else None
    hexes = [
        hex_
        for hex_ in ([objective] if objective else sorted(state.scenario.area))
        if allowed(airmobile.check_landing, state, activity, [unit], hex_)
    ]
    zones = () if activity.attack or objective else controlled_by(state, unit.side.enemy)
    return Range(tuple(Way(0, 0, 0, (h,)) for h in hexes), frozenset(hexes).intersection(zones))


def price_of(state: State, side: Side, costs: list[Cost]) -> Price | None:
    """The price for one unit or regiment, with the sources in the order in which they are spent."""
    for cost in costs:
        for points, sources in cost.needs:
            thrifty = command_points.allowances(state, side)
            return Price(points, tuple(source for source in thrifty if source in sources))
    return None


def move_options(state: State, decision: Decision, ranges: Ranges) -> Iterator[MoveOption]:
    if decision.topic not in VERBS:
        return
    mine = [unit for _, unit in sorted(state.units.items()) if unit.side is decision.side]
    verb, activity = VERBS[decision.topic], activity_at(state, decision)
    for unit in mine:
        if may_move(state, decision, unit):
            for option in _means(state, decision, unit, verb, activity, ranges):
                if option.range.ways or option.exit:
                    yield option
    if decision.topic is Topic.MISSION:
        for activity in (Activity.HASTY, Activity.ASSAULT):
            yield from _attackers(state, decision, mine, activity, ranges)


def _attackers(
    state: State, decision: Decision, mine: list[Unit], activity: Activity, ranges: Ranges
) -> Iterator[MoveOption]:
    side = decision.side
    members = [unit for unit in mine if allowed(missions.check_member, state, unit, activity)]
    openers = [
        unit
        for unit in members
        if allowed(missions.check_opening, state, side, AttackDeclaration(activity, (unit.id,)))
    ]
    core = ids([u for u in openers if u.formation.regiment or u.formation == state.active])
    attack = Attack(activity, SOME_UNITS, SOME_HEX), Attack(activity, SOME_UNITS)
    for unit in members if core else openers:
        for option in _means(state, decision, unit, Topic.MOVE, activity, ranges):
            takes = {**option.takes, **({f"fire {unit.id}": 1} if unit.kind.artillery else {})}
            needs = None if unit in openers else core
            if option.range.ways or (unit.hex and not option.by_air):
                yield replace(option, attack=attack, takes=takes, needs=needs)


def _means(
    state: State, decision: Decision, unit: Unit, verb: Verb, activity: Activity, ranges: Ranges
) -> Iterator[MoveOption]:
    """A unit's ranges on the ground and by air."""
    side, formation, price = decision.side, unit.formation, None
    if side is Side.NATO and decision.topic not in (Topic.MARCH, Topic.MOVE):
        costs = command_points.nato_costs(state, [unit], activity)
        if not command_points.affordable(state, side, costs):
            return
        price = price_of(state, side, costs)
    withheld = formation.air_assault and not activity.attack  # 30.33
    led = formation.regiment and decision.topic in (Topic.MISSION, Topic.REDEPLOY)
    free = allowed(reinforcements.check_free_to_move, state, unit)
    charges_due = side is Side.NATO and state.game_turn.charges
    lingers = charges_due and unit.hex and (decision.topic, verb) == (Topic.MISSION, Topic.MARCH)
    for by_air in (False, True):
        if by_air and not (free and allowed(airmobile.check_fliers, state, [unit])):
            continue
        if not by_air and state.enters_by_air(unit):
            continue
        route = Route(how=_approach(state, unit), goal=Area((SOME_HEX,)), by_air=by_air)
        range_ = ranges.of(state, unit, activity, by_air=by_air) if free else _NOWHERE
        yield MoveOption(
            unit.id,
            activity,
            by_air,
            Move(verb, SOME_UNITS, route),
            range_,
            exit=None if by_air else _exit(state, decision, unit, verb, range_),
            stay=Move(verb, SOME_UNITS) if lingers and not by_air else None,
            price=price,
            takes={unit.id: 1, **({TRANSPORT: unit.steps} if by_air else {})},
            regiment=formation.id if led and not withheld else None,
        )


def _approach(state: State, unit: Unit) -> Approaching:
    """Where the enemy is to choose the entry hex, no hex is sure to be reached (19.28)."""
    waiting = unit.contingent if unit.hex is None else None
    diverted = waiting is not None and reinforcements.awaits_diversion(state, waiting)
    return Approaching.TOWARD if diverted else Approaching.TO


def _exit(state: State, decision: Decision, unit: Unit, verb: Verb, range_: Range) -> Move | None:
    ends = {unit.hex, *(way.path[-1] for way in range_.ways)}
    if verb is not VERBS[decision.topic] or ends.isdisjoint(movement.exit_hexes(state, unit.side)):
        return None
    order = Move(verb, Group((unit.id,)), Route(exit=True))
    return replace(order, group=SOME_UNITS) if allowed(interpret, state, decision, order) else None


def leads_for(state: State, found: tuple[MoveOption, ...]) -> dict[str, tuple[Lead, ...]]:
    """The possible lead units of each regiment that has yet to name one."""
    units = state.surviving(sorted({option.unit for option in found}))
    regiments = {option.regiment for option in found}
    return {
        id_: _leads(state, id_, [u for u in units if u.formation.id == id_ or _attached(u)])
        for id_ in missions.newcomers(state, units)
        if id_ in regiments
    }


def _attached(unit: Unit) -> bool:
    return unit.formation.independent


def _leads(state: State, regiment: str, followers: list[Unit]) -> tuple[Lead, ...]:
    kept: dict[tuple[str, ...], Unit] = {}
    able = [lead for (lead,) in leads.choices(state, [regiment], [])]
    for lead in sorted(able, key=lambda lead: -leads.steps_kept(state, lead)):
        kept.setdefault(ids([u for u in followers if leads.near_lead(lead.hex, u)]), lead)
    own = {unit.id for unit in followers if not _attached(unit)}
    matters = not all(own.issubset(keeps) for keeps in kept)
    return tuple(
        Lead(keeps, Choose(Topic.LEAD, Group((lead.id,))) if matters else None)
        for keeps, lead in kept.items()
    )


def kept_apart(
    state: State, side: Side, found: tuple[MoveOption, ...]
) -> Iterator[tuple[str, str]]:
    """The pairs of regiments that cannot share an attack."""
    attacking = {option.regiment: option.activity for option in found if option.attack}
    for one, other in combinations(filter(None, attacking), 2):
        opening = AttackDeclaration(attacking[one], (), (one, other))
        if attacking[one] is attacking[other] and not allowed(
            missions.check_opening, state, side, opening
        ):
            yield one, other


def objectives(
    state: State, side: Side, goings: Iterable[MoveOption], guessed: Collection[str]
) -> Iterator[Objective]:
    ends: dict[str, set[Hex | None]] = {}
    for option in goings:
        if option.attack:
            here = ends.setdefault(option.unit, {state.units[option.unit].hex})
            here.update(way.path[-1] for way in option.range.ways)
    trial = state.copy()
    trial.mission = Mission(side, Activity.ASSAULT, firers=list(ends))
    held = state.hexes_held(side.enemy) | cities.closed_to(state, side)
    for hex_ in sorted(held & state.scenario.area):
        posts = tuple(
            _firing_position(trial, id_, beside, hex_)
            for id_ in ends
            for beside in neighbours(hex_)
            if beside in ends[id_]
        )
        if posts:
            unseen = any(unit.id in guessed for unit in state.stack(hex_))
            yield Objective(hex_, posts, tuple(_chances(state, side, hex_)), unseen)


def _firing_position(state: State, id_: str, hex_: Hex, objective: Hex) -> FiringPosition:
    unit = replace(state.units[id_], hex=hex_)
    if unit.kind.hq or unit.dummy:
        return FiringPosition(id_, hex_, 0, advances=False)
    shot = fire.direct_shot(state, unit, objective, unit.steps)
    advances = allowed(retreat.check_advancer, state, unit, objective)
    return FiringPosition(id_, hex_, shot.strength or 0, advances)


def _chances(state: State, side: Side, hex_: Hex) -> Iterator[tuple[float, float]]:
    """Mean kills and the chance of clearing a hex, by strength.

    One hit takes an empty city (15.2).
    """
    targets = fire.targets_of(state, state.stack(hex_, side.enemy), FireKind.OFFENSIVE)
    steps, total, cleared = sum(target.steps for target in targets), 0, 0
    while cleared < len(fire.HIT_MODIFIER):
        hits = [fire.hits_for(total, roll) for roll in fire.HIT_MODIFIER]
        kills = [most_kills(targets, each) for each in hits]
        cleared = sum(hit > 0 and kill == steps for hit, kill in zip(hits, kills, strict=True))
        yield sum(kills) / len(hits), cleared / len(hits)
        total += 1
