"""Chapter 18: night, which changes only what things cost in command points (4.7)."""

from engine.decisions import Activity
from engine.state import State


def point_cost(state: State) -> int:
    """What anything that costs one command point by day costs now (18.2, 18.3)."""
    return 2 if state.night else 1


def activity_cost(state: State, activity: Activity, *, shattered: bool) -> int:
    """Command points for each Pact regiment or NATO hex (5.22, 5.33, 14.22, 14.23)."""
    if activity is Activity.MARCH:
        return 1 if state.night or shattered else 0
    return point_cost(state)
