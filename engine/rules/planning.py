"""The Warsaw Pact's roster of missions (4.43, 4.44, 5.22)."""

from collections.abc import Mapping

from engine.decisions import Activity, Decision, Plot, Topic
from engine.events import Planned
from engine.forces import Side
from engine.hexes import Hex
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import ACTIVITY
from engine.rules import command_points
from engine.rules.command_points import Cost
from engine.rules.night import activity_cost
from engine.rules.procedure import Play, Procedure
from engine.rules.reorganising import ask_for
from engine.rules.shattering import check_fit_for
from engine.state import State


def regiments(state: State) -> list[str]:
    """The Pact regiments with anything on the map or due to enter it."""
    forces = state.scenario.forces
    present = {unit.formation.id for unit in state.units.values()}
    present |= {forces.pools[waiting.pool].formation.id for waiting in state.waiting}
    return [f.id for f in forces.formations.values() if f.regiment and f.id in present]


def cost(state: State, regiment: str, activity: Activity | None) -> int:
    shattered = regiment in state.tracks.shattered
    return 0 if activity is None else activity_cost(state, activity, shattered=shattered)


def charges(state: State, plan: Mapping[str, Activity | None]) -> list[Cost]:
    """The costs of a plan. An HQ pays for a regiment with any unit in range (5.23, 19.22)."""
    found = []
    for regiment, activity in plan.items():
        if due := cost(state, regiment, activity):
            hexes: list[Hex | None] = [
                unit.hex for unit in state.on_map(Side.PACT) if unit.formation.id == regiment
            ]
            sources = command_points.sources_for(state, state.formation(regiment), hexes or [None])
            found.append(Cost(next(iter(hexes), None), frozenset({(due, sources)})))
    return found


def check_plot(state: State, plot: Plot) -> None:
    for id_ in plot.regiments:
        formation = state.formation(id_)
        if not formation.regiment:
            raise IllegalOrder("4.56", f"{id_} is not a Pact regiment; only those are plotted")
        if id_ not in regiments(state):
            raise IllegalOrder("4.43", f"{id_} has nothing on the map or due to enter this turn")
        if id_ in state.plan:
            raise IllegalOrder("4.43", f"{id_} already has its mission for this turn")
        if plot.activity:
            check_fit_for(state, formation, plot.activity)
    plan = state.plan | dict.fromkeys(plot.regiments, plot.activity)
    what = "With this line the plan" if state.plan else "This plan"
    command_points.check_affordable(state, Side.PACT, charges(state, plan), what, "5.22")


def plan_turn(play: Play) -> Procedure[None]:
    """Let the Pact plot its regiments. Those left out march if that is free, or do nothing."""
    state = play.state
    if not regiments(state):
        return
    while plot := (yield from ask_for(play, Decision(Topic.PLAN, Side.PACT), Plot)):
        state.plan |= dict.fromkeys(plot.regiments, plot.activity)
    state.plan = {
        id_: state.plan.get(id_, None if cost(state, id_, Activity.MARCH) else Activity.MARCH)
        for id_ in regiments(state)
    }
    play.log(Planned(tuple(state.plan.items()), shown=False))


def check_plotted(state: State, regiment: str, activity: Activity) -> None:
    """Check that a regiment was plotted for this activity (4.46, 4.47, 8.52)."""
    plotted = state.plan.get(regiment)
    if plotted is not activity:
        what = f"is plotted for {ACTIVITY[plotted]}" if plotted else "has no mission plotted"
        rule = "8.52" if activity is Activity.RESERVE else "4.46"
        reason = f"{regiment} {what} this turn, not for {ACTIVITY[activity]}"
        raise IllegalOrder(rule, reason, curable=CuredBy.PLAN)
