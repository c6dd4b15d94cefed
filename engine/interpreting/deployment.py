"""Interprets `place` lines, and works out the deployment that a set-up report offers."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import lru_cache, partial

from engine.board import Board, Terrain
from engine.decisions import Activity, MinePlacement, Placement
from engine.forces import MAX_STEPS, Kind, Pool, Role, Side
from engine.hexes import Hex, Hexside, distance, neighbours, within
from engine.interpreting import groups
from engine.interpreting.interpretation import Interpretation
from engine.interpreting.routes import costs_to
from engine.interpreting.step_sharing import next_share
from engine.judgement.objectives import cities_saved_from, enemy_set_up_area
from engine.judgement.victory_values import VictoryValues
from engine.orders import ALL, Group, IllegalOrder, Place
from engine.rules import deployment, positions, setup, stacking
from engine.rules.advanced import mines
from engine.rules.counters import spare_counters
from engine.rules.movement import exit_hexes
from engine.rules.movement_costs import Ground
from engine.rules.procedure import allowed
from engine.rules.terrain import CLOSE_TERRAIN, cover
from engine.rules.zones import hexes_beside
from engine.scenario import Contingent
from engine.state import State, Unit, total_steps
from engine.view import Waiting
from engine.work import spend

_BEHIND_THE_LINE = 5
"""Hexes between the fighting units and their guns and HQs."""
_COMPANY_GROUP = 3
"""The most steps that a brigade's line keeps together on one counter."""
_LINE_DEPTH = 6
"""Hexes between the enemy's nearest way in and a defender's line, where the zone leaves room."""


def read_place(state: State, side: Side, order: Place, *, begun: bool) -> Interpretation | None:
    group = order.group or Group((ALL,))
    groups.check_own(state, side, group.names)
    counters = [name for name in group.names if groups.is_counter(state, name)]
    if (order.steps is not None or order.dummy) and len(counters) != len(group.names):
        raise IllegalOrder(None, "`steps` and `dummy` go with counters, not with a formation")
    if counters:
        names = tuple(name for name in group.names if name != counters[0])
        rest = replace(order, group=replace(group, names=names)) if names else None
        return Interpretation(_place_counter(state, side, order, counters[0]), rest)
    for waiting in [*(_emptied(state, side) if begun else ()), *_in_order(state)]:
        spare = [i for i in spare_counters(state, waiting.pool) if groups.in_group(state, group, i)]
        if spare and (steps := _share(state, order, waiting, len(spare))) is not None:
            try:
                return Interpretation(_place_pool(state, order, waiting, spare[0], steps), order)
            except IllegalOrder:
                if waiting.steps:  # a dummy that finds no room is not missed
                    raise
    if order.group is None and (left := deployment.undeployed(state)):
        return Interpretation(_top_up(state, left[0]), order)
    if begun or order.group is None:
        return None
    raise IllegalOrder("19.12", f"Nothing of {' '.join(group.names)} is left to place")


def _place_counter(state: State, side: Side, order: Place, id_: str) -> Placement:
    assert order.area is not None
    error = None
    for hex_ in _outward(state, order):
        spend(30)
        try:
            left = max(_load(state, c, id_) for c in deployment.suppliers(state, side, id_, hex_))
            steps = 0 if order.dummy else order.steps or left
            if not steps and not order.dummy:
                raise IllegalOrder(
                    "6.15",
                    f"No steps are left for {id_}: earlier counters of its kind have them all",
                    "Give those fewer with `steps N`.",
                    secret=True,
                )
            placement = Placement(id_, hex_, steps)
            deployment.check_placement(state, side, placement)
        except IllegalOrder as refusal:
            error = error or refusal
        else:
            return placement
    assert error is not None
    raise error


def _load(state: State, contingent: Contingent, id_: str) -> int:
    """What a counter takes from a contingent when its line does not say."""
    exact = contingent.exact_steps.get(state.scenario.forces.counters[id_].pool, MAX_STEPS)
    return min(exact, deployment.steps_left(state, contingent, id_))


def _outward(state: State, order: Place) -> list[Hex]:
    """The hex named with `at`; or with `near`, every hex from there outward."""
    assert order.area is not None
    centres = order.area.hexes
    if not order.near:
        return list(centres)
    spend(len(state.scenario.area) * (1 + len(centres)))
    return sorted(state.scenario.area, key=lambda h: (min(distance(h, c) for c in centres), h))


