"""Setting up a scenario, stage by stage (19.1)."""

from engine import decisions
from engine.decisions import Activity, Decision, Topic
from engine.events import BridgeAttacked, CityTaken
from engine.forces import Side
from engine.hexes import Hexside, distance
from engine.orders import IllegalOrder
from engine.public_state import Mission
from engine.rules import bridges, missions, movement, positions, reinforcements
from engine.rules.advanced import mines, strikes
from engine.rules.deployment import deploy, deploying, open_hexes
from engine.rules.planning import plan_turn
from engine.rules.procedure import Play, Procedure
from engine.rules.reorganising import ask, ask_for
from engine.scenario import StageKind
from engine.state import State, Unit


def begin_stage(state: State) -> list[CityTaken]:
    """Begin a set-up stage. City hexes that the Pact may set up in become its own (15.1)."""
    stage, held = state.stage, set(state.markers.pact_cities)
    state.tracks.to_act, state.tracks.dug = [stage.side], 0
    for contingent in deploying(state):
        reinforcements.call_up(state, contingent)
        if stage.side is Side.PACT:
            for zone in contingent.zones:
                hexes = open_hexes(state, contingent, zone)
                state.markers.pact_cities |= hexes & state.board.city_hexes
    return [CityTaken(Side.PACT, hex_) for hex_ in sorted(state.markers.pact_cities - held)]


def run_stage(play: Play) -> Procedure[None]:
    stage = play.state.stage
    match stage.kind:
        case StageKind.BLOW:
            yield from _blow(play, stage.side)
        case StageKind.BUILD:
            yield from _build(play, stage.side)
        case StageKind.DEPLOY:
            yield from deploy(play, stage.side)
        case StageKind.DIG:
            while spot := (
                yield from ask_for(play, Decision(Topic.DIG, stage.side), decisions.HexChoice)
            ):
                positions.dig(play, stage.side, spot.hex)
        case StageKind.PLAN:
            yield from plan_turn(play)
        case StageKind.MARCH:
            yield from _march_on(play, stage.side)
        case StageKind.LAY:
            yield from mines.before_play(play, stage.side)
        case StageKind.STRIKE:
            yield from strikes.before_play(play, stage.side)


def blowable(state: State) -> list[Hexside]:
    return [bridge for bridge in state.stage.bridges if bridges.intact(state, bridge)]


def check_demolition(state: State, demolition: decisions.Demolition) -> None:
    for bridge in demolition.bridges:
        bridges.check_standing(state, bridge)
        if bridge not in state.stage.bridges:
            raise IllegalOrder(
                state.scenario.id,
                f"The bridge at {bridge} is not one that may be blown before play",
            )


def _blow(play: Play, side: Side) -> Procedure[None]:
    while demolition := (
        yield from ask_for(play, Decision(Topic.BLOW, side), decisions.Demolition)
    ):
        for bridge in demolition.bridges:
            play.state.markers.blown.add(bridge)
            play.log(BridgeAttacked(side, bridge, "setup", destroyed=True))


def buildable(state: State) -> list[Hexside]:
    return [side for side in state.stage.bridges if not bridges.intact(state, side)]


def check_construction(state: State, construction: decisions.Construction) -> None:
    stage, bridge = state.stage, construction.bridge
    if state.tracks.dug >= stage.count:
        raise IllegalOrder("28.2", f"You have built all {stage.count} of your bridges")
    if bridges.intact(state, bridge):
        raise IllegalOrder("28.2", f"A bridge already stands at {bridge}")
    if bridge not in stage.bridges:
        near = sorted(buildable(state), key=lambda side: distance(side.low, bridge.low))[:1]
        advice = "".join(f"The nearest that you may bridge is {side}." for side in near)
        raise IllegalOrder("28.2", f"{bridge} is not a hexside that you may bridge", advice)


def _build(play: Play, side: Side) -> Procedure[None]:
    while work := (yield from ask_for(play, Decision(Topic.BUILD, side), decisions.Construction)):
        bridges.build(play, side, work.bridge)
        play.state.tracks.dug += 1


def check_early_marchers(state: State, units: list[Unit]) -> None:
    for unit in units:
        if unit.contingent is None or not reinforcements.may_enter_now(state, unit.contingent):
            raise IllegalOrder(state.scenario.id, f"{unit.id} has no march before play")
        if unit.used:
            raise IllegalOrder("8.15", f"{unit.id} has already marched")


def check_early_march(state: State, side: Side, travel: decisions.Travel) -> None:
    check_early_marchers(state, movement.travellers(state, side, travel))
    movement.check_travel(state, side, Activity.MARCH, travel)


def _march_on(play: Play, side: Side) -> Procedure[None]:
    """Let a side march on before play. That costs nothing, and leaves its units unused."""
    state = play.state
    state.mission = state.mission or Mission(side, Activity.MARCH)
    while not isinstance(
        answer := (yield from ask(play, Decision(Topic.MARCH, side))), decisions.Done
    ):
        match answer:
            case decisions.Forming():
                reinforcements.form(state, side, answer)
            case decisions.BlockedEntry():
                yield from reinforcements.divert(play, side, answer)
            case decisions.Travel():
                yield from missions.travel_once(play, answer)
    missions.finish_mission(state)
    state.tracks.diverted, state.lifted = {}, {}
    for unit in state.units.values():
        unit.used = False
