"""The defaults for a defender: react if that pays, and retreat if that saves steps."""

from collections.abc import Collection
from statistics import fmean

from engine.advice import odds
from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex, hexside, neighbours
from engine.interpreting import aim_and_retreat, losses
from engine.interpreting.moves import may_move
from engine.interpreting.travel import reaction_cost
from engine.orders import Group, Move, Share
from engine.rules import attacks, command_points, fire, reaction, retreat
from engine.rules.bridges import intact
from engine.rules.counters import spare_counters
from engine.rules.fire import HIT_MODIFIER
from engine.rules.procedure import allowed
from engine.rules.stacking import STACKING_LIMIT, may_stack
from engine.state import State, Unit, total_steps

_WORTH_REACTING = 1.0
"""The steps that a reaction must gain to be made."""
_MIDDLE_ROLL = 5
_WORTH_RETREATING = 0.5
"""The mean steps that a retreat must save to be made."""


def react(state: State, decision: Decision, spared: Collection[str]) -> list[Move]:
    """The best reaction if it holds the hex on a middle roll and gains a step, or holds a city."""
    objective = decision.hex
    assert objective is not None
    options = _options(state, decision, objective, spared)
    if not options:
        return []
    idle, safe = _prospects(state.copy(), decision, may_retreat=True)
    city = objective in state.board.city_hexes
    best: list[Move] = []
    to_beat = float("-inf") if city and not safe else idle + _WORTH_REACTING - 1e-9
    for orders, position in options:
        score, holds = _prospects(position, decision, may_retreat=False)
        if holds and score > to_beat:
            best, to_beat = orders, score
    return best


def _options(
    state: State, decision: Decision, objective: Hex, spared: Collection[str]
) -> list[tuple[list[Move], State]]:
    """Reactions to weigh: single stacks against a hasty attack, ever more against an assault."""
    stacks: dict[Hex, list[Unit]] = {}
    for unit in reaction.apparent_reactors(state, or_by_air=False):
        if unit.steps and not unit.kind.hq and unit.id not in spared:
            stacks.setdefault(unit.at, []).extend([unit] * may_move(state, decision, unit))
    options: list[tuple[list[Move], State]] = []
    costs = {start: reaction_cost(state, stack) for start, stack in stacks.items() if stack}
    for _, start in sorted((cost, start) for start, cost in costs.items() if cost is not None):
        more = options and state.current.activity is Activity.ASSAULT
        orders, position = options[-1] if more else ([], state)
        position = position.copy()
        units = position.surviving([unit.id for unit in stacks[start]])
        if allowed(reaction.check_reactors, position, units) and (
            sent := _send(position, units, objective)
        ):
            options.append(([*orders, *sent], position))
    return options


def _send(position: State, units: list[Unit], objective: Hex) -> list[Move]:
    """Put as much of a stack as fits into the objective, strongest first, and pay for it."""
    if units[0].side is Side.NATO:
        charges = command_points.nato_costs(position, units, Activity.REACTION)
        for _, source in next(command_points.settlements(position, Side.NATO, charges)):
            position.tracks.spent[source] = position.tracks.spent.get(source, 0) + 1
    orders = []
    for unit in sorted(units, key=lambda unit: (-unit.kind.fire, unit.id)):
        there = position.stack(objective)
        room = STACKING_LIMIT - total_steps(there)
        share = Share(room) if room < unit.steps else None
        if room <= 0 or (share and not spare_counters(position, unit.counter.pool)):
            continue
        unit.steps = min(unit.steps, room)
        if may_stack([*there, unit]):
            unit.hex = objective
            orders.append(Move(Topic.REACT, Group((unit.id,)), share=share))
    return orders


def _prospects(state: State, decision: Decision, *, may_retreat: bool) -> tuple[float, bool]:
    """Enemy kills less own, and whether the hex holds on a middle roll. This changes the state."""
    mission = state.current
    assert decision.hex is not None
    mission.firers = [unit.id for unit in attacks.offensive_firers(state)]
    odds.assume_support(state, decision.hex)
    odds.declare_defence(state)
    exposed, kills = aim_and_retreat.exposed_targets(state), 0.0
    for hex_, shots in attacks.defensive_shots(state).items():
        kills += losses.mean_kills(exposed[hex_], shots)
        hits = fire.hits_for(fire.total_strength(shots), _MIDDLE_ROLL)
        fire.eliminate(state, losses.best_losses(state, exposed[hex_], hits))
    total = fire.total_strength(attacks.offensive_shots(state))
    results = {
        roll: _result(state, decision, fire.hits_for(total, roll), may_retreat=may_retreat)
        for roll in HIT_MODIFIER
    }
    return kills - fmean(lost for lost, _ in results.values()), results[_MIDDLE_ROLL][1]


def _result(
    state: State, decision: Decision, hits: int, *, may_retreat: bool
) -> tuple[float, bool]:
    """The steps lost to so many hits, and whether the hex is still held."""
    targets = odds.defenders(state)
    assert decision.hex is not None
    if not targets:
        return 0, not hits
    lost = losses.most_kills(targets, hits)
    if may_retreat and hits and retreat.priorities(state, decision.hex):
        question = Decision(Topic.RETREAT, decision.side, decision.hex, hits=hits, targets=targets)
        if should_retreat(state, question):
            return lost - aim_and_retreat.best_retreat(state, question)[1], False
    return lost, lost < sum(target.steps for target in targets)


def should_retreat(state: State, decision: Decision) -> bool:
    """Whether a retreat saves steps. A vital hex is held while any defender would survive."""
    hex_, targets = decision.hex, decision.targets
    assert hex_ is not None
    vital = (
        hex_ in state.board.city_hexes
        or hex_ in state.markers.positions
        or any(intact(state, hexside(hex_, other)) for other in neighbours(hex_))
    )
    if vital and losses.most_kills(targets, decision.hits) < sum(t.steps for t in targets):
        return False
    return aim_and_retreat.best_retreat(state, decision)[1] >= _WORTH_RETREATING