def _in_order(state: State) -> list[Waiting]:
    """The steps to deploy: infantry first, to take the cities; guns and HQs last, to go behind."""

    def turn(waiting: Waiting) -> tuple[bool, bool, bool, int]:
        pool = state.scenario.forces.pools[waiting.pool]
        later = pool.formation.side is Side.NATO and not pool.kind.infantry
        return pool.formation.independent, _rear(pool), later, waiting.contingent

    return sorted(deployment.undeployed(state), key=turn)


def _out_of_place(state: State, kind: Kind, hex_: Hex) -> bool:
    """Whether a hex would leave vehicles with one point of fire a step (11.33)."""
    fights = not (kind.hq or kind.artillery or kind.engineer or kind.infantry)
    return fights and state.board.terrain.get(hex_) in CLOSE_TERRAIN


def _rear(pool: Pool) -> bool:
    return pool.kind.hq or pool.kind.artillery


def _emptied(state: State, side: Side) -> list[Waiting]:
    """The pools whose steps have all been placed in this stage. A dummy may still be due."""
    due = {(waiting.contingent, waiting.pool) for waiting in deployment.undeployed(state)}
    units = state.on_map(side)
    placed = {(unit.contingent, unit.counter.pool) for unit in units if unit.contingent is not None}
    return [Waiting(contingent, pool, 0) for contingent, pool in sorted(placed - due)]


def _placed(state: State, waiting: Waiting) -> list[Unit]:
    counters = state.surviving(state.scenario.forces.pools[waiting.pool].counters)
    return [unit for unit in counters if unit.contingent == waiting.contingent]


def _holds_a_line(order: Place, pool: Pool) -> bool:
    """Whether the offer spreads a pool's fighting steps over several counters, some way apart."""
    return order.area is None and pool.formation.role is Role.BRIGADE and not _rear(pool)


