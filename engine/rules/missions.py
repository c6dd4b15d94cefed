"""Chapter 4: activating formations, and choosing the groups for their missions."""

from engine import decisions
from engine.decisions import Activity, Decision, Topic
from engine.events import Activated, AttackOpened, Passed
from engine.forces import Formation, Role, Side
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import ACTIVITY, SIDE, listed
from engine.public_state import Mission
from engine.rules import (
    attacks,
    bridges,
    cities,
    command_points,
    leads,
    movement,
    reinforcements,
    stacking,
)
from engine.rules.advanced import strikes
from engine.rules.counters import own_unit
from engine.rules.planning import check_plotted
from engine.rules.procedure import Play, Procedure
from engine.rules.reorganising import ask, ask_for
from engine.rules.shattering import check_fit_for
from engine.rules.terrain import check_in_area
from engine.state import State, Unit


def ready_formations(state: State, side: Side) -> list[str]:
    """The major formations that have arrived and have not been activated (4.14, 19.21)."""
    arrived = state.arrived()
    arrived |= {division for id_ in arrived if (division := state.formation(id_).division)}
    return [
        formation.id
        for formation in state.scenario.forces.formations.values()
        if formation.side is side and formation.major
        if formation.id in arrived - state.tracks.activated
    ]


def check_activation(state: State, side: Side, activation: decisions.Activation) -> None:
    formation, ready = state.formation(activation.formation), ready_formations(state, side)
    if formation.id in ready:
        if activation.attached:
            _check_attachment(state, side, activation.attached)
        return
    if formation.attachable and formation.side is side:
        reason = f"{formation.id} is activated only along with a division"
        raise IllegalOrder("30.32", reason, f"Write `activate DIVISION with {formation.id}`.")
    advice = f"You may activate {listed(ready, 'or')}."
    if formation.side is not side:
        raise IllegalOrder("4.13", f"{formation.id} belongs to {SIDE[formation.side]}", advice)
    if not formation.major:
        rule, major = ("4.11", "brigade") if side is Side.NATO else ("4.12", "division")
        raise IllegalOrder(rule, f"{formation.id} is not a {major}", advice)
    if formation.id in state.tracks.activated:
        raise IllegalOrder("4.14", f"{formation.id} has been activated this turn", advice)
    raise IllegalOrder("19.21", f"{formation.id} has not arrived yet", advice)


def _check_attachment(state: State, side: Side, id_: str) -> None:
    formation = state.formation(id_)
    if formation.side is not side or not formation.attachable:
        raise IllegalOrder("30.32", f"{id_} is not an airmobile regiment of your army")
    if id_ in state.tracks.activated:
        raise IllegalOrder("30.32", f"{id_} has been activated this turn")
    if id_ not in state.arrived():
        raise IllegalOrder("19.21", f"{id_} has not arrived yet")


def activate_or_pass(play: Play) -> Procedure[None]:
    """Let the side whose turn it is activate a formation, or pass (4.13 to 4.15)."""
    tracks = play.state.tracks
    side = tracks.to_act[0]
    forced = not ready_formations(play.state, side)
    activation = None
    if not forced:
        activation = yield from ask_for(play, Decision(Topic.ACTIVATE, side), decisions.Activation)
    if activation is None:
        tracks.passes += 1
        tracks.to_act.reverse()
        play.log(Passed(side, forced))
        return
    tracks.passes = 0
    tracks.active, tracks.attached = activation.formation, activation.attached
    tracks.activated.update(filter(None, (tracks.active, tracks.attached)))
    tracks.jams = [] if play.state.scenario.jammers else None
    play.log(Activated(side, activation.formation, activation.attached))


def next_mission(play: Play) -> Procedure[None]:
    """Carry out the active formation's next order. Marches in a row are one mission."""
    state, tracks = play.state, play.state.tracks
    side = tracks.to_act[0]
    match answer := (yield from ask(play, Decision(Topic.MISSION, side))):
        case decisions.Forming():
            reinforcements.form(state, side, answer)
        case decisions.BlockedEntry():
            yield from reinforcements.divert(play, side, answer)
        case decisions.Travel():
            yield from _march(play, side, answer)
        case decisions.AttackDeclaration():
            finish_mission(state)
            yield from _open_attack(play, side, answer)
        case decisions.Demolition():
            finish_mission(state)
            bridges.set_off_charges(play, answer)
        case _ if isinstance(answer, strikes.AnyStrike):
            yield from strikes.conduct(play, side, answer)
        case _:
            finish_mission(state)
            tracks.active, tracks.attached, tracks.missions_run = None, None, 0
            tracks.diverted, tracks.struck, tracks.jammed = {}, set(), set()
            tracks.to_act.reverse()


