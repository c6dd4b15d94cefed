"""A formation's whole activation: its strikes, its attacks, its marches and its charges."""

from collections.abc import Collection, Sequence
from random import Random
from typing import Literal

from engine import orders as o
from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.interpreting.moves import may_move
from engine.judgement.objectives import frontline
from engine.judgement.position import Judgement
from engine.order_queue.line_roles import END
from engine.orders import Group, Order, Route
from engine.rules import command_points, missions, reserves
from engine.state import State, Unit, ids, total_steps
from pbem.bot.activations import form_arrivals, ready, set_off_charges, with_support
from pbem.bot.helicopter_moves import flight_for
from pbem.bot.mail_draft import MailDraft
from pbem.bot.strong import defence
from pbem.bot.strong.attacks import AttackOption, AttackPlanner
from pbem.bot.strong.defence import bridges_to_blow
from pbem.bot.strong.stack_moves import MoveChoice, MovingStack, stacks_of
from pbem.bot.strong.strikes import strike_segment

_ATTACKS_TRIED = 6
_WORTH_A_POINT = 0.5
_BEARABLE_LANDING = 0.6
"""The most points that the enemy may stand to gain from each airmobile step where it lands."""


def finish_activation(draft: MailDraft, _: Random) -> None:
    """Write all that the active formation has left to do, up to `end`."""
    form_arrivals(draft)
    judgement = Judgement(draft.state, draft.side)
    kinds = [Activity.ASSAULT] * (draft.side is Side.PACT) + [Activity.HASTY]
    attackers = {activity: _attackers(judgement, draft.state, activity) for activity in kinds}
    intended = [
        option
        for activity, stacks in attackers.items()
        for option in _options(judgement, draft.state, activity, stacks, ())[:1]
    ]
    strike_segment(draft, judgement, intended)
    taken: set[Hex] = set()
    for activity, stacks in attackers.items():
        _attack(draft, judgement, activity, stacks, taken)
        _advance(draft, judgement, activity, stacks)
    _march(draft, judgement)
    if draft.side is Side.NATO:
        set_off_charges(draft, bridges_to_blow)
    draft.attempt(END)


def march_on(draft: MailDraft, _: Random) -> None:
    """Write the march onto the map before play."""
    form_arrivals(draft)
    _march(draft, Judgement(draft.state, draft.side))


def redeploy(draft: MailDraft, _: Random) -> None:
    """Move unused reserves to where they are wanted now. Engineers stay to work."""
    judgement = Judgement(draft.state, draft.side)
    units = [unit for unit in reserves.movable(draft.state, draft.side) if frontline(unit)]
    for group in stacks_of(units):
        stack = MovingStack(judgement, draft.state, draft.state.surviving(ids(group)), ())
        move = stack.best_move(Activity.RESERVE)
        if move and move.value > stack.value(group[0].at) + _WORTH_A_POINT:
            draft.attempt(*_moves(Topic.REDEPLOY, {stack: move}))


def resume(draft: MailDraft, rng: Random) -> None:
    """Go on with an attack that was stopped in its Movement Step, and then with the rest."""
    state, mission = draft.state, draft.state.current
    judgement, decision = Judgement(state, draft.side), Decision(Topic.MOVE, draft.side)
    units = [unit for unit in state.surviving(mission.units) if may_move(state, decision, unit)]
    stacks = [MovingStack(judgement, state, each, ()) for each in stacks_of(units)]
    moves = {stack: move for stack in stacks if (move := stack.best_move(mission.activity))}
    otherwise = {stack: move.value for stack, move in moves.items()}
    planner = AttackPlanner(judgement, state, mission.activity, otherwise)
    found = [f for f in planner.candidates(teams=True) if f.objective == mission.objective]
    lines = _approach(found[0]) if found else _moves(Topic.MOVE, moves)
    if not (lines and with_support(draft, mission.objective, *lines)):
        with_support(draft, mission.objective, o.Decline(Topic.MOVE))
    finish_activation(draft, rng)


def _attackers(judgement: Judgement, state: State, activity: Activity) -> dict[MovingStack, float]:
    """The stacks that could make this kind of attack, each with the value of not attacking."""
    units = ready(state, judgement.side, activity)
    paying, found = judgement.side is Side.NATO, {}
    for each in stacks_of(units):
        if paying and not (
            each[0].hex and judgement.has_targets(each[0].at) and _affordable(state, each)
        ):
            continue
        stack = MovingStack(judgement, state, each, ids(units))
        if move := stack.best_move(Activity.MARCH if paying else activity):
            found[stack] = move.value
    return found


def _affordable(state: State, units: Sequence[Unit]) -> bool:
    charges = command_points.nato_costs(state, units, Activity.HASTY)
    return command_points.affordable(state, Side.NATO, charges)


def _unused(state: State, stack: MovingStack) -> bool:
    units = state.surviving(stack.ids)
    return bool(units) and not any(unit.used for unit in units)


def _options(
    judgement: Judgement,
    state: State,
    activity: Activity,
    stacks: dict[MovingStack, float],
    taken: Collection[Hex],
) -> list[AttackOption]:
    paying = judgement.side is Side.NATO
    left = {
        stack: value
        for stack, value in stacks.items()
        if _unused(state, stack) and (not paying or _affordable(state, stack.units))
    }
    if not left:
        return []
    planner = AttackPlanner(judgement, state, activity, left)
    found = planner.candidates(teams=paying or activity is Activity.ASSAULT, skip=taken)
    return [
        option
        for option in found
        if not paying
        or _affordable(state, [u for member in option.team for u in member.stack.units])
    ]