def _counters_in_line(posts: int, steps: int) -> int:
    """The counters for so many steps: more than usual, if there are more `posts` to be manned."""
    usual = 1 if steps <= _COMPANY_GROUP else 2 if steps <= 2 * _COMPANY_GROUP + 1 else 3
    return max(usual, min(posts, steps // 2))


def _share(state: State, order: Place, waiting: Waiting, spare: int) -> int | None:
    """The steps for a pool's next counter, 0 for a dummy; None if it takes no more counters."""
    pool = state.scenario.forces.pools[waiting.pool]
    contingent = state.scenario.contingents[waiting.contingent]
    shared = sum(w.pool == waiting.pool for w in state.waiting) > 1
    spread = _holds_a_line(order, pool) and not shared
    one_hex = order.area is not None and not order.near
    if contingent.side in state.secrets and not (one_hex or pool.id in contingent.exact_steps):
        posts = _outskirts(state, contingent.side) & contingent.zones[0].hexes
        in_line = partial(_counters_in_line, len(posts) * pool.kind.infantry)
        usual = in_line if spread else lambda _: 1
        placed = _placed(state, waiting)
        return next_share(state, waiting, placed, spare, usual, dummies=order.area is None)
    steps = min(waiting.steps, MAX_STEPS)
    if spread and steps > _COMPANY_GROUP:
        steps = -(-steps // min(spare, 2))
    return contingent.exact_steps.get(pool.id, steps) if steps else None


def _place_pool(state: State, order: Place, waiting: Waiting, id_: str, steps: int) -> Placement:
    pool = state.scenario.forces.pools[waiting.pool]
    contingent = state.scenario.contingents[waiting.contingent]
    zones = next(deployment.zone_choices(state, deployment.placements_so_far(state)))
    legal = set().union(
        *(deployment.open_hexes(state, contingent, zone) for zone in contingent.zones)
    )
    if order.area is None:
        hexes = _by_merit(
            state, contingent, pool, deployment.open_hexes(state, contingent, zones[contingent.id])
        )
    else:
        hexes = [hex_ for hex_ in _outward(state, order) if hex_ in legal or not order.near]
    mates = _placed(state, waiting)
    in_line = _holds_a_line(order, pool) and total_steps(mates) + waiting.steps > _COMPANY_GROUP
    halved = contingent.side in state.secrets and pool.id not in contingent.exact_steps
    if mates and halved and not in_line and (order.near or not order.area):
        # Side by side they still act together, and neither hex has a total that the enemy knows.
        beside = {h for h in neighbours(mates[-1].at) if not _out_of_place(state, pool.kind, h)}
        hexes.sort(key=lambda hex_: hex_ not in beside)
    for hex_ in hexes:
        placement = Placement(id_, hex_, steps)
        if order.area and not order.near:
            return placement
        if not deployment.in_tether(state, contingent, hex_):
            continue
        stack = [*state.stack(hex_), Unit(state.scenario.forces.counters[id_], hex_, steps)]
        masks = len(hexes) > 1 and stacking.masked_by_designation(stack)
        if not masks and allowed(deployment.check_placement, state, contingent.side, placement):
            return placement
    raise IllegalOrder("19.12", f"The set-up area has no room for {id_}")


def _top_up(state: State, waiting: Waiting) -> Placement:
    """Add the steps that are left to a placed counter, when there is no counter to spare."""
    for unit in state.units.values():
        if unit.counter.pool == waiting.pool and unit.contingent == waiting.contingent:
            for steps in range(unit.steps + waiting.steps, unit.steps, -1):
                placement = Placement(unit.id, unit.at, steps)
                if allowed(deployment.check_placement, state, unit.side, placement):
                    return placement
    name = state.scenario.forces.pools[waiting.pool].kind.name
    raise IllegalOrder(
        "6.15", f"No counter has room for the {name} steps that are left", secret=True
    )


def _threats(state: State, side: Side) -> set[Hex]:
    """Where the enemy is, or else where he will first appear."""
    if units := state.on_map(side.enemy):
        return {unit.at for unit in units}
    coming = [c for c in state.scenario.contingents if c.side is not side]
    turn = min((contingent.turn for contingent in coming), default=0)
    zones = (zone.hexes for c in coming if c.turn == turn for zone in c.zones)
    return set().union(*zones) & state.board.road_in.keys()


def _stakes(state: State) -> frozenset[Hex]:
    """What the scenario is fought for: city hexes that score, and ways off the map."""
    cities = frozenset(VictoryValues(state, Side.NATO).cities)
    return cities.union(*(exit_hexes(state, side) for side in Side))


def _outskirts(state: State, side: Side) -> set[Hex]:
    """The city hexes that score, and that the enemy will be able to set up in front of."""
    theirs, cities = enemy_set_up_area(state, side), state.board.city_hexes
    open_ = theirs - cities
    exposed = _stakes(state) & cities & theirs if theirs else frozenset()
    return {hex_ for hex_ in exposed if not open_.isdisjoint(neighbours(hex_))}


def _marches_to(state: State, goals: frozenset[Hex]) -> Mapping[Hex, int]:
    """The cost of marching from each hex to the goals, across an empty map."""
    nothing: frozenset[Hex] = frozenset()
    blown, built = frozenset(state.markers.blown), frozenset(state.markers.built)
    ground = Ground(
        state.scenario, Activity.MARCH, blown, nothing, nothing, nothing, nothing, nothing, built
    )
    return costs_to(ground, goals)


@lru_cache(maxsize=16)
def _shelter(board: Board, kind: Kind) -> Mapping[Hex, float]:
    """How well each hex suits a kind of unit: cover, and for vehicles a field of fire."""
    return {
        hex_: 1.5 * cover(kind, terrain, hill=hex_ in board.hills, position=False, offensive=True)
        + 4 * (terrain in (Terrain.CLEAR, Terrain.LIGHT_WOODS) and not kind.infantry)
        for hex_, terrain in board.terrain.items()
    }


def _by_merit(
    state: State, contingent: Contingent, pool: Pool, hexes: Collection[Hex]
) -> list[Hex]:
    """Rank hexes: fighting units in cover on the enemy's roads to the stakes, others behind.

    Infantry holds the cities that score, and vehicles keep to ground where they can fire.
    """
    board, side = state.board, contingent.side
    threats = frozenset(_threats(state, side)) or frozenset(hexes)
    stakes = _stakes(state) or threats
    from_enemy, to_stakes = _marches_to(state, threats), _marches_to(state, stakes)
    friends = state.on_map(side)
    line = [unit for unit in friends if not (unit.kind.hq or unit.kind.artillery)]
    own = [unit for unit in line if unit.contingent == contingent.id] or line
    taken = {unit.at for unit in friends}
    front = min((from_enemy[unit.at] for unit in own), default=0)
    manned = [unit.at for unit in own if unit.at in stakes & board.city_hexes]
    facing = [(at, min(threats, key=lambda h: (distance(h, at), h))) for at in manned[:1]]
    exposed = frozenset().union(*(within(threat, 2) for threat in threats))

    crowded = frozenset().union(*(within(unit.at, 1) for unit in line))
    mates = [unit.at for unit in own if unit.contingent == contingent.id]
    shelter, saved = _shelter(board, pool.kind), cities_saved_from(state, side)
    on_foot = side is Side.NATO and (pool.kind.infantry or pool.kind.engineer)
    garrisons = stakes & board.city_hexes if on_foot else frozenset()
    theirs = enemy_set_up_area(state, side)
    outskirts = _outskirts(state, side)
    held = {unit.at for unit in line}
    unheld = {h for city in board.cities.values() if held.isdisjoint(city) for h in city}

    def fighting(hex_: Hex) -> float:
        from_own = min([distance(hex_, at) for at in mates]) if mates else 0
        return (
            from_enemy[hex_] + to_stakes[hex_]
            + abs(from_enemy[hex_] - 4 * _LINE_DEPTH) / 2
            - shelter[hex_]
            - (hex_ in garrisons) * (30 + 60 * (hex_ in unheld) + 200 * (hex_ in outskirts))
            - sum(60 if city in stakes else 50 for city in saved.get(hex_, ()))
            + 150 * (hex_ in theirs and hex_ not in board.city_hexes)
            + 400 * _out_of_place(state, pool.kind, hex_)
            + 40 * (hex_ in taken) + 5 * (hex_ in crowded) + 2 * max(0, from_own - 4)
        )  # fmt: skip

    def supporting(hex_: Hex) -> float:
        spread = [distance(hex_, unit.at) for unit in own] or [_BEHIND_THE_LINE]
        return (
            2 * abs(max(spread) - _BEHIND_THE_LINE)
            + max(0, front + 10 - from_enemy[hex_])
            + to_stakes[hex_] / 8
            + 2 * (hex_ not in board.road_in)
            + 20 * (hex_ in exposed)
            + 12 * any(distance(hex_, enemy) < distance(at, enemy) for at, enemy in facing)
        )

    spend(len(threats) + len(hexes) * (2 + len(own) // 4))
    merit: Callable[[Hex], float] = supporting if _rear(pool) else fighting
    return sorted(hexes, key=lambda hex_: (merit(hex_), hex_))


def offered_positions(state: State, side: Side) -> list[Hex]:
    """Where to dig at set-up: under the fighting units first, and nearest the enemy."""
    threats = _threats(state, side)

    def merit(hex_: Hex) -> tuple[bool, int, Hex]:
        rear = all(unit.kind.hq or unit.kind.artillery for unit in state.stack(hex_))
        return rear, min((distance(hex_, threat) for threat in threats), default=0), hex_

    left = state.stage.positions - state.tracks.dug
    return sorted(positions.sites(state, side), key=merit)[:left]


def offered_bridges(state: State, side: Side) -> list[Hexside]:
    """Where to build at set-up: clear of the enemy, mending roads first, near the side's units."""
    watched = hexes_beside(state, side.enemy) | {unit.at for unit in state.on_map(side.enemy)}
    friends = state.on_map(side)

    def merit(bridge: Hexside) -> tuple[bool, bool, int]:
        away = sum(distance(bridge.low, unit.at) for unit in friends)
        return not watched.isdisjoint(bridge), bridge not in state.markers.blown, away

    left = state.stage.count - state.tracks.dug
    return sorted(setup.buildable(state), key=merit)[:left]


def offered_minefields(state: State, side: Side) -> list[MinePlacement]:
    """Where to lay mines at set-up: on the roads just in front of the side's units."""
    zone, friends = state.stage.zone, [unit.at for unit in state.on_map(side)]
    assert zone is not None
    threats = frozenset(_threats(state, side)) or zone.hexes
    from_enemy, to_stakes = (
        _marches_to(state, threats),
        _marches_to(state, _stakes(state) or threats),
    )
    left = {dummy: mines.left_to_lay(state, side, dummy=dummy) for dummy in (False, True)}
    free = zone.hexes - {unit.hex for unit in state.units.values()} - state.markers.mines.keys()
    chosen: list[MinePlacement] = []

    def merit(hex_: Hex) -> tuple[int, Hex]:
        nearest = min(friends, key=lambda at: distance(at, hex_), default=hex_)
        return (
            from_enemy[hex_] + to_stakes[hex_] + 4 * distance(nearest, hex_)
            + 40 * (hex_ not in state.board.road_in) + 20 * (from_enemy[hex_] > from_enemy[nearest])
            + 12 * any(distance(hex_, mining.hex) < 2 for mining in chosen)
        ), hex_  # fmt: skip

    while free and any(left.values()):
        dummy = left[True] > left[False]
        chosen.append(MinePlacement(min(free, key=merit), dummy))
        free, left[dummy] = free - {chosen[-1].hex}, left[dummy] - 1
    return chosen


def offered_placements(state: State, side: Side) -> list[Placement]:
    """What `place rest` would do."""
    trial, placements = state.copy(), list[Placement]()
    while reading := read_place(trial, side, Place(), begun=bool(placements)):
        assert isinstance(reading.answer, Placement)
        deployment.place(trial, side, reading.answer)
        placements.append(reading.answer)
    return placements
