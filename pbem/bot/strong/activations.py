"""A formation's whole activation: its strikes, its attacks, its marches and its charges."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Literal

from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.moves import may_move
from engine.order_queue.line_roles import END
from engine.orders import (
    Approaching,
    Area,
    Attack,
    Choose,
    Decline,
    Direct,
    Group,
    Move,
    Order,
    Route,
)
from engine.rules import command_points, missions, reserves
from engine.state import State, Unit, ids, total_steps
from pbem.bot.activations import form_arrivals, ready, set_off_charges
from pbem.bot.draft import Draft
from pbem.bot.objectives import fights
from pbem.bot.sorties import flight_for
from pbem.bot.strong import defence
from pbem.bot.strong.demolitions import bridges_to_blow
from pbem.bot.strong.fights import Fight, Planner
from pbem.bot.strong.outlook import Outlook
from pbem.bot.strong.parties import Choice, Party, parties_of
from pbem.bot.strong.strikes import strike_segment
from pbem.bot.support import with_support

_FIGHTS_TRIED = 6
_WORTH_A_POINT = 0.5
_BEARABLE_LANDING = 0.6
"""Points that the enemy may stand to gain from each airmobile step where it comes down."""


def carry_on(draft: Draft, _: Random) -> None:
    """All that the active formation has left to do, up to `end`."""
    form_arrivals(draft)
    outlook = Outlook(draft.state, draft.side)
    kinds = [Activity.ASSAULT] * (draft.side is Side.PACT) + [Activity.HASTY]
    attackers = {activity: _attackers(outlook, draft.state, activity) for activity in kinds}
    intended = [
        fight
        for activity, parties in attackers.items()
        for fight in _options(outlook, draft.state, activity, parties, ())[:1]
    ]
    strike_segment(draft, outlook, intended)
    taken: set[Hex] = set()
    for activity, parties in attackers.items():
        _attack(draft, outlook, activity, parties, taken)
        _advance(draft, outlook, activity, parties)
    _march(draft, outlook)
    if draft.side is Side.NATO:
        set_off_charges(draft, bridges_to_blow)
    draft.attempt(END)


def march_on(draft: Draft, _: Random) -> None:
    """The march before play."""
    form_arrivals(draft)
    _march(draft, Outlook(draft.state, draft.side))


def redeploy(draft: Draft, _: Random) -> None:
    """Reserves that were not called on go where they are wanted now. Engineers stay to work."""
    outlook = Outlook(draft.state, draft.side)
    units = [unit for unit in reserves.movable(draft.state, draft.side) if fights(unit)]
    for group in parties_of(units):
        party = Party(outlook, draft.state, draft.state.surviving(ids(group)), ())
        move = party.best_move(Activity.RESERVE)
        if move and move.value > party.value(group[0].at) + _WORTH_A_POINT:
            draft.attempt(*_moves(Topic.REDEPLOY, {party: move}))


def resume(draft: Draft, rng: Random) -> None:
    """Go on with an attack that was stopped in its Movement Step, and then with the rest."""
    state, mission = draft.state, draft.state.current
    outlook, decision = Outlook(state, draft.side), Decision(Topic.MOVE, draft.side)
    units = [unit for unit in state.surviving(mission.units) if may_move(state, decision, unit)]
    parties = [Party(outlook, state, each, ()) for each in parties_of(units)]
    moves = {party: move for party in parties if (move := party.best_move(mission.activity))}
    otherwise = {party: move.value for party, move in moves.items()}
    planner = Planner(outlook, state, mission.activity, otherwise)
    found = [f for f in planner.fights(teams=True) if f.objective == mission.objective]
    lines = _approach(found[0]) if found else _moves(Topic.MOVE, moves)
    if not (lines and with_support(draft, mission.objective, *lines)):
        with_support(draft, mission.objective, Decline(Topic.MOVE))
    carry_on(draft, rng)


def _attackers(outlook: Outlook, state: State, activity: Activity) -> dict[Party, float]:
    """The parties that could attack so, each with the value of what it could do instead."""
    units = ready(state, outlook.side, activity)
    paying, found = outlook.side is Side.NATO, {}
    for each in parties_of(units):
        if paying and not (
            each[0].hex and outlook.has_targets(each[0].at) and _affordable(state, each)
        ):
            continue
        party = Party(outlook, state, each, ids(units))
        if move := party.best_move(Activity.MARCH if paying else activity):
            found[party] = move.value
    return found


def _affordable(state: State, units: Sequence[Unit]) -> bool:
    charges = command_points.nato_costs(state, units, Activity.HASTY)
    return command_points.affordable(state, Side.NATO, charges)


def _unused(state: State, party: Party) -> bool:
    units = state.surviving(party.ids)
    return bool(units) and not any(unit.used for unit in units)


def _options(
    outlook: Outlook,
    state: State,
    activity: Activity,
    parties: dict[Party, float],
    taken: Collection[Hex],
) -> list[Fight]:
    paying = outlook.side is Side.NATO
    left = {
        party: value
        for party, value in parties.items()
        if _unused(state, party) and (not paying or _affordable(state, party.units))
    }
    if not left:
        return []
    planner = Planner(outlook, state, activity, left)
    found = planner.fights(teams=paying or activity is Activity.ASSAULT, skip=taken)
    return [
        fight
        for fight in found
        if not paying or _affordable(state, [u for post in fight.posts for u in post.party.units])
    ]


def _attack(
    draft: Draft, outlook: Outlook, activity: Activity, parties: dict[Party, float], taken: set[Hex]
) -> None:
    """The best first. An objective that is likely to fall is not attacked twice."""
    while options := _options(outlook, draft.state, activity, parties, taken)[:_FIGHTS_TRIED]:
        fight = next((each for each in options if _write(draft, each, activity)), None)
        if fight is None:
            return
        if fight.cleared > 0.3:
            taken.add(fight.objective)


def _group(units: list[Unit]) -> Group:
    """Pact regiments go in whole, but for those of air assault (4.48, 30.33)."""
    whole = [u for u in units if u.formation.regiment and not u.formation.air_assault]
    return Group((*missions.regiments_of(whole), *(u.id for u in units if u not in whole)))


def _write(draft: Draft, fight: Fight, activity: Activity) -> bool:
    units = [unit for post in fight.posts for unit in post.party.units]
    attack = Attack(activity, _group(units), fight.objective)
    guns = (
        Direct(Topic.SUPPORT, Group(ids(list(fight.guns))))
        if fight.guns
        else Decline(Topic.SUPPORT)
    )
    advance: Order = Decline(Topic.ADVANCE)
    if party := fight.advancing:
        others = tuple(unit.id for unit in units if unit.id not in party.ids)
        advance = Choose(Topic.ADVANCE, Group((party.units[0].formation.id,), others))
    return with_support(draft, fight.objective, attack, *_approach(fight), advance, guns=guns)


def _approach(fight: Fight) -> list[Move]:
    return [
        Move(Topic.MOVE, Group(party.ids), Route(goal=Area((station,))))
        for party, station in fight.posts
        if party.start != station
    ]


def _moves(
    verb: Literal[Topic.MARCH, Topic.MOVE, Topic.REDEPLOY], choices: dict[Party, Choice]
) -> list[Move]:
    """`toward` keeps a line good if its hex is taken by then."""
    return [
        Move(verb, Group(party.ids), Route(how=Approaching.TOWARD, goal=Area((hex_,)), exit=exits))
        for party, (_, hex_, exits) in choices.items()
        if exits or hex_ != party.start
    ]


def _advance(
    draft: Draft, outlook: Outlook, activity: Activity, parties: dict[Party, float]
) -> None:
    """Attacks with no objective: how a plotted regiment moves, and a way past the enemy."""
    for planned, otherwise in parties.items():
        if not _unused(draft.state, planned):
            continue
        party = Party(outlook, draft.state, draft.state.surviving(planned.ids), ())
        move = party.best_move(activity)
        if move is None or (draft.side is Side.NATO and move.value < otherwise + _WORTH_A_POINT):
            continue
        if lines := _moves(Topic.MOVE, {party: move}):
            draft.attempt(Attack(activity, _group(party.units)), *lines)


def _march(draft: Draft, outlook: Outlook) -> None:
    """The line first, the strongest leading; then HQs behind it, and guns in their range."""
    decision = draft.decision
    assert decision is not None
    state = draft.state
    own = [unit for unit in state.units.values() if unit.side is draft.side]
    movers = [u for u in own if may_move(state, decision, u) and not _can_wait(state, u)]
    unsettled = set(ids(movers))

    def turn(units: list[Unit]) -> tuple[bool, bool, str, int]:
        unit = units[0]
        regiment = unit.formation.id if unit.formation.regiment else ""
        return not fights(unit), not unit.kind.hq, regiment, -unit.kind.fire * total_steps(units)

    screening = defence.screens(outlook)
    for group in sorted([[u] for u in movers] if screening else parties_of(movers), key=turn):
        state = draft.state
        units = [u for u in state.surviving(ids(group)) if may_move(state, decision, u)]
        if units and not _fly(draft, outlook, units):
            party = Party(outlook, state, units, unsettled)
            move = party.best_move(Activity.MARCH)
            if move and (lines := _moves(Topic.MARCH, {party: move})):
                draft.attempt(*lines)
        unsettled -= set(ids(group))


def _can_wait(state: State, unit: Unit) -> bool:
    """Guns and HQs that serve several formations follow the last of them to move."""
    if state.tracks.active is None or fights(unit) or unit.hex is None:
        return False
    later = map(state.formation, missions.ready_formations(state, unit.side))
    return any(missions.serves(each, unit.formation, Activity.MARCH) for each in later)


def _fly(draft: Draft, outlook: Outlook, units: Sequence[Unit]) -> bool:
    flown = False
    for unit in draft.state.surviving(ids(list(units))):
        if (flight := flight_for(draft.state, unit)) and flight.route.goal:
            danger = outlook.exposure(outlook.stakes.force([unit]), flight.route.goal.hexes[0], 0)
            flown |= danger <= _BEARABLE_LANDING * unit.steps and draft.attempt(flight)
    return flown