def resolve_attack(play: Play) -> Procedure[None]:
    yield from attacks.conduct(play)
    finish_mission(play.state)


def finish_mission(state: State) -> None:
    """End a mission. Its units are used (4.62), and guns that attacked have fired (13.23)."""
    if (mission := state.mission) is None:
        return
    for unit in state.surviving(mission.units):
        unit.used = True
        unit.fired |= unit.kind.artillery and mission.activity.attack
        if unit.hex:
            unit.contingent = None
    state.mission, state.tracks.volleys, state.markers.sorties = None, [], []


def serves(active: Formation, formation: Formation, activity: Activity) -> bool:
    """Whether a formation's units may join this activation's missions (4.31, 4.45, 4.5)."""
    if active.side is not formation.side:
        return False
    if active.side is Side.PACT:
        return formation.division == active.id or formation.role is Role.INDEPENDENT
    if activity is Activity.ASSAULT:
        return True
    return formation == active or (formation.independent and formation.nation == active.nation)


def check_member(state: State, unit: Unit, activity: Activity) -> None:
    """Check that one unit may be chosen for a mission of the active formation."""
    if unit.formation.attachable and unit.formation.id != state.tracks.attached:
        advice = f"Write `activate {state.active.id} with {unit.formation.id}`."
        raise IllegalOrder("30.32", f"{unit.formation.id} has not been activated", advice)
    if not (unit.formation.attachable or serves(state.active, unit.formation, activity)):
        rule = "4.31" if unit.side is Side.NATO else "4.45"
        if unit.formation.independent:
            rule = "4.51" if unit.side is Side.NATO else "4.53"
        reason = f"{unit.id} is not under {state.tracks.active}, which is active"
        raise IllegalOrder(rule, reason, unrelated=not unit.formation.independent)
    if unit.used:
        raise IllegalOrder("4.63", f"{unit.id} is used: it has had its turn")
    check_fit_for(state, unit.formation, activity)
    if unit.fired and activity.attack:
        raise IllegalOrder("13.22", f"{unit.id} has a Fired marker and may only march")
    if unit.formation.regiment:
        _check_regiment(state, unit.formation.id, activity)


def _check_regiment(state: State, regiment: str, activity: Activity) -> None:
    withheld = activity is Activity.MARCH and state.formation(regiment).air_assault
    if withheld and state.plan.get(regiment):  # 30.33
        return
    check_plotted(state, regiment, activity)
    marching = state.mission.leads if state.mission and activity is Activity.MARCH else {}
    if regiment in state.tracks.regiments_run and regiment not in marching:
        raise IllegalOrder(
            "4.45",
            f"{regiment} has had its one mission this turn",
            "Keep all of a regiment's marches together, with no attack between them.",
            unrelated=True,
        )


def regiments_of(units: list[Unit]) -> list[str]:
    return list(dict.fromkeys(u.formation.id for u in units if u.formation.regiment))


def newcomers(state: State, units: list[Unit]) -> list[str]:
    """The Pact regiments among these units that the mission has yet to bring in."""
    return [
        id_ for id_ in regiments_of(units) if not (state.mission and id_ in state.mission.leads)
    ]


def check_marchers(state: State, units: list[Unit]) -> None:
    for unit in units:
        check_member(state, unit, Activity.MARCH)
        reinforcements.check_free_to_move(state, unit)
    if units[0].side is Side.NATO:
        costs = command_points.nato_costs(state, units, Activity.MARCH)
        rule = "18.3" if state.night else "14.23"
        command_points.check_affordable(state, Side.NATO, costs, "This march", rule)
    elif len(regiments := regiments_of(units)) > 1:
        raise IllegalOrder("4.45", f"{listed(regiments)} cannot march as one stack", unrelated=True)
    elif newcomers(state, units):
        leads.check_leadable(state, regiments, units)
    elif regiments:
        for unit in units:
            if not leads.near_lead(state.current.leads[regiments[0]], unit):
                raise IllegalOrder("4.55", f"{unit.id} is too far from the regiment's lead unit")


def check_march(state: State, side: Side, travel: decisions.Travel) -> None:
    check_marchers(state, movement.travellers(state, side, travel))
    movement.check_travel(state, side, Activity.MARCH, travel)


def _march(play: Play, side: Side, travel: decisions.Travel) -> Procedure[None]:
    state = play.state
    if state.mission is None:
        state.mission = Mission(side, Activity.MARCH)
        state.tracks.missions_run += 1
    units = movement.travellers(state, side, travel)
    if side is Side.NATO:
        costs = command_points.nato_costs(state, units, Activity.MARCH)
        state.mission.paid += yield from command_points.pay(play, costs)
    elif regiments := newcomers(state, units):
        yield from leads.bring_in(play, regiments, units)
    yield from travel_once(play, travel)


