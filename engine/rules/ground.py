"""What each step of a move costs, and where it is allowed (8.1 to 8.7, 12.23)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.rules import cities
from engine.rules.terrain import BRIDGE_COST, POINT, ROAD_COST, Link, hex_cost, links
from engine.rules.zones import controlled_by, hexes_beside
from engine.scenario import Scenario
from engine.state import State

ALLOWANCE = {
    Activity.MARCH: 6 * POINT,
    Activity.HASTY: 6 * POINT,
    Activity.ASSAULT: 3 * POINT,
    Activity.RESERVE: 3 * POINT,
    Activity.REACTION: 3 * POINT,
}
ALLOWANCE_RULE = {
    Activity.MARCH: "8.2",
    Activity.HASTY: "8.3",
    Activity.ASSAULT: "8.4",
    Activity.RESERVE: "8.5",
    Activity.REACTION: "12.21",
}


@dataclass(frozen=True)
class Ground:
    """The map as one stack finds it for one kind of move. Costs are in quarter points."""

    scenario: Scenario
    activity: Activity
    blown: frozenset[Hexside]
    enemies: frozenset[Hex]
    closed: frozenset[Hex]
    """City hexes that the Pact has not taken (15)."""
    zones: frozenset[Hex]
    barred: frozenset[Hex]
    halts: frozenset[Hex]
    """Hexes that end the move."""
    built: frozenset[Hexside] = frozenset()
    """Military bridges (28.23)."""

    @property
    def allowance(self) -> int:
        return ALLOWANCE[self.activity]

    @property
    def links(self) -> Mapping[Hex, Mapping[Hex, Link]]:
        return links(self.scenario)

    def cost(self, link: Link, end: Hex) -> int:
        """Of one step (8.12, 8.17, 8.71 to 8.73). A blown bridge cuts its road."""
        if link.river and (link.bridge is None or link.bridge in self.blown):
            if link.crossing in self.built:
                return link.terrain + BRIDGE_COST * (end in self.zones or self.activity.attack)
            return link.terrain + link.river
        if link.road and end not in self.zones and not self.activity.attack:
            return link.road
        return link.terrain + (BRIDGE_COST if link.river else 0)

    def edge_cost(self, hex_: Hex) -> int:
        """Of entering the map in this hex (19.29), or leaving from it (19.33)."""
        board = self.scenario.board
        road = board.road_in.get(hex_)
        return self.cost(
            Link(hex_cost(board, hex_), 0, ROAD_COST[road] if road else None, None), hex_
        )

    def step_cost(self, start: Hex | None, end: Hex) -> int:
        return self.edge_cost(end) if start is None else self.cost(self.links[start][end], end)

    def draws_fire(self, start: Hex | None, end: Hex | None, *, first: bool) -> bool:
        """Whether a step may meet infiltration fire (7.2)."""
        return start in self.zones and (not first or end in self.zones)


def survey(state: State, side: Side, activity: Activity, movers: Iterable[str] = ()) -> Ground:
    enemies = frozenset(unit.at for unit in state.on_map(side.enemy))
    zones = frozenset(controlled_by(state, side.enemy))
    closed = cities.closed_to(state, side)
    barred = enemies | closed
    halts: frozenset[Hex] = frozenset()
    if activity is Activity.REACTION:
        objective = state.current.objective
        assert objective is not None
        halts = frozenset({objective})
        barred |= zones - halts
    elif not activity.attack:  # 8.22: next to the enemy only where a friend is, and no farther
        moving = set(movers)
        contact = hexes_beside(state, side.enemy)
        halts = frozenset(contact & {u.at for u in state.on_map(side) if u.id not in moving})
        barred |= contact - halts
    blown, built = frozenset(state.markers.blown), frozenset(state.markers.built)
    return Ground(state.scenario, activity, blown, enemies, closed, zones, barred, halts, built)
