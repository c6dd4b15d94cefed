"""Keeps a defence plan's reserves ready: plotted for reserve, and near enough to react."""

from engine import orders as o
from engine.decisions import Activity, Plot, Topic
from engine.hexes import Hex, distance
from engine.interpreting.interpret import interpret
from engine.interpreting.moves import may_move
from engine.interpreting.routes import costs_to
from engine.interpreting.travel import search_for
from engine.policies.plan import Numbered, defence_in
from engine.policies.plan_in_force import PlanInForce
from engine.rules import planning
from engine.rules.movement_costs import ALLOWANCE
from engine.rules.procedure import allowed
from engine.state import Unit
from engine.work import spend

_SAFE = 3
"""The distance from the enemy beyond which a reserve is no safer."""
_HEXES_TRIED = 5


def next_order(plan: PlanInForce) -> tuple[o.PlayOrder, Numbered] | None:
    """The next plot or reserve move that the plan needs, with the line that needs it."""
    for unit in sorted(plan.state.on_map(plan.decision.side), key=lambda unit: unit.id):
        lines = [ruling.line for ruling in plan.own_lines(unit) if defence_in(ruling.line).places]
        if lines and not unit.kind.artillery:
            plotting = plan.decision.topic is Topic.PLAN
            if order := _plot(plan, unit) if plotting else _move_up(plan, unit, lines):
                return order, lines[0]
    return None


def _plot(plan: PlanInForce, unit: Unit) -> o.Plan | None:
    """Plot a regiment that has no mission yet for reserve, or it could not react (12.51)."""
    regiment = (unit.formation.id,)
    if allowed(planning.check_plot, plan.state, Plot(regiment, Activity.RESERVE)):
        return o.Plan(o.Group(regiment), Activity.RESERVE)
    return None


def _move_up(plan: PlanInForce, unit: Unit, lines: list[Numbered]) -> o.Move | None:
    """A reserve move (8.5) that brings more of a unit's places in reach, or the nearest nearer."""
    state, decision = plan.state, plan.decision
    enemies = state.hexes_held(unit.side.enemy)
    areas = (area for line in lines for area in defence_in(line).places)
    places = [hexes for area in areas if (hexes := frozenset(area.hexes) - enemies)]
    there = any(unit.hex in hexes for hexes in places)
    if there or not places or plan.guards_a_hex(unit) or not may_move(state, decision, unit):
        return None
    search, reach = (
        search_for(state, Activity.RESERVE, [unit], o.Route()),
        ALLOWANCE[Activity.REACTION],
    )
    costs = [costs_to(search.ground, hexes) for hexes in places]

    def readiness(hex_: Hex) -> tuple[int, int]:
        spend(len(costs))
        to_go = [each[hex_] for each in costs]
        return sum(cost <= reach for cost in to_go), -max(reach, min(to_go))

    def safety(hex_: Hex) -> int:
        spend(1 + len(enemies) // 4)
        return min([_SAFE, *(distance(hex_, enemy) for enemy in enemies)])

    now = readiness(unit.at)
    ends = {search.end_of(way) for way in search.in_reach() if search.perils.isdisjoint(way.path)}
    better = [h for h in sorted(ends.difference(*places)) if readiness(h) > now]
    better.sort(key=lambda h: (readiness(h), safety(h), -min(c[h] for c in costs)), reverse=True)
    moves = (
        o.Move(Topic.REDEPLOY, o.Group((unit.id,)), o.Route(goal=o.Area((hex_,))))
        for hex_ in better[:_HEXES_TRIED]
    )
    return next((move for move in moves if allowed(interpret, state, decision, move)), None)
