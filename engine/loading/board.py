"""Builds the board from map.toml, and checks it."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictInt

from engine.board import Board, Bridge, River, Road, RoadKind, Terrain
from engine.hexes import Hex, Hexside, adjacent, hex_at, hexside
from engine.loading.files import DataFile, Key, quoted
from engine.loading.toml_tables import Text, TomlTable, read

_Row = Annotated[StrictInt, Field(ge=10, le=99)]
_Terrain = Mapping[Hex, Terrain]


class _Grid(TomlTable):
    first_row: _Row
    last_row: _Row
    columns: Annotated[StrictInt, Field(ge=3, le=98)]


class _Letter(TomlTable):
    terrain: Terrain
    hill: StrictBool


class _River(TomlTable):
    name: Text
    kind: Literal["main", "other"]
    hexsides: str


class _MapFile(TomlTable):
    credit: Text
    grid: _Grid
    legend: dict[str, _Letter]
    terrain: dict[str, str]
    cities: dict[Text, str] = Field(default_factory=dict)
    towns: dict[Text, str] = Field(default_factory=dict)
    rivers: tuple[_River, ...] = ()
    bridge_names: dict[str, Text] = Field(default_factory=dict)
    paths: dict[RoadKind, dict[Text, str]]


@lru_cache(maxsize=8)
def load_board(file: DataFile) -> Board:
    """The board that a map file describes, cached by file. Raises DataError."""
    data = read(file, _MapFile)
    key = Key(file.name)
    letters = dict(_letters(data, key))
    terrain = {hex_: letter.terrain for hex_, letter in sorted(letters.items())}
    for name in data.towns:
        if name in data.cities:
            raise (key / "towns" / name).error("A city has this name too. Rename one.")
    rivers = _rivers(data.rivers, terrain, key / "rivers")
    roads = _roads(data.paths, terrain, key / "paths")
    return Board(
        terrain=terrain,
        hills=frozenset(hex_ for hex_, letter in letters.items() if letter.hill),
        cities=_places(data.cities, Terrain.CITY, terrain, key / "cities"),
        towns=_places(data.towns, Terrain.TOWN, terrain, key / "towns"),
        rivers=rivers,
        roads=roads,
        bridges=_bridges(rivers, roads, data.bridge_names, terrain, key / "bridge_names"),
        credit=data.credit,
    )


def _letters(data: _MapFile, key: Key) -> Iterator[tuple[Hex, _Letter]]:
    first, last = data.grid.first_row, data.grid.last_row
    if last <= first:
        raise (key / "grid" / "last_row").error(f"Write a row south of first_row, {first}.")
    rows = {str(row): row for row in range(first, last + 1)}
    for name in data.terrain:
        if name not in rows:
            raise (key / "terrain" / name).error(f"Name a row of the grid, {first} to {last}.")
    for name, row in rows.items():
        here = key / "terrain" / name
        letters = data.terrain.get(name, "").split()
        columns = data.grid.columns - row % 2
        if len(letters) != columns:
            raise here.error(
                f"This row has {len(letters)} letters. Write {columns}, with spaces between."
            )
        for column, letter in enumerate(reversed(letters), start=1):
            hex_ = hex_at(row, column)
            yield hex_, here.look_up(letter, data.legend, f"terrain for {hex_} in the letter")


def _hex(word: str, terrain: _Terrain, key: Key) -> Hex:
    if not re.fullmatch("[0-9]{4}", word):
        raise key.error(
            f"{quoted(word)} is not a hex. Write four digits, with spaces between hexes."
        )
    if (hex_ := Hex(int(word))) not in terrain:
        raise key.error(f"{word} is off the map. Correct the number.")
    return hex_


def _hexes(text: str, terrain: _Terrain, key: Key) -> tuple[Hex, ...]:
    if not text.split():
        raise key.error("This has no hexes. List some, or remove it.")
    return tuple(_hex(word, terrain, key) for word in text.split())


def _pair(word: str, terrain: _Terrain, key: Key) -> tuple[Hex, Hex]:
    if not re.fullmatch("[0-9]{4}/[0-9]{4}", word):
        raise key.error(f"{quoted(word)} is not a hexside. Write two hexes with a / between.")
    one, other = (_hex(end, terrain, key) for end in word.split("/"))
    if not adjacent(one, other):
        raise key.error(f"{one} and {other} share no side. Correct one of them.")
    return one, other


def _places(
    table: Mapping[str, str], kind: Terrain, terrain: _Terrain, key: Key
) -> dict[str, tuple[Hex, ...]]:
    places = {name: _hexes(text, terrain, key / name) for name, text in table.items()}
    named: dict[Hex, str] = {}
    for name, hexes in places.items():
        for hex_ in hexes:
            if terrain[hex_] is not kind:
                raise (key / name).error(
                    f"{hex_} is {terrain[hex_]} in [terrain], not {kind}. "
                    "Change its letter there, or take it out here."
                )
            if hex_ in named:
                raise (key / name).error(f"{hex_} is already in {named[hex_]}. List it once.")
            named[hex_] = name
    for hex_, found in terrain.items():
        if found is kind and hex_ not in named:
            raise key.error(
                f"{hex_} is {kind} in [terrain] but has no name. "
                "List it here, or change its letter there."
            )
    return places


def _rivers(tables: tuple[_River, ...], terrain: _Terrain, key: Key) -> tuple[River, ...]:
    rivers: dict[str, River] = {}
    taken: dict[Hexside, str] = {}
    for table in tables:
        if table.name in rivers:
            raise key.item(table.name).error("Two rivers have this name. Rename one.")
        here = key.item(table.name) / "hexsides"
        banks = tuple(_pair(word, terrain, here) for word in table.hexsides.split())
        for right, left in banks:
            if (side := hexside(right, left)) in taken:
                raise here.error(f"{right}/{left} is already on the {taken[side]}. List it once.")
            taken[side] = table.name
        _check_course(banks, here)
        rivers[table.name] = River(table.name, table.kind == "main", banks)
    return tuple(rivers.values())


def _check_course(banks: tuple[tuple[Hex, Hex], ...], key: Key) -> None:
    """Check that from one hexside to the next a river keeps one bank and moves the other."""
    if not banks:
        raise key.error("This river has no hexsides. List some, or remove it.")
    for (right, left), (next_right, next_left) in pairwise(banks):
        keeps_right = right == next_right and adjacent(left, next_left)
        keeps_left = left == next_left and adjacent(right, next_right)
        if not (keeps_right or keeps_left):
            raise key.error(
                f"The river breaks between {right}/{left} and {next_right}/{next_left}. "
                "List every hexside going downstream, each as right bank/left bank."
            )


def _roads(
    paths: Mapping[RoadKind, Mapping[str, str]], terrain: _Terrain, key: Key
) -> tuple[Road, ...]:
    roads: dict[str, Road] = {}
    for kind, table in paths.items():
        for name, text in table.items():
            here = key / kind / name
            if name in roads:
                raise here.error(f"[paths.{roads[name].kind}] has this name too. Rename one.")
            roads[name] = Road(name, kind, _hexes(text, terrain, here))
            _check_chain(roads[name].hexes, here)
    return tuple(roads.values())


def _check_chain(hexes: tuple[Hex, ...], key: Key) -> None:
    if len(hexes) == 1:
        raise key.error("A path of one hex leads nowhere. List at least two.")
    for one, other in pairwise(hexes):
        if not adjacent(one, other):
            raise key.error(f"{one} and {other} are not adjacent. List every hex, in order.")


def _bridges(
    rivers: tuple[River, ...],
    roads: tuple[Road, ...],
    table: Mapping[str, str],
    terrain: _Terrain,
    key: Key,
) -> dict[Hexside, Bridge]:
    """The bridges: one wherever a road crosses a river (8.17)."""
    crossed = {hexside(*pair) for road in roads for pair in pairwise(road.hexes)}
    sides = ((hexside(*pair), river.name) for river in rivers for pair in river.banks)
    bridged = {side: river for side, river in sides if side in crossed}
    names: dict[Hexside, str] = {}
    for word, name in table.items():
        side = hexside(*_pair(word, terrain, key / word))
        if side not in bridged:
            raise (key / word).error("No path crosses a river here. Move the name, or remove it.")
        if side in names or name in names.values():
            raise (key / word).error("This bridge or its name is listed twice. List each once.")
        names[side] = name
    return {side: Bridge(side, river, names.get(side)) for side, river in bridged.items()}
