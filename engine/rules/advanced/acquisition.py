"""Finding the enemy in a hex (25.4)."""

from collections.abc import Collection

from engine.board import Terrain
from engine.decisions import Decision, Topic, UnitChoice
from engine.events import Factor, Factors, Spotted
from engine.forces import Side
from engine.hexes import Hex, adjacent, distance
from engine.orders import IllegalOrder
from engine.phrases import listed
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.procedure import Play, Procedure, require
from engine.state import State, Unit, ids
from engine.view import Sighting

NEEDED = {
    Terrain.CLEAR: 4,
    Terrain.LIGHT_WOODS: 7,
    Terrain.HEAVY_WOODS: 9,
    Terrain.TOWN: 10,
    Terrain.CITY: 11,
}
"""The Acquisition Table (25.73)."""
_FAR = 15


def spotters(state: State, hex_: Hex) -> list[Unit]:
    """The units that could spot a hex for the active formation (25.41), the nearest first."""
    active = state.active
    over = [hq for hq in hqs(state, active.side) if hq.formation == active]
    units = (
        unit
        for unit in state.on_map(active.side)
        if any(superior(hq.counter, unit.formation) and in_range(hq, unit.hex) for hq in over)
    )
    return sorted(units, key=lambda unit: (distance(unit.at, hex_), unit.id))


def factors(state: State, nearest: Unit, hex_: Hex) -> Factors:
    """The modifiers to the roll. Distance is from the nearest unit that could spot (25.73)."""
    found = {
        Factor.INTELLIGENCE: state.game_turn.intelligence.get(nearest.side, 0),
        Factor.POSITION: -(hex_ in state.markers.positions),
        Factor.NIGHT: -state.night,
        Factor.DISTANCE: -2 * (distance(nearest.at, hex_) > _FAR),
    }
    return tuple((factor, amount) for factor, amount in found.items() if amount)


def check_spotter(decision: Decision, pick: UnitChoice) -> None:
    if len(pick.units) != 1 or pick.units[0] not in decision.units:
        raise IllegalOrder(
            "25.41",
            "The spotter is one unit in the command of an HQ of the active formation",
            f"The nearest are {listed(decision.units[:3])}.",
        )


def attempt(play: Play, hex_: Hex, barred: Collection[str] = ()) -> Procedure[bool]:
    """Try to acquire a hex. The player is asked for a spotter only if it makes a difference."""
    state, side = play.state, play.state.active.side
    able = [unit for unit in spotters(state, hex_) if unit.id not in barred]
    needed = NEEDED[state.board.terrain[hex_]]
    if not able:
        play.log(Spotted(side, hex_, None, None, (), needed, acquired=False, units=()))
        return False
    spotter = able[0]
    if adjacent(spotter.at, hex_) and not adjacent(able[-1].at, hex_):
        pick = yield from require(Decision(Topic.SPOTTER, side, hex_, ids(able)), UnitChoice)
        spotter = state.units[pick.units[0]]
    roll = None if adjacent(spotter.at, hex_) else play.roll()
    modifiers = factors(state, able[0], hex_) if roll else ()
    acquired = roll is None or roll + sum(amount for _, amount in modifiers) >= needed
    shown = _examine(state, side, hex_) if acquired else ()
    play.log(Spotted(side, hex_, spotter.id, roll, modifiers, needed, acquired, shown))
    return acquired


def acquire_before_play(play: Play, side: Side, hex_: Hex) -> None:
    """Acquire a hex without a spotter or a roll, as a strike before play does (31.63)."""
    needed = NEEDED[play.state.board.terrain[hex_]]
    play.log(Spotted(side, hex_, None, None, (), needed, True, _examine(play.state, side, hex_)))


def _examine(state: State, side: Side, hex_: Hex) -> tuple[tuple[str, int], ...]:
    """Show a stack's steps to its enemy. A dummy is shown up, but not removed (25.45)."""
    units = sorted(state.stack(hex_, side.enemy), key=lambda unit: unit.id)
    for unit in units:
        state.seen[unit.id] = Sighting(unit.steps, state.tracks.turn)
    return tuple((unit.id, unit.steps) for unit in units)
