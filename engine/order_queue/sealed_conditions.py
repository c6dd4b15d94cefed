"""Tells whether a sealed block finds the position that it was written for."""

from collections.abc import Iterable

from engine.forces import Side
from engine.hexes import Hex, distance
from engine.interpreting import groups
from engine.order_queue import line_roles
from engine.order_queue.pending import Block, Expectation
from engine.orders import ALL, Activate, Attack, Order, Strike, names_in
from engine.state import State, ids
from engine.work import spend

_TOO_NEAR = 2
"""The distance from a route, in hexes, at which a new enemy holds a block back."""


def expectation_of(state: State, side: Side, block: Block, routes: Iterable[Hex]) -> Expectation:
    """What a block relies on, given the position where it should start and the hexes it enters."""
    orders = [line_roles.bare(order) for order in block.orders]
    names = {name for order in orders for name in names_in(order)}
    if ALL in names and (active := {o.formation for o in orders if isinstance(o, Activate)}):
        formations = state.scenario.forces.formations.values()
        names = (names - {ALL}) | {f.id for f in formations if active & {f.id, f.division}}
    hexes = tuple(sorted(set(routes)))
    return Expectation(
        units=tuple(
            (unit.id, unit.hex, unit.steps, unit.used)
            for unit in state.on_map(side)
            if any(groups.covers(state, name, unit.id) for name in sorted(names))
        ),
        objectives=tuple(
            (hex_, _counters(state, side, hex_)) for hex_ in map(objective_of, orders) if hex_
        ),
        routes=hexes,
        enemies=tuple(_near(state, side, hexes)),
    )


def objective_of(order: Order) -> Hex | None:
    """The hex that a line attacks or strikes."""
    if isinstance(order := line_roles.bare(order), Strike):
        return order.hex
    return order.objective if isinstance(order, Attack) else None


def _counters(state: State, side: Side, hex_: Hex) -> tuple[str, ...]:
    return tuple(sorted(ids(state.stack(hex_, side.enemy))))


def _near(state: State, side: Side, routes: tuple[Hex, ...]) -> list[tuple[str, Hex]]:
    spend(len(routes) * len(state.units) // 8)
    return [
        (unit.id, unit.at)
        for unit in state.on_map(side.enemy)
        if any(distance(unit.at, hex_) <= _TOO_NEAR for hex_ in routes)
    ]


def what_changed(state: State, side: Side, block: Block) -> str | None:
    """A sentence on the first change that matters; None if there is none, or under `stop never`."""
    if any(not stop.conditions for stop in block.stops):
        return None
    for id_, hex_, steps, used in block.watch.units:
        unit = state.units.get(id_)
        if unit is None or unit.steps < steps:
            return f"{id_} has lost steps"
        if unit.hex != hex_:
            return f"{id_} is in {unit.hex}, not in {hex_}"
        if unit.used and not used:
            return f"{id_} has become used"
    for hex_, counters in block.watch.objectives:
        if _counters(state, side, hex_) != counters:
            return f"The enemy counters in the objective, {hex_}, have changed"
    for id_, hex_ in _near(state, side, block.watch.routes):
        if (id_, hex_) not in block.watch.enemies:
            return f"The enemy's {id_} has come to {hex_}, within {_TOO_NEAR} hexes of a route"
    return None
