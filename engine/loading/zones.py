"""Works out a scenario's zones as hexes, and its stretches of river as hexsides."""

from collections.abc import Iterator, Mapping, Sequence

from engine.board import Board, River
from engine.hexes import Hex, Hexside
from engine.loading import geography
from engine.loading.files import Key, quoted
from engine.loading.geography import Hexes
from engine.loading.scenario_file import StretchTable, ZoneRef, ZoneTable
from engine.scenario import Zone

_MOST_USES = 500
"""The limit on zones and stretches of river, named or written in place."""
_MOST_SEARCHES = 60
"""The limit on keys that search the whole map."""
_DEEPEST = 40


class Zones:
    """Resolves a file's zones. They combine on the whole map, and are then cut to the area."""

    def __init__(self, board: Board, area: Hexes, named: Mapping[str, ZoneTable], key: Key) -> None:
        self.board = board
        self.area = area
        self._named = named
        self._key = key
        self._edges = geography.edges(area)
        self._known: dict[str, Hexes] = {}
        self._unfinished: list[str] = []
        self._uses = self._searches = self._depth = 0
        for name in named:
            self._by_name(name, key)

    def hexes(self, ref: ZoneRef, key: Key) -> Hexes:
        """The zone's hexes in play, of which there must be some."""
        found = self._on_map(ref, key) & self.area
        if not found:
            raise key.error("No hex in play fits this zone. Check its keys against `rows`.")
        return found

    def zone(self, ref: ZoneRef, key: Key) -> Zone:
        """A zone that players are told of."""
        hexes = self.hexes(ref, key)
        table, where = (self._named[ref], self._key / ref) if isinstance(ref, str) else (ref, key)
        if table.text is None:
            raise (where / "text").error(
                "Players are told of this zone. Add a text that says where."
            )
        return Zone(table.text, hexes)

    def edge_zone(self, ref: ZoneRef, key: Key) -> Zone:
        zone = self.zone(ref, key)
        if inland := zone.hexes.difference(*self._edges.values()):
            raise key.error(
                f"{min(inland)} is not on the edge of the play area. "
                "Narrow the zone with `edge` or `edge_between`."
            )
        return zone

    def entry_zone(self, ref: ZoneRef, key: Key) -> Zone:
        zone = self.edge_zone(ref, key)
        self.check_road(zone.hexes, "19.27", key)
        return zone

    def check_road(self, hexes: Hexes, rule: str, key: Key) -> None:
        if hexes.isdisjoint(self.board.road_in):
            raise key.error(f"This zone needs a road hex (rule {rule}). Widen it to take one in.")

    def hexsides(self, stretches: Sequence[StretchTable], key: Key) -> frozenset[Hexside]:
        """The river hexsides with both ends in play, of which there must be some."""
        found = frozenset(filter(self.area.issuperset, self._stretches(stretches, key)))
        if not found:
            raise key.error("No river hexside in play fits this. Check its keys against `rows`.")
        return found

    def bridges(self, stretches: Sequence[StretchTable], key: Key) -> tuple[Hexside, ...]:
        """The bridges in play, in the board's order, of which there must be some."""
        hexsides = self.hexsides(stretches, key)
        found = tuple(bridge for bridge in self.board.bridges if bridge in hexsides)
        if not found:
            raise key.error("There is no bridge on this stretch. Widen it to take one in.")
        return found

    def _on_map(self, ref: ZoneRef, key: Key) -> Hexes:
        self._count_use(key)
        if isinstance(ref, str):
            return self._by_name(ref, key)
        searches = (ref.right_bank, ref.left_bank, ref.side_of, ref.within)
        self._searches += sum(each is not None for each in searches)
        if self._searches > _MOST_SEARCHES:
            raise key.error(
                "The file has too many of `right_bank`, `left_bank`, `side_of` and `within`: "
                f"the limit is {_MOST_SEARCHES}. Name a zone once, and use its name."
            )
        self._depth += 1
        if self._depth > _DEEPEST:
            raise key.error(f"Zones are nested too deeply: the limit is {_DEEPEST}. Flatten them.")
        found = frozenset(self.board.terrain).intersection(
            *self._places(ref, key), *self._combinations(ref, key)
        )
        found = found.difference(*self._each(ref.except_, key / "except"))
        self._depth -= 1
        return found

    def _count_use(self, key: Key) -> None:
        self._uses += 1
        if self._uses > _MOST_USES:
            raise key.error(
                f"The file uses too many zones and stretches: the limit is {_MOST_USES}. Use fewer."
            )

    def _by_name(self, name: str, key: Key) -> Hexes:
        table = key.look_up(name, self._named, "zone")
        if name in self._unfinished:
            raise key.error(f"The zone {quoted(name)} is made from itself. Use another zone here.")
        if name not in self._known:
            self._unfinished.append(name)
            self._known[name] = self._on_map(table, self._key / name)
            self._unfinished.pop()
        return self._known[name]

    def _each(self, refs: Sequence[ZoneRef], key: Key) -> list[Hexes]:
        return [self._on_map(ref, key / index) for index, ref in enumerate(refs)]

    def _places(self, table: ZoneTable, key: Key) -> Iterator[Hexes]:
        board = self.board
        if table.hexes is not None:
            yield frozenset(self._hex(hex_, key / "hexes") for hex_ in table.hexes)
        if table.rows is not None:
            yield geography.in_rows(board, table.rows, key / "rows")
        if table.city is not None:
            yield self._city(table.city, key / "city")
        if table.terrain is not None:
            kinds = set(table.terrain)
            yield frozenset(hex_ for hex_, kind in board.terrain.items() if kind in kinds)
        if table.edge is not None:
            yield frozenset(self._edges[table.edge])
        if table.edge_between is not None:
            yield geography.edge_between(self.area, table.edge_between, key / "edge_between")
        if table.right_bank is not None:
            yield self._bank(table.right_bank, key / "right_bank", right=True)
        if table.left_bank is not None:
            yield self._bank(table.left_bank, key / "left_bank", right=False)
        if table.road is not None:
            road = (key / "road").look_up(table.road, {r.name: r for r in board.roads}, "road")
            yield geography.road_between(road, table.between, key / "between")

    def _combinations(self, table: ZoneTable, key: Key) -> Iterator[Hexes]:
        if table.side_of is not None and table.containing is not None:
            line = self._on_map(table.side_of, key / "side_of")
            containing = self._hex(table.containing, key / "containing")
            yield geography.side_of(self.board, line, containing, key)
        if table.of is not None and table.within is not None:
            yield geography.around(self.board, self._on_map(table.of, key / "of"), table.within)
        if table.any_of is not None:
            yield frozenset().union(*self._each(table.any_of, key / "any_of"))
        yield from self._each(table.all_of, key / "all_of")

    def _hex(self, hex_: Hex, key: Key) -> Hex:
        if hex_ not in self.board.terrain:
            raise key.error(f"{hex_} is off the map. Correct the number.")
        return hex_

    def _city(self, name: str, key: Key) -> Hexes:
        if name in self.board.towns:
            hexes = list(self.board.towns[name])
            raise key.error(f"{name} is a town, not a city. Write `hexes = {hexes}` instead.")
        return frozenset(key.look_up(name, self.board.cities, "city"))

    def _river(self, name: str, key: Key) -> River:
        return key.look_up(name, {river.name: river for river in self.board.rivers}, "river")

    def _bank(self, name: str, key: Key, *, right: bool) -> Hexes:
        return geography.bank(self.board, self._river(name, key), key, right=right)

    def _stretches(self, tables: Sequence[StretchTable], key: Key) -> set[Hexside]:
        return {
            side for index, table in enumerate(tables) for side in self._stretch(table, key / index)
        }

    def _stretch(self, table: StretchTable, key: Key) -> set[Hexside]:
        self._count_use(key)
        found = set(self.board.river_at)
        if table.river is not None:
            river = self._river(table.river, key / "river")
            found &= geography.river_between(river, table.between, key / "between")
        if table.in_ is not None:
            found = set(filter(self._on_map(table.in_, key / "in").issuperset, found))
        return found - self._stretches(table.except_, key / "except")
