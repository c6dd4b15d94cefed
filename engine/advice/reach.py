"""Works out where a unit could go, for the `reach` command."""

from engine.briefing import Reach
from engine.decisions import Activity
from engine.interpreting.groups import next_forming
from engine.interpreting.travel import search_for
from engine.orders import Group, Route
from engine.rules import reinforcements, stacking
from engine.rules.counters import own_unit
from engine.view import View
from engine.visibility.assumed import assume


def reach(view: View, unit_id: str) -> Reach:
    """A unit's reach by each kind of mission, even if it cannot go now. Raises IllegalOrder."""
    state = assume(view)
    if forming := next_forming(state, view.side, Group((unit_id,)), unit_id):
        reinforcements.form(state, view.side, forming)
    unit = own_unit(state, view.side, unit_id)
    costs = {}
    for activity in (Activity.MARCH, Activity.HASTY, Activity.ASSAULT):
        ways = sorted(search_for(state, activity, [unit], Route()).in_reach(), reverse=True)
        best = {way.path[-1]: way.cost for way in ways if way.path}
        costs[activity] = {
            hex_: best[hex_]
            for hex_ in sorted(best)
            if stacking.may_stack([*state.stack(hex_), unit])
        }
    return Reach(view, unit_id, {activity: tuple(costs[activity]) for activity in costs}, costs)
