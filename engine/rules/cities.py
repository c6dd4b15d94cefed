"""Chapter 15: city control."""

from engine.events import CityTaken, Event
from engine.forces import Side
from engine.hexes import Hex
from engine.state import State


def closed_to(state: State, side: Side) -> frozenset[Hex]:
    """The city hexes that a side may not move or retreat into."""
    if side is Side.NATO:
        return frozenset()
    return state.board.city_hexes - state.markers.pact_cities


def held_by(state: State, side: Side) -> frozenset[Hex]:
    """The city hexes in play that a side controls."""
    nato = closed_to(state, Side.PACT)
    return state.scenario.area & (nato if side is Side.NATO else state.markers.pact_cities)


def occupy(state: State, side: Side, hex_: Hex) -> list[Event]:
    """Give a side the city hex that it entered. The Pact gets in by advancing (15.2, 15.3)."""
    if hex_ not in state.board.city_hexes or hex_ in held_by(state, side):
        return []
    state.markers.pact_cities ^= {hex_}
    return [CityTaken(side, hex_)]
