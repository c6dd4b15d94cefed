"""Where a stack can get to."""

from collections.abc import Sequence

from engine.decisions import Activity
from engine.hexes import Hex
from engine.interpreting.routes import Way
from engine.interpreting.travel import search_for
from engine.orders import Route
from engine.rules import stacking
from engine.state import State, Unit


def reachable(state: State, units: Sequence[Unit], activity: Activity) -> dict[Hex, Way]:
    """The best way to each hex where one stack could end without masking or overstacking."""
    unit = units[0]
    if state.enters_by_air(unit):
        return {}
    search = search_for(state, activity, list(units), Route())
    ways = {search.end_of(way): way for way in sorted(search.in_reach(), reverse=True)}
    for hex_ in {friend.at for friend in state.on_map(unit.side)} - {unit.hex}:
        stack = [*state.stack(hex_), *units]
        if not stacking.may_stack(stack) or stacking.masked_by_designation(stack):
            ways.pop(hex_, None)
    return ways
