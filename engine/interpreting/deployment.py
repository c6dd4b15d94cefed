"""Interprets `place` lines, and works out the deployment that a set-up report offers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.decisions import MinePlacement, Placement
from engine.forces import MAX_STEPS, Pool, Role, Side
from engine.hexes import Hex, Hexside, distance, neighbours
from engine.interpreting import groups
from engine.interpreting.interpretation import Interpretation
from engine.interpreting.step_sharing import next_share
from engine.judgement import set_up
from engine.judgement.objectives import is_support_unit
from engine.orders import ALL, Group, IllegalOrder, Place
from engine.rules import deployment, positions, setup, stacking
from engine.rules.advanced import mines
from engine.rules.counters import spare_counters
from engine.rules.procedure import allowed
from engine.rules.zones import hexes_beside
from engine.scenario import Contingent
from engine.state import State, Unit, total_steps
from engine.view import Waiting
from engine.work import spend

_COMPANY_GROUP = 3
"""The most steps that a brigade's line keeps together on one counter."""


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
    """The steps to deploy: infantry first, to take the cities; then HQs, and then guns."""

    def turn(waiting: Waiting) -> tuple[bool, bool, bool, bool, int]:
        pool = state.scenario.forces.pools[waiting.pool]
        later = pool.formation.side is Side.NATO and not pool.kind.infantry
        rear, gun = set_up.is_rear(pool.kind), pool.kind.artillery
        return pool.formation.independent, rear, gun, later, waiting.contingent

    return sorted(deployment.undeployed(state), key=turn)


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
    return (
        order.area is None and pool.formation.role is Role.BRIGADE and not set_up.is_rear(pool.kind)
    )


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
        posts = set_up.outskirts(state, contingent.side) & contingent.zones[0].hexes
        in_line = partial(_counters_in_line, len(posts) * pool.kind.infantry)
        usual = in_line if spread else lambda _: 1
        placed = _placed(state, waiting)
        return next_share(state, waiting, placed, spare, usual, dummies=order.area is None)
    steps = min(waiting.steps, MAX_STEPS)
    if spread and steps > _COMPANY_GROUP:
        steps = -(-steps // min(spare, 2))
    return contingent.exact_steps.get(pool.id, steps) if steps else None


def _place_pool(state: State, order: Place, waiting: Waiting, id_: str, steps: int) -> Placement:
    contingent = state.scenario.contingents[waiting.contingent]
    only = all(len(zone.hexes) == 1 for zone in contingent.zones)
    for hex_ in _hexes_for(state, order, waiting):
        placement = Placement(id_, hex_, steps)
        if order.area and not order.near:
            return placement
        if not deployment.in_tether(state, contingent, hex_):
            continue
        stack = [*state.stack(hex_), Unit(state.scenario.forces.counters[id_], hex_, steps)]
        masks = not only and stacking.masked_by_designation(stack)
        if not masks and allowed(deployment.check_placement, state, contingent.side, placement):
            return placement
    raise IllegalOrder("19.12", f"The set-up area has no room for {id_}")


def _hexes_for(state: State, order: Place, waiting: Waiting) -> Iterator[Hex]:
    """The hexes to try for a pool's next counter, the best first."""
    pool = state.scenario.forces.pools[waiting.pool]
    contingent = state.scenario.contingents[waiting.contingent]
    mates = _placed(state, waiting)
    if (
        mates
        and order.area is None
        and contingent.side is Side.PACT
        and not is_support_unit(pool.kind)
    ):
        yield mates[-1].at  # a regiment's halves could be beaten one by one
    in_line = _holds_a_line(order, pool) and total_steps(mates) + waiting.steps > _COMPANY_GROUP
    halved = contingent.side in state.secrets and pool.id not in contingent.exact_steps
    beside: set[Hex] = set()
    if mates and halved and not in_line and (order.near or not order.area):
        # Side by side they still act together, and neither hex has a total that the enemy knows.
        around = neighbours(mates[-1].at)
        beside = {hex_ for hex_ in around if not set_up.out_of_place(state, pool.kind, hex_)}
    if order.area is None:
        zones = next(deployment.zone_choices(state, deployment.placements_so_far(state)))
        open_ = deployment.open_hexes(state, contingent, zones[contingent.id])
        for hexes in filter(None, (open_ & beside, open_ - beside)):
            yield from set_up.by_merit(state, contingent, pool, hexes)
    else:
        legal = set().union(
            *(deployment.open_hexes(state, contingent, zone) for zone in contingent.zones)
        )
        named = (hex_ for hex_ in _outward(state, order) if hex_ in legal or not order.near)
        yield from sorted(named, key=lambda hex_: hex_ not in beside)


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


def offered_positions(state: State, side: Side) -> list[Hex]:
    """Where to dig at set-up."""
    left = state.stage.positions - state.tracks.dug
    return neediest_sites(state, side)[:left]


def neediest_sites(state: State, side: Side) -> list[Hex]:
    """The hexes that could be dug: fighting units first, in objectives, and nearest the enemy."""
    threats, stakes = set_up.threats(state, side), set_up.stakes(state)

    def merit(hex_: Hex) -> tuple[bool, bool, int, Hex]:
        rear = all(unit.kind.hq or unit.kind.artillery for unit in state.stack(hex_))
        away = min((distance(hex_, threat) for threat in threats), default=0)
        return rear, hex_ not in stakes, away, hex_

    return sorted(positions.sites(state, side), key=merit)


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
    """Where to lay mines at set-up: on the roads just in front of the line, outside the cities."""
    zone = state.stage.zone
    friends = [unit.at for unit in state.on_map(side) if not set_up.is_rear(unit.kind)]
    assert zone is not None
    threats = set_up.threats(state, side) or zone.hexes
    from_enemy, to_stakes = (
        set_up.marches_to(state, threats),
        set_up.marches_to(state, set_up.stakes(state) or threats),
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
            + 60 * (hex_ in state.board.city_hexes)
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
