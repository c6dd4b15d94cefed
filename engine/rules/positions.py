"""Chapter 17: improved positions. Their effect on defense is in `terrain.cover`."""

from engine.decisions import Decision, Spot, Topic
from engine.events import PositionChanged
from engine.forces import Side
from engine.hexes import Hex
from engine.orders import IllegalOrder
from engine.rules.procedure import Play, Procedure, offer
from engine.state import State, Unit, ids


def check_dig(state: State, side: Side, spot: Spot) -> None:
    allowed = state.scenario.stages[state.tracks.stage].positions
    if state.tracks.dug >= allowed:
        raise IllegalOrder("17.1", f"You have dug all {allowed} of your positions")
    if spot.hex in state.markers.positions:
        raise IllegalOrder("17.1", f"{spot.hex} already has an improved position")
    if not state.stack(spot.hex, side):
        raise IllegalOrder("17.1", f"A position goes under your units, and {spot.hex} has none")


def dig(play: Play, side: Side, hex_: Hex) -> None:
    play.state.markers.positions.add(hex_)
    play.state.tracks.dug += 1
    play.log(PositionChanged(side, hex_, dug=True))


def remove(play: Play, side: Side, hex_: Hex) -> None:
    if hex_ in play.state.markers.positions:
        play.state.markers.positions.remove(hex_)
        play.log(PositionChanged(side, hex_, dug=False))


def leave(play: Play, units: list[Unit]) -> Procedure[None]:
    """Units about to move or retreat out of a position may remove it (17.3)."""
    side, hex_ = units[0].side, units[0].at
    if hex_ in play.state.markers.positions and (
        yield from offer(Decision(Topic.RAZE, side, hex_, ids(units)), Spot)
    ):
        remove(play, side, hex_)


def check_raze(decision: Decision, spot: Spot) -> None:
    if spot.hex != decision.hex:
        raise IllegalOrder("17.3", f"The position that you are leaving is in {decision.hex}")
