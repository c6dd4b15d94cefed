"""The printed map: terrain, rivers, roads and names. Nothing here changes in play."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

from engine.hexes import Hex, Hexside, hexside


class Terrain(StrEnum):
    CLEAR = "clear"
    LIGHT_WOODS = "light woods"
    HEAVY_WOODS = "heavy woods"
    TOWN = "town"
    CITY = "city"


class RoadKind(StrEnum):
    """The kinds of road, the best first."""

    AUTOBAHN = "autobahn"
    HIGHWAY = "highway"
    ROAD = "road"


@dataclass(frozen=True)
class River:
    name: str
    main: bool
    banks: tuple[tuple[Hex, Hex], ...]
    """Each hexside as (right bank, left bank), in downstream order."""


@dataclass(frozen=True)
class Road:
    name: str
    kind: RoadKind
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class Bridge:
    hexside: Hexside
    river: str
    name: str | None


@dataclass(frozen=True, eq=False)
class Board:
    """The whole map. A scenario's `area` says how much of it is in play."""

    terrain: Mapping[Hex, Terrain]
    hills: frozenset[Hex]
    cities: Mapping[str, tuple[Hex, ...]]
    towns: Mapping[str, tuple[Hex, ...]]
    rivers: tuple[River, ...]
    roads: tuple[Road, ...]
    bridges: Mapping[Hexside, Bridge]
    """The bridges river by river, in downstream order."""
    credit: str
    """One line on where the map comes from, printed under each picture of it."""

    @cached_property
    def river_at(self) -> Mapping[Hexside, River]:
        return {hexside(*pair): river for river in self.rivers for pair in river.banks}

    @cached_property
    def road_at(self) -> Mapping[Hexside, RoadKind]:
        """The best kind of road across each hexside that has one."""
        return {
            hexside(*pair): kind
            for kind in reversed(RoadKind)
            for road in self.roads
            if road.kind is kind
            for pair in pairwise(road.hexes)
        }

    @cached_property
    def road_in(self) -> Mapping[Hex, RoadKind]:
        """The best kind of road in each road hex."""
        return {
            hex_: kind
            for kind in reversed(RoadKind)
            for road in self.roads
            if road.kind is kind
            for hex_ in road.hexes
        }

    @cached_property
    def place_at(self) -> Mapping[Hex, str]:
        places = {**self.towns, **self.cities}
        return {hex_: name for name, hexes in places.items() for hex_ in hexes}

    @cached_property
    def city_hexes(self) -> frozenset[Hex]:
        return frozenset(hex_ for hexes in self.cities.values() for hex_ in hexes)
