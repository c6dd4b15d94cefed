"""Chapter 29: minefields."""

from collections import Counter as Multiset
from dataclasses import replace

from engine.board import Terrain
from engine.decisions import Decision, MinePlacement, Topic
from engine.events import MineAttack, MinesLaid, MinesRemoved
from engine.forces import Side
from engine.hexes import Hex
from engine.markers import Minefield
from engine.orders import IllegalOrder
from engine.phrases import counted
from engine.rules import fire, positions
from engine.rules.advanced import acquisition, batteries
from engine.rules.intelligence import make_contact
from engine.rules.procedure import Play, Procedure
from engine.rules.reorganising import ask_for
from engine.scenario import Stock
from engine.state import State, Unit, ids

FATAL, FATAL_WITH_ENGINEERS = 2, 1
"""A step is lost on this roll or less (29.24)."""


def check_unmined(state: State, hex_: Hex) -> None:
    if hex_ in state.markers.mines:
        raise IllegalOrder("29.14", f"{hex_} already has a minefield marker")


def lay(play: Play, side: Side, laying: MinePlacement, by: str | None) -> None:
    """Lay a minefield. Units already in the hex must take it for real until it is found out."""
    state, hex_ = play.state, laying.hex
    state.markers.mines[hex_] = Minefield(hex_, side, laying.dummy)
    play.log(MinesLaid(side, hex_, by, laying.dummy))
    exposed = [unit for unit in state.stack(hex_) if not unit.marks.immune]
    if exposed and state.rules_before(3):
        _proves_real(play, exposed[0].side, hex_)


def remove(play: Play, side: Side, hex_: Hex, engineer: str | None = None) -> None:
    del play.state.markers.mines[hex_]
    for unit in play.state.stack(hex_):
        unit.mark(immune=False)
    play.log(MinesRemoved(side, hex_, engineer))


def _proves_real(play: Play, side: Side, hex_: Hex) -> bool:
    """Reveal a minefield and say if it is real. A dummy or unknown one is removed (29.13)."""
    minefield = play.state.markers.mines[hex_]
    if minefield.dummy is False:
        play.state.markers.mines[hex_] = replace(minefield, shown=True)
    else:
        remove(play, side, hex_)
    return minefield.dummy is False


def run_into(play: Play, stack: list[Unit]) -> bool:
    """Resolve any minefield in the hex that a stack entered. True if it is real (29.21, 29.24)."""
    side, hex_ = stack[0].side, stack[0].at
    if hex_ not in play.state.markers.mines or not _proves_real(play, side, hex_):
        return False
    _attack(play, stack, in_sight=False)
    return True


def fatal_roll(stack: list[Unit]) -> int:
    return FATAL_WITH_ENGINEERS if any(u.kind.engineer and u.steps for u in stack) else FATAL


def _attack(play: Play, stack: list[Unit], *, in_sight: bool) -> None:
    """Resolve a mine attack, with a secret roll for each step (29.24)."""
    state, side, hex_, fatal = play.state, stack[0].side, stack[0].at, fatal_roll(stack)
    units = sorted(stack, key=lambda unit: unit.id)
    rolls = [(unit.id, play.roll(secret=side)) for unit in units for _ in range(unit.steps)]
    lost = Multiset(id_ for id_, roll in rolls if roll <= fatal)
    losses = fire.eliminate(state, lost, in_sight=in_sight)
    play.log(MineAttack(side, ids(units), hex_, fatal, tuple(roll for _, roll in rolls), losses))
    play.log_all(make_contact(state))
    if lost:
        positions.remove_if_empty(play, side, hex_)


def check_strike(state: State, side: Side, laying: MinePlacement) -> None:
    """Check that a gun may deliver mines to a hex (29.32 to 29.37)."""
    batteries.check_battery(state, side, [laying.gun] if laying.gun else [], laying.hex)
    assert laying.gun is not None
    gun = state.units[laying.gun]
    if not gun.kind.adm:
        rule = "29.36" if side is Side.PACT else "29.37"
        raise IllegalOrder(rule, f"{gun.id} is not a gun that can deliver mines")
    if not state.tracks.stock(Stock.ADM, gun.formation.nation):
        raise IllegalOrder("29.33", f"The nation of {gun.id} has no ADM points")
    if (terrain := state.board.terrain[laying.hex]) in (Terrain.TOWN, Terrain.CITY):
        raise IllegalOrder("29.34", f"{laying.hex} is a {terrain} hex")
    check_unmined(state, laying.hex)


def strike(play: Play, side: Side, laying: MinePlacement) -> Procedure[None]:
    """Deliver mines by gun. An enemy who is acquired suffers a mine attack at once (29.35)."""
    state, hex_ = play.state, laying.hex
    assert laying.gun is not None
    batteries.fire(state, [laying.gun])
    state.tracks.add_stock(Stock.ADM, state.units[laying.gun].formation.nation, -1)
    lay(play, side, laying, laying.gun)
    stack = state.stack(hex_, side.enemy)
    acquired = stack and (yield from acquisition.attempt(play, hex_))
    if acquired and hex_ in state.markers.mines and _proves_real(play, side.enemy, hex_):
        _attack(play, stack, in_sight=True)


def left_to_lay(state: State, side: Side, *, dummy: bool) -> int:
    """The minefields that a side has left, of those that the set-up has given it so far."""
    stages = [
        s for s in state.scenario.stages[: state.tracks.stage + 1] if s.zone and s.side is side
    ]
    given = sum(stage.dummies if dummy else stage.count for stage in stages)
    return given - sum(m.side is side and m.dummy is dummy for m in state.markers.mines.values())


def check_at_set_up(state: State, side: Side, laying: MinePlacement) -> None:
    zone, hex_ = state.stage.zone, laying.hex
    assert zone is not None
    if left_to_lay(state, side, dummy=laying.dummy) <= 0:
        given = state.stage.dummies if laying.dummy else state.stage.count
        what = counted(given, "dummy minefield" if laying.dummy else "real minefield")
        raise IllegalOrder("29.11", f"You have {what} to lay, and no more")
    if hex_ not in zone.hexes or laying.gun:
        raise IllegalOrder("29.11", f"Your minefields go {zone.text}, and {hex_} is not there")
    check_unmined(state, hex_)


def before_play(play: Play, side: Side) -> Procedure[None]:
    """Let a side lay its minefields. They are logged by hex, as their order could tell more."""
    mines = play.state.markers.mines
    earlier = set(mines)
    while laying := (yield from ask_for(play, Decision(Topic.LAY, side), MinePlacement)):
        mines[laying.hex] = Minefield(laying.hex, side, laying.dummy)
    for hex_ in sorted(mines.keys() - earlier):
        play.log(MinesLaid(side, hex_, None, mines[hex_].dummy))
