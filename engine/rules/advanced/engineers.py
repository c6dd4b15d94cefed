"""Chapter 28: the Engineering Phase."""

from engine.decisions import Decision, EngineerAction, MinePlacement, Task, Topic
from engine.events import BridgeAttacked, ObstaclesChanged
from engine.forces import Side
from engine.hexes import Hexside
from engine.orders import CuredBy, IllegalOrder
from engine.rules import bridges, positions
from engine.rules.advanced import mines
from engine.rules.counters import unit_on_map
from engine.rules.marker_effects import surprised
from engine.rules.procedure import Play, Procedure, allowed
from engine.rules.reorganising import ask_for
from engine.rules.zones import controllers
from engine.scenario import Stock
from engine.state import State, Unit

_BOTCHED = 2
"""A demolition fails on this roll or less (28.3)."""


def check_engineer(state: State, unit: Unit) -> None:
    """Check that an engineer may act, as far as both sides can see (28.11 to 28.13)."""
    if not unit.kind.engineer:
        raise IllegalOrder("28.11", f"{unit.id} is not an engineer")
    if surprised(state, unit.side):
        reason = f"This scenario gives you no engineering on turn {state.tracks.turn}"
        raise IllegalOrder("28.11", reason)
    if unit.used:
        raise IllegalOrder("28.11", f"{unit.id} is used, and only an unused engineer can work")
    if unit.marks.worked:
        raise IllegalOrder("28.13", f"{unit.id} has had its one action of this turn")
    if controllers(state, unit.side.enemy, unit.at):
        raise IllegalOrder(
            "28.12", f"{unit.id} is in an enemy zone of control", curable=CuredBy.TIME
        )


def eligible(state: State, side: Side) -> list[Unit]:
    units = (unit for unit in state.on_map(side) if unit.kind.engineer)
    return sorted((u for u in units if allowed(check_engineer, state, u)), key=lambda u: u.id)


def check_action(state: State, side: Side, action: EngineerAction) -> None:
    engineer = unit_on_map(state, side, action.unit)
    if action.task is Task.DECONTAMINATE:
        raise IllegalOrder("27.43", "Decontamination comes in the Bookkeeping Phase")
    check_engineer(state, engineer)
    if engineer.dummy:
        raise IllegalOrder("6.42", f"{engineer.id} is a dummy and cannot work", secret=True)
    if action.task in (Task.BUILD, Task.DEMOLISH):
        assert action.bridge is not None
        _check_at_river(state, engineer, action.task, action.bridge)
    elif action.hex != engineer.hex:
        raise IllegalOrder("28.13", f"{engineer.id} works only in its own hex, {engineer.hex}")
    else:
        _check_in_hex(state, engineer, action.task)


def _check_at_river(state: State, engineer: Unit, task: Task, bridge: Hexside) -> None:
    rule = "28.21" if task is Task.BUILD else "28.3"
    if task is Task.DEMOLISH:
        bridges.check_standing(state, bridge)
    elif bridge not in state.board.river_at or not state.scenario.area.issuperset(bridge):
        raise IllegalOrder(rule, f"{bridge} is not a river hexside in this scenario's area")
    elif bridges.intact(state, bridge):
        raise IllegalOrder(rule, f"A bridge already stands at {bridge}")
    if engineer.hex not in bridge:
        raise IllegalOrder(rule, f"{engineer.id} is at neither end of {bridge}")


def _check_in_hex(state: State, engineer: Unit, task: Task) -> None:
    markers, hex_ = state.markers, engineer.at
    match task:
        case Task.LAY | Task.LAY_DUMMY:
            mines.check_unmined(state, hex_)
            if not all(unit.kind.engineer for unit in state.stack(hex_)):
                raise IllegalOrder("28.42", f"{hex_} holds other units than engineers")
            if not state.tracks.stock(Stock.MINES, engineer.formation.nation):
                raise IllegalOrder("28.43", f"The nation of {engineer.id} has no mine points")
        case Task.SWEEP if hex_ not in markers.mines:
            raise IllegalOrder("28.5", f"{hex_} has no minefield")
        case Task.OBSTRUCT if hex_ in markers.obstacles:
            raise IllegalOrder("28.61", f"{hex_} already has obstacles")
        case Task.UNBLOCK if hex_ not in markers.obstacles:
            raise IllegalOrder("28.7", f"{hex_} has no obstacles")
        case Task.DIG if hex_ in markers.positions:
            raise IllegalOrder("28.8", f"{hex_} already has an improved position")


def work(play: Play, side: Side) -> Procedure[None]:
    """Let one side take all the engineer actions that it wants (28.11)."""
    if eligible(play.state, side):
        while action := (yield from ask_for(play, Decision(Topic.ENGINEER, side), EngineerAction)):
            _act(play, play.state.units[action.unit], action)


def _act(play: Play, engineer: Unit, action: EngineerAction) -> None:
    state, side, hex_, id_ = play.state, engineer.side, engineer.at, engineer.id
    engineer.mark(worked=True)
    match action.task:
        case Task.BUILD if action.bridge:
            bridges.build(play, side, action.bridge, id_)
        case Task.DEMOLISH if action.bridge:
            if (roll := play.roll()) > _BOTCHED:
                bridges.destroy(state, action.bridge)
            play.log(BridgeAttacked(side, action.bridge, "engineers", roll > _BOTCHED, roll, id_))
        case Task.LAY | Task.LAY_DUMMY:
            state.tracks.add_stock(Stock.MINES, engineer.formation.nation, -1)
            for unit in state.stack(hex_):
                unit.mark(immune=True)  # 28.44
            mines.lay(play, side, MinePlacement(hex_, action.task is Task.LAY_DUMMY), id_)
        case Task.SWEEP:
            mines.remove(play, side, hex_, id_)
        case Task.OBSTRUCT | Task.UNBLOCK:
            state.markers.obstacles ^= {hex_}
            play.log(ObstaclesChanged(side, hex_, id_, placed=action.task is Task.OBSTRUCT))
        case Task.DIG:
            positions.dig(play, side, hex_, id_)