def _attack(
    draft: MailDraft,
    judgement: Judgement,
    activity: Activity,
    stacks: dict[MovingStack, float],
    taken: set[Hex],
) -> None:
    """Write attacks, the best first. An objective that is likely to fall is not attacked twice."""
    while options := _options(judgement, draft.state, activity, stacks, taken)[:_ATTACKS_TRIED]:
        option = next((each for each in options if _write(draft, each, activity)), None)
        if option is None:
            return
        if option.cleared > 0.3:
            taken.add(option.objective)


def _group(units: list[Unit]) -> Group:
    """The names for an attack: whole Pact regiments, except those of air assault (4.48, 30.33)."""
    whole = [u for u in units if u.formation.regiment and not u.formation.air_assault]
    return Group((*missions.regiments_of(whole), *(u.id for u in units if u not in whole)))


def _write(draft: MailDraft, option: AttackOption, activity: Activity) -> bool:
    units = [unit for member in option.team for unit in member.stack.units]
    attack = o.Attack(activity, _group(units), option.objective)
    guns = (
        o.Direct(Topic.SUPPORT, Group(ids(list(option.guns))))
        if option.guns
        else o.Decline(Topic.SUPPORT)
    )
    advance: Order = o.Decline(Topic.ADVANCE)
    if stack := option.advancing:
        others = tuple(unit.id for unit in units if unit.id not in stack.ids)
        advance = o.Choose(Topic.ADVANCE, Group((stack.units[0].formation.id,), others))
    return with_support(draft, option.objective, attack, *_approach(option), advance, guns=guns)


def _approach(option: AttackOption) -> list[o.Move]:
    return [
        o.Move(Topic.MOVE, Group(stack.ids), Route(goal=o.Area((station,))))
        for stack, station in option.team
        if stack.start != station
    ]


def _moves(
    verb: Literal[Topic.MARCH, Topic.MOVE, Topic.REDEPLOY], choices: dict[MovingStack, MoveChoice]
) -> list[o.Move]:
    """The lines for these moves. `toward` keeps one legal if its hex is taken by then."""
    return [
        o.Move(
            verb,
            Group(stack.ids),
            Route(how=o.Approaching.TOWARD, goal=o.Area((hex_,)), exit=exits),
        )
        for stack, (_, hex_, exits) in choices.items()
        if exits or hex_ != stack.start
    ]


def _advance(
    draft: MailDraft, judgement: Judgement, activity: Activity, stacks: dict[MovingStack, float]
) -> None:
    """Write attacks with no objective, which move a plotted regiment or slip past the enemy."""
    for planned, otherwise in stacks.items():
        if not _unused(draft.state, planned):
            continue
        stack = MovingStack(judgement, draft.state, draft.state.surviving(planned.ids), ())
        move = stack.best_move(activity)
        if move is None or (draft.side is Side.NATO and move.value < otherwise + _WORTH_A_POINT):
            continue
        if lines := _moves(Topic.MOVE, {stack: move}):
            draft.attempt(o.Attack(activity, _group(stack.units)), *lines)


def _march(draft: MailDraft, judgement: Judgement) -> None:
    """March the combat units, the strongest first; then HQs behind them, then guns."""
    decision = draft.decision
    assert decision is not None
    state = draft.state
    own = [unit for unit in state.units.values() if unit.side is draft.side]
    movers = [u for u in own if may_move(state, decision, u) and not _can_wait(state, u)]
    unsettled = set(ids(movers))

    def turn(units: list[Unit]) -> tuple[bool, bool, str, int]:
        unit = units[0]
        regiment = unit.formation.id if unit.formation.regiment else ""
        firepower = unit.kind.fire * total_steps(units)
        return not frontline(unit), not unit.kind.hq, regiment, -firepower

    screening = defence.screens(judgement)
    for group in sorted([[u] for u in movers] if screening else stacks_of(movers), key=turn):
        state = draft.state
        units = [u for u in state.surviving(ids(group)) if may_move(state, decision, u)]
        if units and not _fly(draft, judgement, units):
            stack = MovingStack(judgement, state, units, unsettled)
            move = stack.best_move(Activity.MARCH)
            if move and (lines := _moves(Topic.MARCH, {stack: move})):
                draft.attempt(*lines)
        unsettled -= set(ids(group))


def _can_wait(state: State, unit: Unit) -> bool:
    """Whether a gun or HQ also serves a formation that is yet to move, and can follow that."""
    if state.tracks.active is None or frontline(unit) or unit.hex is None:
        return False
    later = map(state.formation, missions.ready_formations(state, unit.side))
    return any(missions.serves(each, unit.formation, Activity.MARCH) for each in later)


def _fly(draft: MailDraft, judgement: Judgement, units: Sequence[Unit]) -> bool:
    flown = False
    for unit in draft.state.surviving(ids(list(units))):
        if (flight := flight_for(draft.state, unit)) and flight.route.goal:
            danger = judgement.exposure(
                judgement.values.force([unit]), flight.route.goal.hexes[0], 0
            )
            flown |= danger <= _BEARABLE_LANDING * unit.steps and draft.attempt(flight)
    return flown
