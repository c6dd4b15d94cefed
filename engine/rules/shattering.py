"""Chapter 14: brigades and regiments that have lost too much to fight."""

from engine.decisions import Activity
from engine.events import ShatterChanged
from engine.forces import Formation, Side
from engine.orders import IllegalOrder
from engine.rules.procedure import Play
from engine.state import State


def surviving_steps(state: State) -> list[tuple[str, int]]:
    """The surviving steps with their pools: on the map, gone from it or yet to come."""
    by_pool = [(unit.counter.pool, unit.steps) for unit in state.units.values()]
    by_pool += [(waiting.pool, waiting.steps) for waiting in state.waiting]
    by_pool += state.tracks.exited.items()
    for contingent in state.scenario.contingents:
        if state.tracks.due(contingent) > state.tracks.turn:
            by_pool += contingent.steps.items()
    return by_pool


def fighting_steps(state: State, formation: Formation) -> int:
    """A formation's surviving steps, without HQs and artillery (14.12)."""
    pools = state.scenario.forces.pools
    return sum(
        steps
        for pool, steps in surviving_steps(state)
        if pools[pool].formation == formation
        and not (pools[pool].kind.hq or pools[pool].kind.artillery)
    )


def check_for_shatter(play: Play) -> None:
    """Shatter the formations that are too weak. Only NATO's brigades can recover (14.14)."""
    state = play.state
    shattered = state.tracks.shattered
    for formation in state.scenario.forces.formations.values():
        if not formation.shatter:
            continue
        broken = fighting_steps(state, formation) <= formation.shatter
        if broken and formation.id not in shattered:
            shattered.add(formation.id)
            play.log(ShatterChanged(formation.side, formation.id, shattered=True))
        elif not broken and formation.id in shattered and formation.side is Side.NATO:
            shattered.remove(formation.id)
            play.log(ShatterChanged(formation.side, formation.id, shattered=False))


def check_fit_for(state: State, formation: Formation, activity: Activity) -> None:
    """Refuse a shattered formation anything but a march by day (14.21, 14.24)."""
    if formation.id not in state.tracks.shattered:
        return
    if activity is not Activity.MARCH:
        raise IllegalOrder("14.21", f"{formation.id} is shattered and can only march")
    if state.night:
        raise IllegalOrder("14.24", f"{formation.id} is shattered and cannot march at night")
