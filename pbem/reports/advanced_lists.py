"""Sorts the Advanced Game's points, levels and assets into the lists that a report shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from engine.events import Shot
from engine.forces import Forces, Side
from engine.hexes import Hex, within
from engine.scenario import GameTurn, Scenario, Stock, Supply
from engine.view import View

_GASES = (Stock.PERSISTENT_GAS, Stock.GAS)


@dataclass(frozen=True)
class Holding:
    """The points of one kind that a nation has left."""

    stock: Stock
    nation: str
    side: Side
    points: int


@dataclass(frozen=True)
class Assets:
    """One side's HQs that have or had an EW asset, except those yet to come onto the map."""

    ready: list[str]
    used: list[str]
    lost: list[str]


@dataclass(frozen=True)
class Delivery:
    """What a turn after the first brings."""

    turn: int
    supplies: list[Supply]
    helicopters: list[tuple[str, int]]
    levels: list[tuple[str, Side, int]]
    """The levels that change, each with its side and new value."""


def _in_play(view: View, supply: Supply) -> bool:
    """Whether a supply counts. Gas points count only with the optional chapter 27."""
    return bool(supply.points) and (view.tracks.chemical or supply.stock not in _GASES)


def stocks(view: View) -> list[Holding]:
    """The points left, of each kind that the scenario ever gives a nation."""
    supplies = (supply for turn in view.scenario.turns for supply in turn.supplies)
    given = {(supply.stock, supply.nation) for supply in supplies if _in_play(view, supply)}
    return [
        Holding(stock, nation, side, view.tracks.stock(stock, nation))
        for stock in Stock
        for nation, side in view.scenario.forces.nations.items()
        if (stock, nation) in given
    ]


def assets(view: View, side: Side) -> Assets:
    tracks, counters = view.tracks, view.scenario.forces.counters
    hqs = [id_ for id_ in counters if id_ in view.scenario.jammers and counters[id_].side is side]
    on_map = {unit.id for unit in view.units if unit.hex}
    working = [hq for hq in hqs if hq in on_map and hq not in tracks.ew_lost]
    return Assets(
        ready=[hq for hq in working if hq not in tracks.ew_used],
        used=[hq for hq in working if hq in tracks.ew_used],
        lost=[hq for hq in hqs if hq in tracks.ew_lost],
    )


def gas_zones(view: View) -> set[Hex]:
    return {hex_ for zone in view.markers.gas for hex_ in within(zone.hex, 1)}


def fire_values(forces: Forces, shot: Shot) -> list[int]:
    """What each step of a flier may have fired, going by the strength that came of it (11.34)."""
    assert shot.airframe is not None and shot.steps is not None
    airframe = forces.helicopters.get(shot.airframe) or forces.aircraft[shot.airframe]
    values = sorted({profile.fire for profile in airframe.profiles})
    share = shot.steps / 2 ** len(shot.modifiers)
    return [value for value in values if max(value * share, shot.steps) == shot.strength] or values


def turns_with(scenario: Scenario, **facts: object) -> list[int]:
    """The numbers of the game turns whose fields have these values."""
    numbered = enumerate(scenario.turns, 1)
    return [number for number, turn in numbered if facts.items() <= vars(turn).items()]


def sides_with(scenario: Scenario, level: str) -> set[Side]:
    """The sides that have any "sam", "intelligence" or "transport" in some turn."""
    return {side for turn in scenario.turns for side, n in _levels(turn)[level].items() if n}


def deliveries(view: View) -> list[Delivery]:
    found = []
    for number, (before, turn) in enumerate(pairwise(view.scenario.turns), 2):
        supplies = [supply for supply in turn.supplies if _in_play(view, supply)]
        levels = [
            (level, side, now.get(side, 0))
            for level, now in _levels(turn).items()
            for side in Side
            if now.get(side, 0) != _levels(before)[level].get(side, 0)
        ]
        if supplies or turn.helicopters or levels:
            found.append(Delivery(number, supplies, list(turn.helicopters.items()), levels))
    return found


def _levels(turn: GameTurn) -> dict[str, Mapping[Side, int]]:
    return {"sam": turn.sam, "intelligence": turn.intelligence, "transport": turn.transport}