def travel_once(play: Play, travel: decisions.Travel) -> Procedure[None]:
    """Carry out a march or a reserve move, after which its units are used."""
    mission = play.state.current
    mission.units += [id_ for id_ in travel.units + travel.pickups if id_ not in mission.units]
    for unit in (yield from movement.move(play, mission.activity, travel)):
        unit.used = True
        mission.moved.append(unit.id)


def check_opening(state: State, side: Side, opening: decisions.AttackDeclaration) -> None:
    _check_objective(state, side, opening)
    units = [own_unit(state, side, id_) for id_ in opening.units]
    for unit in units:
        check_member(state, unit, opening.activity)
    if side is Side.NATO:
        _check_nato_group(state, units, opening.activity)
    else:
        _check_pact_group(state, units, opening)


def _check_objective(state: State, side: Side, opening: decisions.AttackDeclaration) -> None:
    """Check an objective: an enemy hex (10.1), a city hex (15.2), a bridge (16.2) or none."""
    hex_ = opening.objective
    if opening.bridge:
        bridges.check_standing(state, opening.bridge)
    elif hex_ and not (state.stack(hex_, side.enemy) or hex_ in cities.closed_to(state, side)):
        raise IllegalOrder(
            "10.1",
            f"{hex_} holds no enemy unit, so it cannot be an objective",
            curable=CuredBy.TIME,
            unrelated=True,
        )
    elif hex_:
        check_in_area(state.scenario, hex_)


def _check_nato_group(state: State, units: list[Unit], activity: Activity) -> None:
    active = state.active
    if not units:
        raise IllegalOrder("4.31", "An attack needs at least one unit", unrelated=True)
    if not any(unit.formation == active for unit in units) and not all(
        serves(active, unit.formation, Activity.HASTY) for unit in units
    ):
        raise IllegalOrder(
            "4.31",
            f"An assault by other brigades must include a unit of {active.id}",
            unrelated=True,
        )
    costs = command_points.nato_costs(state, units, activity)
    what = f"{ACTIVITY[activity].capitalize()} by {listed(unit.id for unit in units)}"
    command_points.check_affordable(state, Side.NATO, costs, what, "5.33")


def _attacking_regiments(state: State, opening: decisions.AttackDeclaration) -> list[str]:
    return list(dict.fromkeys([*opening.regiments, *regiments_of(state.surviving(opening.units))]))


def _check_pact_group(
    state: State, units: list[Unit], opening: decisions.AttackDeclaration
) -> None:
    regiments = _attacking_regiments(state, opening)
    if not regiments:
        raise IllegalOrder("4.57", "The Pact's independent units attack only with a regiment")
    if len(regiments) > 1 and opening.activity is Activity.HASTY:
        raise IllegalOrder(
            "4.45",
            "A hasty attack is one regiment's; only an assault joins several",
            unrelated=True,
        )
    attached = state.tracks.attached
    if len(regiments) > 1 and attached in regiments:
        raise IllegalOrder("30.32", f"{attached} has missions of its own, with no other regiment")
    for regiment in regiments:
        if regiment != attached and state.formation(regiment).division != state.tracks.active:
            raise IllegalOrder(
                "4.45", f"{regiment} is not a regiment of {state.tracks.active}", unrelated=True
            )
        _check_regiment(state, regiment, opening.activity)
    leads.check_leadable(state, regiments, units, state.surviving(opening.without))


def _open_attack(play: Play, side: Side, opening: decisions.AttackDeclaration) -> Procedure[None]:
    state = play.state
    units = state.surviving(opening.units)
    costs = command_points.nato_costs(state, units, opening.activity) if side is Side.NATO else []
    mission = state.mission = Mission(side, opening.activity, opening.objective, opening.bridge)
    state.tracks.missions_run += 1
    if side is Side.PACT:
        without = state.surviving(opening.without)
        yield from leads.bring_in(play, _attacking_regiments(state, opening), units, without)
    mission.units += [id_ for id_ in opening.units if id_ not in mission.units]
    play.log(
        AttackOpened(
            side, opening.activity, tuple(mission.units), opening.objective, opening.bridge
        )
    )
    yield from command_points.pay(play, costs)
    for hex_ in dict.fromkeys(unit.hex for unit in state.surviving(mission.units) if unit.hex):
        yield from stacking.restack(play, hex_)  # 9.24
