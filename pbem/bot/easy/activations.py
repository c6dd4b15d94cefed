"""A formation's whole activation: its strikes and attacks, then its marches, then its charges."""

from random import Random

from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.interpreting.moves import may_move
from engine.judgement.objectives import frontline
from engine.order_queue.line_roles import END
from engine.orders import Attack, Decline, Group, Move
from engine.rules import leads, missions
from engine.state import State, Unit, ids
from pbem.bot import engineering
from pbem.bot.activations import form_arrivals, ready, set_off_charges, with_support
from pbem.bot.demolition import bridges_to_blow
from pbem.bot.easy.attacks import AttackOption, attacks_for, moves_for, write_attack
from pbem.bot.easy.marches import move_for
from pbem.bot.easy.strikes import strike_segment
from pbem.bot.helicopter_moves import flight_for
from pbem.bot.mail_draft import MailDraft

_ATTACKS_TRIED = 3
_STRIKING_DISTANCE = 5


def finish_activation(draft: MailDraft, rng: Random) -> None:
    """Write all that the active formation has left to do, up to `end`."""
    form_arrivals(draft)
    if draft.side is Side.PACT:
        strike_segment(draft, _within_striking_distance(draft.state))
        _plotted_attacks(draft, rng)
    else:
        options = _paid_options(draft.state)
        strike_segment(draft, {option.objective for option in options})
        _paid_attacks(draft, options)
    march_everyone(draft, rng)
    if draft.side is Side.NATO:
        set_off_charges(draft, bridges_to_blow)
    draft.attempt(END)


def march_everyone(draft: MailDraft, rng: Random) -> None:
    """March every unit. Combat units go first, so that HQs and guns can follow them."""
    decision = draft.decision
    assert decision is not None
    own = [unit for unit in draft.state.units.values() if unit.side is draft.side]
    own.sort(key=lambda unit: (not frontline(unit), unit.formation.id, -unit.steps, unit.id))
    for id_ in ids(own):
        unit = draft.state.units.get(id_)
        if unit is None or not may_move(draft.state, decision, unit):
            continue
        if (flight := flight_for(draft.state, unit)) and draft.attempt(flight):
            continue
        if order := _march(draft.state, unit, rng):
            draft.attempt(order)


def _march(state: State, unit: Unit, rng: Random) -> Move | None:
    if unit.kind.engineer and (site := engineering.site_for(state, unit)):
        return engineering.march_to(unit, site)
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


def _paid_options(state: State) -> list[AttackOption]:
    stacks: dict[Hex, list[Unit]] = {}
    for unit in ready(state, Side.NATO, Activity.HASTY):
        if unit.hex:
            stacks.setdefault(unit.hex, []).append(unit)
    return [
        option
        for stack in stacks.values()
        for option in attacks_for(state, stack, Activity.HASTY)[:_ATTACKS_TRIED]
    ]


def _paid_attacks(draft: MailDraft, options: list[AttackOption]) -> None:
    """Write NATO's attacks stack by stack, the best first, while its command points last."""
    attacked: set[Hex] = set()
    for option in sorted(options, key=lambda option: -option.worth):
        if option.objective not in attacked and write_attack(draft, option, Activity.HASTY):
            attacked.add(option.objective)


def _plotted_attacks(draft: MailDraft, rng: Random) -> None:
    """Write the Pact's attacks. Assaults go in together; regiments with no target advance."""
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


def _attack(draft: MailDraft, regiments: list[str], activity: Activity, attacked: set[Hex]) -> bool:
    state = draft.state
    team = [unit for regiment in regiments for unit in leads.unused(state, regiment)]
    for option in attacks_for(state, team, activity, attacked)[:_ATTACKS_TRIED]:
        names = missions.regiments_of(state.surviving([id_ for id_, _ in option.stations]))
        if write_attack(draft, option, activity, names):
            attacked.add(option.objective)
            return True
    return False


def _advances(state: State, units: list[Unit], activity: Activity, rng: Random) -> list[Move]:
    moves = (move_for(state, unit, Topic.MOVE, activity, rng) for unit in units)
    return [move for move in moves if move]


def finish_attack(draft: MailDraft, rng: Random) -> None:
    """Go on with an attack that was stopped in its Movement Step."""
    state, mission = draft.state, draft.state.current
    decision = Decision(Topic.MOVE, draft.side)
    units = [unit for unit in state.surviving(mission.units) if may_move(state, decision, unit)]
    target, activity = mission.objective, mission.activity
    if target and state.stack(target):
        options = [f for f in attacks_for(state, units, activity) if f.objective == target]
        moves = moves_for(state, options[0]) if options else []
    else:
        moves = _advances(state, units, activity, rng)
    if not (moves and with_support(draft, target, *moves)):
        with_support(draft, target, Decline(Topic.MOVE))
