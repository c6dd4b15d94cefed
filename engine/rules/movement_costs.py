"""What each step of a move costs, and where it is allowed (8.1 to 8.7, 12.23)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.decisions import Activity
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.rules import cities, marker_effects
from engine.rules.marker_effects import Hazards, Pace
from engine.rules.terrain import BRIDGE_COST, POINT, ROAD_COST, Link, hex_cost, links
from engine.rules.zones import controlled_by, hexes_beside
from engine.scenario import Scenario
from engine.state import State
from engine.work import spend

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
    hazards: Hazards = field(default_factory=Hazards)
    pace: Pace = field(default_factory=Pace)
    tainted: tuple[tuple[Hex | None, Hex | None], ...] = ()
    """Where each contaminated unit that goes only part of the way gets on and off (27.42)."""
    spent: int = 0
    under_way: bool = False
    """`spent` and `under_way` are those of the stack's `Pause`, if it is in one."""

    @property
    def allowance(self) -> int:
        """The points that the stack has left. With none, a move of one hex is allowed (8.13)."""
        if self.pace.mined or self.pace.foot:
            return 0
        return max(0, ALLOWANCE[self.activity] * (3 - self.pace.jammed) // 3 - self.spent)

    @cached_property
    def _no_road_rate(self) -> frozenset[Hex]:
        """The hexes in which roads give no benefit (8.71, 8.73, 28.62)."""
        return self.scenario.area if self.activity.attack else self.zones | self.hazards.obstacles

    @cached_property
    def for_costing(self) -> "Ground":
        """A copy with only what bears on `cost`, so that it is equal for stacks that pay alike."""
        none: frozenset[Hex] = frozenset()
        return Ground(
            self.scenario,
            Activity.ASSAULT if self.activity.attack else Activity.MARCH,
            self.blown,
            enemies=none,
            closed=none,
            zones=none if self.activity.attack else self.zones,
            barred=none,
            halts=none,
            built=self.built,
            hazards=Hazards(self.hazards.obstacles, self.hazards.gas),
            pace=Pace(contaminated=self.pace.contaminated),
        )

    @property
    def links(self) -> Mapping[Hex, Mapping[Hex, Link]]:
        return links(self.scenario)

    def cost(self, link: Link, end: Hex, *, fouled: bool = False) -> int:
        """The cost of one step (8.12, 8.17, 8.71 to 8.73). A blown bridge cuts its road.

        `fouled` if the stack has been contaminated on its way (27.34).
        """
        if link.river and (link.bridge is None or link.bridge in self.blown):
            bridged = link.crossing in self.built
            cost = link.terrain + (
                BRIDGE_COST * (end in self._no_road_rate) if bridged else link.river
            )
        elif link.road and end not in self._no_road_rate:
            cost = link.road
        else:
            cost = link.terrain + (BRIDGE_COST if link.river else 0)
        if fouled or self.pace.contaminated or end in self.hazards.gas:  # 27.33, 27.42
            cost *= 2
        return cost + POINT if end in self.hazards.obstacles else cost  # 28.63

    def edge_cost(self, hex_: Hex, *, fouled: bool = False) -> int:
        """The cost of entering the map in this hex (19.29), or of leaving from it (19.33)."""
        board = self.scenario.board
        road = board.road_in.get(hex_)
        link = Link(hex_cost(board, hex_), 0, ROAD_COST[road] if road else None, None)
        return self.cost(link, hex_, fouled=fouled)

    def step_cost(self, start: Hex | None, end: Hex, *, fouled: bool = False) -> int:
        if start is None:
            return self.edge_cost(end)
        return self.cost(self.links[start][end], end, fouled=fouled)

    def fouled_after(self, path: Sequence[Hex]) -> bool:
        """Whether these hexes have brought the stack contamination, from gas or a unit aboard."""
        return not self.hazards.persistent_gas.isdisjoint(path) or any(
            (on is None or on in path) and off not in path for on, off in self.tainted
        )

    def costs(self, start: Hex | None, path: Sequence[Hex], *, exits: bool = False) -> list[int]:
        """The cost of each step of a move, and then of leaving the map if it `exits`."""
        costs, clean = [], not (self.hazards.persistent_gas or self.tainted)
        for index, hex_ in enumerate(path):
            fouled = not clean and self.fouled_after(path[:index])
            costs.append(self.step_cost(start, hex_, fouled=fouled))
            start = hex_
        if exits and start:
            costs.append(self.edge_cost(start, fouled=self.fouled_after(path)))
        return costs

    def draws_fire(self, start: Hex | None, end: Hex | None, *, first: bool) -> bool:
        """Whether a step may meet infiltration fire (7.2)."""
        return start in self.zones and (not first or end in self.zones)


def survey(
    state: State,
    side: Side,
    activity: Activity,
    movers: tuple[str, ...] = (),
    pickups: tuple[str, ...] = (),
    dropoffs: tuple[tuple[str, Hex], ...] = (),
) -> Ground:
    """The ground as these units would find it now, for one kind of move."""
    spend(30 + len(state.units))
    hazards = marker_effects.hazards(state, side)
    enemies = frozenset(state.hexes_held(side.enemy))
    zones = frozenset(controlled_by(state, side.enemy))
    closed = cities.closed_to(state, side)
    barred = enemies | closed
    halts: frozenset[Hex] = frozenset()
    if activity is Activity.REACTION:
        objective = state.current.objective
        assert objective is not None
        halts = frozenset({objective})
        mined = hazards.minefields - marker_effects.known_dummy_mines(state, side)
        barred |= (zones | mined) - halts
    elif not activity.attack:  # 8.22: next to the enemy only where a friend is, and no farther
        moving = set(movers)
        contact = hexes_beside(state, side.enemy)
        halts = frozenset(contact & {u.at for u in state.on_map(side) if u.id not in moving})
        barred |= contact - halts
    if activity is not Activity.REACTION:
        halts |= hazards.real_minefields  # 29.21
    blown, built = frozenset(state.markers.blown), frozenset(state.markers.built)
    units = state.surviving(movers + pickups)
    pace, leaves = marker_effects.pace(state, units), dict(dropoffs)
    ground = Ground(
        state.scenario, activity, blown, enemies, closed, zones, barred, halts, built, hazards, pace
    )
    rides = tuple(
        (unit.hex if unit.id in pickups else None, leaves.get(unit.id))
        for unit in units
        if unit.marks.contaminated
    )
    if rides and (None, None) not in rides and not state.rules_before(3):
        ground = replace(ground, pace=pace._replace(contaminated=False), tainted=rides)
    if pause := state.pause_of(movers):
        ground = replace(ground, spent=pause.spent, under_way=pause.under_way)
    return ground
