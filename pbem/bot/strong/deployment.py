"""Setting up: each counter in turn takes the hex that is worth most to it."""

from dataclasses import replace
from random import Random

from engine.decisions import Placement
from engine.forces import MAX_STEPS, Kind, Pool, Side
from engine.hexes import Hex, within
from engine.interpreting.step_sharing import may_halve
from engine.judgement.objectives import enemy_set_up_area, is_support_unit
from engine.judgement.position import Judgement
from engine.orders import Area, Group, Order, Place, Word
from engine.rules import deployment, stacking
from engine.rules.counters import spare_counters
from engine.rules.procedure import allowed
from engine.scenario import Contingent
from engine.shares import share_out
from engine.state import State, Unit
from engine.view import Waiting
from pbem.bot.mail_draft import MailDraft
from pbem.bot.strong import defence
from pbem.bot.strong.stack_moves import MovingStack

_BATTALION_STEPS = 4
_PICKET_STEPS = 2
_TRIES = 10
_OUT_OF_HARMS_WAY = 1.5
"""The points that a gun or HQ loses by being near where the enemy has yet to set up."""
_HARMS_WAY = 4


def deploy(draft: MailDraft, _: Random) -> None:
    """Place the side's counters. Any for which no hex is found are left to the referee."""
    state = draft.state.copy()
    judgement = Judgement(draft.state, draft.side)
    pools = state.scenario.forces.pools
    orders: list[Order] = []
    pools_placed = []
    for waiting in sorted(deployment.undeployed(state), key=lambda w: _turn(pools[w.pool])):
        left, placed = waiting.steps, []
        while left > 0 and (placement := _next(judgement, state, waiting, left)):
            deployment.place(state, draft.side, placement)
            left -= placement.steps
            placed.append(placement)
        pools_placed.append((waiting, placed))
    for waiting, placed in pools_placed:
        for each in _disguised(state, waiting, placed):
            orders.append(Place(Group((each.unit,)), Area((each.hex,)), steps=each.steps))
    rest = [Place()] * bool(deployment.undeployed(state))
    if not draft.attempt(*orders, *rest, Word("end")):
        draft.attempt(Place(), Word("end"))


def _disguised(state: State, waiting: Waiting, placed: list[Placement]) -> list[Placement]:
    """A pool's placements with their steps shared out by the side's secret, also in `state`.

    The hexes were chosen before, so they tell nothing of it. A lone counter is halved in its hex.
    """
    pool = state.scenario.forces.pools[waiting.pool]
    side, steps = pool.formation.side, sum(each.steps for each in placed)
    exact = pool.id in state.scenario.contingents[waiting.contingent].exact_steps
    if exact or not placed or side not in state.secrets:
        return placed
    places = [(each.unit, each.hex) for each in placed]
    if len(placed) == 1 and may_halve(state, pool, steps):
        places += [(id_, placed[0].hex) for id_ in spare_counters(state, pool.id)[:1]]
    for attempt in range(_TRIES):
        occasion = f"computer {waiting.contingent} {pool.id} {attempt}"
        shares = share_out(state.secrets[side], occasion, steps, len(places))
        varied = [Placement(*at, share) for at, share in zip(places, shares, strict=True)]
        units = {
            each.unit: Unit(
                state.scenario.forces.counters[each.unit],
                each.hex,
                each.steps,
                contingent=waiting.contingent,
            )
            for each in varied
        }
        trial = replace(state, units=state.units | units)
        if all(stacking.may_stack(trial.stack(each.hex)) for each in varied):
            state.units = trial.units
            return varied
    return placed


def _turn(pool: Pool) -> tuple[int, bool, bool]:
    """The sort key for placing: combat units, infantry first; then HQs; then the rest."""
    kind = pool.kind
    rank = 1 if kind.hq else 2 if kind.artillery or kind.engineer else 0
    return rank, pool.formation.independent, not kind.infantry


def _next(judgement: Judgement, state: State, waiting: Waiting, left: int) -> Placement | None:
    contingent = state.scenario.contingents[waiting.contingent]
    if not (spare := spare_counters(state, waiting.pool)):
        return None
    counter = state.scenario.forces.counters[spare[0]]
    sharing = sum(each.pool == waiting.pool for each in state.waiting)
    counters = max(1, min(-(-left // _most_steps(judgement, counter.kind)), len(spare) // sharing))
    steps = contingent.exact_steps.get(waiting.pool, min(MAX_STEPS, -(-left // counters)))
    unit = Unit(counter, None, steps, contingent=contingent.id)
    stack = MovingStack(judgement, state, [unit], ())
    hexes = _open_hexes(judgement, state, contingent, unit)
    for _ in range(_TRIES):
        if (choice := stack.best_of(hexes)) is None:
            break
        placement = Placement(unit.id, choice.hex, steps)
        if allowed(deployment.check_placement, state, unit.side, placement):
            return placement
        del hexes[choice.hex]
    return None


def _most_steps(judgement: Judgement, kind: Kind) -> int:
    """The most steps for a counter. The Pact stays massed, as do NATO tanks unless they screen."""
    if judgement.side is Side.PACT:
        return MAX_STEPS
    if not kind.artillery and defence.screens(judgement):
        return _PICKET_STEPS
    return _BATTALION_STEPS if kind.infantry or kind.artillery else MAX_STEPS


def _open_hexes(
    judgement: Judgement, state: State, contingent: Contingent, unit: Unit
) -> dict[Hex, float]:
    """The hexes open to a unit, each with what it gains or risks if the enemy sets up later."""
    zones = next(deployment.zone_choices(state, deployment.placements_so_far(state)))
    hexes = deployment.open_hexes(state, contingent, zones[contingent.id]) & state.scenario.area
    found = {hex_: 0.0 for hex_ in hexes if deployment.in_tether(state, contingent, hex_)}
    friends = state.hexes_held(unit.side)
    for hex_ in friends:
        stack = [*state.stack(hex_), unit]
        if not stacking.may_stack(stack) or stacking.masked_by_designation(stack):
            found.pop(hex_, None)
    theirs = enemy_set_up_area(state, unit.side)
    if is_support_unit(unit.kind):
        for hex_ in found:
            found[hex_] -= _OUT_OF_HARMS_WAY * (not theirs.isdisjoint(within(hex_, _HARMS_WAY)))
    if unit.side is Side.NATO:  # 15.1
        for city in theirs.intersection(judgement.values.cities):
            if friends.isdisjoint(within(city, 1)):
                for hex_ in within(city, 1).intersection(found):
                    found[hex_] += judgement.values.cities[city]
    return found
