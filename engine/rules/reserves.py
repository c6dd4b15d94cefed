"""The Reserve Phase (8.5)."""

from engine.decisions import Activity, Decision, FreePositionChoice, Topic, Travel
from engine.forces import Side
from engine.orders import CuredBy, IllegalOrder
from engine.public_state import Mission
from engine.rules import command_points, leads, missions, movement, positions
from engine.rules.planning import check_plotted
from engine.rules.procedure import Play, Procedure, allowed
from engine.rules.reinforcements import check_free_to_move
from engine.rules.reorganising import ask
from engine.rules.shattering import check_fit_for
from engine.state import State, Unit


def reserve_moves(play: Play, side: Side) -> Procedure[None]:
    """Let one side make its reserve moves (8.51), and say where it will dig."""
    state = play.state
    if state.mission is None and not (movable(state, side) or positions.free_sites(state, side)):
        return
    mission = state.mission = state.mission or Mission(side, Activity.RESERVE)
    while travel := (yield from _next_move(play, side)):
        units = movement.travellers(state, side, travel)
        if side is Side.NATO:
            costs = command_points.nato_costs(state, units, Activity.RESERVE)
            mission.paid += yield from command_points.pay(play, costs)
        else:
            yield from leads.bring_in(play, *_leads_needed(state, units))
        yield from missions.travel_once(play, travel)
    missions.finish_mission(state)


def _next_move(play: Play, side: Side) -> Procedure[Travel | None]:
    while isinstance(
        answer := (yield from ask(play, Decision(Topic.REDEPLOY, side))), FreePositionChoice
    ):
        positions.mark(play.state, side, answer)
    return answer if isinstance(answer, Travel) else None


def movable(state: State, side: Side) -> list[Unit]:
    return [unit for unit in state.on_map(side) if allowed(check_reserves, state, [unit])]


def check_redeployment(state: State, side: Side, travel: Travel) -> None:
    check_reserves(state, movement.travellers(state, side, travel))
    movement.check_travel(state, side, Activity.RESERVE, travel)
    positions.check_diggers_stay(state, movement.travellers(state, side, travel))


def check_reserves(state: State, units: list[Unit]) -> None:
    for unit in units:
        if unit.hex is None:
            raise IllegalOrder(
                "19.2", f"{unit.id} can enter the map only on a mission", unrelated=True
            )
        _check_near_lead(state, unit)
        if unit.used:
            raise IllegalOrder("8.5", f"{unit.id} is used")
        if unit.kind.artillery:
            raise IllegalOrder("13.7", f"{unit.id} is artillery, which makes no reserve moves")
        check_fit_for(state, unit.formation, Activity.RESERVE)
        check_free_to_move(state, unit)
    if units[0].side is Side.NATO:
        costs = command_points.nato_costs(state, units, Activity.RESERVE)
        command_points.check_affordable(state, Side.NATO, costs, "This reserve move", "8.53")
        return
    for regiment in missions.regiments_of(units):
        check_plotted(state, regiment, Activity.RESERVE)
    leads.check_leadable(state, *_leads_needed(state, units))


def _check_near_lead(state: State, unit: Unit) -> None:
    mission, regiment = state.mission, unit.formation.id
    if mission and regiment in mission.leads and unit.id not in mission.moved:
        lead = mission.leads[regiment]
        if not leads.near_lead(lead, unit):
            reason = f"{unit.id} is more than {leads.LEAD_RANGE} hexes from its lead unit's {lead}"
            raise IllegalOrder("8.52", reason, curable=CuredBy.PLAN)


def _leads_needed(state: State, units: list[Unit]) -> tuple[list[str], list[Unit]]:
    """The regiments that must name a lead for these units to move, and whom each must reach."""
    led = state.mission.leads if state.mission else {}
    regiments = missions.newcomers(state, units)
    named = [unit for unit in units if unit.formation.id in regiments]
    for unit in units:
        if not unit.formation.independent:
            continue
        kin = [
            regiment
            for regiment, activity in state.plan.items()
            if activity is Activity.RESERVE
            and unit.formation.division in (state.formation(regiment).division, None)
        ]
        if any(leads.near_lead(led[regiment], unit) for regiment in kin if regiment in led):
            continue
        near = [id_ for id_ in kin if id_ not in led and leads.choices(state, [id_], [unit])]
        if not near:
            raise IllegalOrder(
                "8.52",
                f"{unit.id} is not near the lead of a regiment in reserve",
                curable=CuredBy.PLAN,
            )
        if not set(near) & set(regiments):
            regiments.append(near[0])
        named.append(unit)
    return regiments, named
