"""Chapter 16: destroying bridges. Also building them (28.2)."""

from engine.decisions import Demolition
from engine.events import BridgeAttacked, BridgeBuilt, ChargesLifted, Event
from engine.forces import Side
from engine.hexes import Hex, Hexside, hexside, neighbours
from engine.orders import IllegalOrder
from engine.rules.procedure import Play
from engine.state import State

_HITS_TO_DESTROY = 6
_HITS_TO_DESTROY_MILITARY = 3
_MISFIRE = 1


def intact(state: State, side: Hexside) -> bool:
    markers = state.markers
    return side in markers.built or (side in state.board.bridges and side not in markers.blown)


def hits_to_destroy(state: State, bridge: Hexside) -> int:
    """The hits that destroy a bridge, fewer for a military one (16.2, 28.23)."""
    return _HITS_TO_DESTROY_MILITARY if bridge in state.markers.built else _HITS_TO_DESTROY


def build(play: Play, side: Side, bridge: Hexside, engineer: str | None = None) -> None:
    """Repair a blown bridge (28.22), or else build a military one. Neither has charges."""
    markers = play.state.markers
    if bridge in markers.blown:
        markers.blown.remove(bridge)
    else:
        markers.built.add(bridge)
    markers.no_charges.add(bridge)
    play.log(BridgeBuilt(side, bridge, engineer))


def unbridged_river(state: State, one: Hex, other: Hex) -> bool:
    side = hexside(one, other)
    return side in state.board.river_at and not intact(state, side)


def charged(state: State) -> list[Hexside]:
    """The bridges that set charges could still destroy."""
    spent = state.markers.blown | state.markers.no_charges
    return [bridge for bridge in state.scenario.bridges if bridge not in spent]


def check_standing(state: State, bridge: Hexside) -> None:
    if bridge not in state.scenario.bridges and bridge not in state.markers.built:
        raise IllegalOrder("8.17", f"There is no bridge at {bridge} in this scenario's area")
    if not intact(state, bridge):
        raise IllegalOrder("16.3", f"The bridge at {bridge} is already down")


def check_charges(state: State, demolition: Demolition) -> None:
    if state.tracks.to_act[0] is not Side.NATO:
        raise IllegalOrder(
            "16.1", "Only NATO has set charges", "The Pact can make a bridge an attack's objective."
        )
    if not state.game_turn.charges:
        raise IllegalOrder(
            "16.1", f"This scenario allows no set charges on turn {state.tracks.turn}"
        )
    if not state.tracks.missions_run:
        raise IllegalOrder(
            "16.1",
            "Charges are set off at the end of a mission, and this activation has had none yet",
            "Put a mission first. A march with no destination will do.",
        )
    for bridge in demolition.bridges:
        check_standing(state, bridge)
        if bridge in state.markers.built:
            raise IllegalOrder("16.1", f"{bridge} is a military bridge, which has no set charges")
        if bridge in state.markers.no_charges:
            raise IllegalOrder(
                "16.1", f"The charges at {bridge} have failed, or the Pact has reached them"
            )


def set_off_charges(play: Play, demolition: Demolition) -> None:
    """Roll for the charges on each bridge. There is only one try (16.1)."""
    markers = play.state.markers
    for bridge in demolition.bridges:
        roll = play.roll()
        destroyed = roll != _MISFIRE
        (markers.blown if destroyed else markers.no_charges).add(bridge)
        play.log(BridgeAttacked(Side.NATO, bridge, "charges", destroyed, roll))


def lift_charges(state: State, hex_: Hex) -> list[Event]:
    """Remove for good the charges from the bridges of a hex that the Pact has reached (16.1)."""
    sides = (hexside(hex_, other) for other in neighbours(hex_))
    reached = [s for s in sides if intact(state, s) and s not in state.markers.no_charges]
    state.markers.no_charges.update(reached)
    return [ChargesLifted(bridge) for bridge in reached]


def take_hits(play: Play, side: Side, bridge: Hexside, hits: int) -> None:
    """Destroy a bridge if one attack scores enough hits. They do not carry over (16.2)."""
    if destroyed := hits >= hits_to_destroy(play.state, bridge):
        destroy(play.state, bridge)
    play.log(BridgeAttacked(side, bridge, "fire", destroyed))


def destroy(state: State, bridge: Hexside) -> None:
    if bridge in state.markers.built:
        state.markers.built.remove(bridge)
    else:
        state.markers.blown.add(bridge)
