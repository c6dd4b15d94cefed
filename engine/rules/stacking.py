"""Chapter 9: the stacking limit, masking, and the order of a stack."""

from collections.abc import Sequence

from engine.decisions import Decision, Topic, UnitChoice
from engine.events import Restacked
from engine.forces import Formation, Side
from engine.hexes import Hex
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import listed
from engine.rules.procedure import Play, Procedure, offer
from engine.state import State, Unit, total_steps

STACKING_LIMIT = 10


def divisions(units: Sequence[Unit]) -> list[str]:
    """The Pact divisions among some units, from the top."""
    return list(dict.fromkeys(filter(None, map(_division, units))))


def _division(unit: Unit) -> str | None:
    """A unit's division, for stacking. Army units and air assault units have none (30.33)."""
    return None if unit.formation.air_assault else unit.formation.division


def may_stack(units: list[Unit]) -> bool:
    return total_steps(units) <= STACKING_LIMIT and len(divisions(units)) <= 1


def check_stack(hex_: Hex, units: list[Unit]) -> None:
    """Refuse to leave these units together in a hex by choice (9.1, 9.21)."""
    if (steps := total_steps(units)) > STACKING_LIMIT:
        raise IllegalOrder(
            "9.1",
            f"{hex_} would hold {steps} steps; the limit is {STACKING_LIMIT}",
            secret=True,
            curable=CuredBy.LOSSES,
        )
    if len(mixed := divisions(units)) > 1:
        raise IllegalOrder("9.21", f"{hex_} would hold units of two divisions, {listed(mixed)}")


def check_joining(state: State, hex_: Hex, units: list[Unit]) -> None:
    check_stack(hex_, [unit for unit in state.stack(hex_) if unit not in units] + units)


def _is_regiment(formation: Formation) -> bool:
    return not (formation.independent or formation.dtb or formation.air_assault)


def masked_by_designation(stack: Sequence[Unit]) -> list[Unit]:
    """The units of a stack, given from the top, under another regiment or nation (9.2)."""
    if len(stack) < 2:
        return []
    if stack[0].side is Side.NATO:
        return [unit for unit in stack if unit.formation.nation != stack[0].formation.nation]
    division = next(iter(divisions(stack)), None)
    own = [unit for unit in stack if _division(unit) in (division, None)]
    regiment = next((unit.formation for unit in own if _is_regiment(unit.formation)), None)
    return [
        unit
        for unit in stack
        if unit not in own or (_is_regiment(unit.formation) and unit.formation != regiment)
    ]


def unmasked_in(stack: Sequence[Unit]) -> dict[str, int]:
    """The unmasked steps of each unit that has any, or that is an unmasked dummy (9.24)."""
    if len(stack) == 1:
        return {stack[0].id: min(stack[0].steps, STACKING_LIMIT)}
    masked = masked_by_designation(stack)
    room = STACKING_LIMIT
    steps = {}
    for unit in stack:
        if unit not in masked and (room > 0 or unit.dummy):
            steps[unit.id] = min(unit.steps, room)
            room -= steps[unit.id]
    return steps


def unmasked_steps(state: State, unit: Unit) -> int:
    return unmasked_in(state.stack(unit.at)).get(unit.id, 0)


def looks_masked(state: State, unit: Unit) -> bool:
    """Whether a unit is masked in a way that the enemy can see without knowing any steps."""
    return unit in masked_by_designation(state.stack(unit.at))


def put_on_top(state: State, units: Sequence[Unit]) -> None:
    state.units = {unit.id: unit for unit in units} | state.units


def put_at_bottom(state: State, units: Sequence[Unit]) -> None:
    for unit in units:
        state.units[unit.id] = state.units.pop(unit.id)


def order_fixed(state: State, hex_: Hex) -> bool:
    """Whether a stack's order is fixed for the turn, because some of it fired there (9.24)."""
    return any(unit.fired_from == hex_ for unit in state.stack(hex_))


def restack(play: Play, hex_: Hex, *, forced_in: bool = False) -> Procedure[None]:
    """Let the owner change a stack's order, where it may decide who is masked (9.24).

    After a retreat it always may, for all the enemy knows. Any other overfull stack is met only in
    its owner's own move, where the question keeps the enemy waiting no longer.
    """
    stack = play.state.stack(hex_)
    if len(stack) < 2 or order_fixed(play.state, hex_):
        return
    if not (forced_in or masked_by_designation(stack) or total_steps(stack) > STACKING_LIMIT):
        return
    pick = yield from offer(Decision(Topic.TOP, stack[0].side, hex_), UnitChoice)
    if pick and list(pick.units) != [unit.id for unit in stack[: len(pick.units)]]:
        put_on_top(play.state, play.state.surviving(pick.units))
        play.log(Restacked(stack[0].side, hex_, pick.units[0]))


def check_top(state: State, decision: Decision, pick: UnitChoice) -> None:
    for id_ in pick.units:
        if id_ not in state.units or state.units[id_].hex != decision.hex:
            raise IllegalOrder("9.24", f"{id_} is not in {decision.hex}")
