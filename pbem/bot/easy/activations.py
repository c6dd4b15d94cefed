"""A formation's whole activation: its strikes and attacks, then its marches, then its charges."""

from random import Random

from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.interpreting.moves import may_move
from engine.order_queue.line_roles import END
from engine.orders import Attack, Decline, Group, Move
from engine.rules import leads, missions
from engine.state import State, Unit, ids
from pbem.bot import works
from pbem.bot.activations import form_arrivals, ready, set_off_charges
from pbem.bot.demolitions import bridges_to_blow
from pbem.bot.draft import Draft
from pbem.bot.easy.fights import Fight, fights_for, moves_for, write_fight
from pbem.bot.easy.marches import move_for
from pbem.bot.easy.strikes import strike_segment
from pbem.bot.objectives import fights
from pbem.bot.sorties import flight_for
from pbem.bot.support import with_support

_FIGHTS_TRIED = 3
_STRIKING_DISTANCE = 5


def carry_on(draft: Draft, rng: Random) -> None:
    """All that the active formation has left to do, up to `end`."""
    form_arrivals(draft)
    if draft.side is Side.PACT:
        strike_segment(draft, _within_striking_distance(draft.state))
        _plotted_attacks(draft, rng)
    else:
        options = _paid_options(draft.state)
        strike_segment(draft, {fight.objective for fight in options})
        _paid_attacks(draft, options)
    march_everyone(draft, rng)
    if draft.side is Side.NATO:
        set_off_charges(draft, bridges_to_blow)
    draft.attempt(END)


def march_everyone(draft: Draft, rng: Random) -> None:
    """The line first, regiment by regiment, so that HQs and guns can follow it."""
    decision = draft.decision
    assert decision is not None
    own = [unit for unit in draft.state.units.values() if unit.side is draft.side]
    own.sort(key=lambda unit: (not fights(unit), unit.formation.id, -unit.steps, unit.id))
    for id_ in ids(own):
        unit = draft.state.units.get(id_)
        if unit is None or not may_move(draft.state, decision, unit):
            continue
        if (flight := flight_for(draft.state, unit)) and draft.attempt(flight):
            continue
        if order := _march(draft.state, unit, rng):
            draft.attempt(order)


def _march(state: State, unit: Unit, rng: Random) -> Move | None:
    if unit.kind.engineer and (site := works.site_for(state, unit)):
        return works.march_to(unit, site)
    return None if unit.kind.foot else move_for(state, unit, Topic.MARCH, Activity.MARCH, rng)


def _within_striking_distance(state: State) -> set[Hex]:
    """The enemy's hexes near the regiments that have an attack still to make."""
    starts = {
        unit.at
        for unit in state.on_map(Side.PACT)
        if (plotted := state.plan.get(unit.formation.id)) and plotted.attack and not unit.used
    }
    enemies = {unit.at for unit in state.on_map(Side.NATO)}
    return {h for h in enemies if any(distance(h, start) <= _STRIKING_DISTANCE for start in starts)}


def _paid_options(state: State) -> list[Fight]:
    stacks: dict[Hex, list[Unit]] = {}
    for unit in ready(state, Side.NATO, Activity.HASTY):
        if unit.hex:
            stacks.setdefault(unit.hex, []).append(unit)
    return [
        fight
        for stack in stacks.values()
        for fight in fights_for(state, stack, Activity.HASTY)[:_FIGHTS_TRIED]
    ]


def _paid_attacks(draft: Draft, options: list[Fight]) -> None:
    """NATO attacks stack by stack, the best first, while its command points last."""
    attacked: set[Hex] = set()
    for fight in sorted(options, key=lambda fight: -fight.worth):
        if fight.objective not in attacked and write_fight(draft, fight, Activity.HASTY):
            attacked.add(fight.objective)


def _plotted_attacks(draft: Draft, rng: Random) -> None:
    """The regiments plotted to assault go in together; any left with no target still advance."""
    attacked: set[Hex] = set()
    for activity in (Activity.ASSAULT, Activity.HASTY):
        if activity is Activity.ASSAULT:
            _attack(draft, _regiments(draft.state, activity), activity, attacked)
        for regiment in _regiments(draft.state, activity):
            if not _attack(draft, [regiment], activity, attacked):
                moves = _advances(draft.state, leads.unused(draft.state, regiment), activity, rng)
                if moves:
                    draft.attempt(Attack(activity, Group((regiment,))), *moves)


def _regiments(state: State, activity: Activity) -> list[str]:
    units = ready(state, Side.PACT, activity)
    return list(dict.fromkeys(u.formation.id for u in units if u.formation.regiment))


def _attack(draft: Draft, regiments: list[str], activity: Activity, attacked: set[Hex]) -> bool:
    state = draft.state
    team = [unit for regiment in regiments for unit in leads.unused(state, regiment)]
    for fight in fights_for(state, team, activity, attacked)[:_FIGHTS_TRIED]:
        names = missions.regiments_of(state.surviving([id_ for id_, _ in fight.stations]))
        if write_fight(draft, fight, activity, names):
            attacked.add(fight.objective)
            return True
    return False


def _advances(state: State, units: list[Unit], activity: Activity, rng: Random) -> list[Move]:
    moves = (move_for(state, unit, Topic.MOVE, activity, rng) for unit in units)
    return [move for move in moves if move]


def finish_attack(draft: Draft, rng: Random) -> None:
    """Go on with an attack that was stopped in its Movement Step."""
    state, mission = draft.state, draft.state.current
    decision = Decision(Topic.MOVE, draft.side)
    units = [unit for unit in state.surviving(mission.units) if may_move(state, decision, unit)]
    target, activity = mission.objective, mission.activity
    if target and state.stack(target):
        options = [f for f in fights_for(state, units, activity) if f.objective == target]
        moves = moves_for(state, options[0]) if options else []
    else:
        moves = _advances(state, units, activity, rng)
    if not (moves and with_support(draft, target, *moves)):
        with_support(draft, target, Decline(Topic.MOVE))
