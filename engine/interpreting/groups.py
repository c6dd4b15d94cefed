"""Works out which counters the names in an order stand for."""

from collections.abc import Callable, Iterable

from engine.decisions import Forming, Reorganisation
from engine.forces import MAX_STEPS, Side
from engine.hexes import Hex, distance
from engine.interpreting.step_sharing import next_share
from engine.orders import ALL, Area, Group, IllegalOrder, Order, Share, names_in
from engine.phrases import SIDE, counted
from engine.rules.counters import own_counter, own_unit, spare_counters, still_to_come
from engine.rules.helicopter_display import own_helicopter
from engine.rules.reinforcements import arriving
from engine.state import State, Unit, total_steps
from engine.view import Waiting
from engine.work import spend

_A_CHECK = 10
"""The work of trying one unit against a rule."""


def is_counter(state: State, name: str) -> bool:
    return name in state.scenario.forces.counters


def covers(state: State, name: str, id_: str) -> bool:
    """Whether a name, of a counter or a formation, takes in a counter."""
    spend(1)
    return name in (ALL, id_, state.scenario.forces.counters[id_].formation.id)


def units_named(state: State, side: Side, order: Order) -> list[Unit]:
    """The side's units on the map that an order names, by themselves or by their formations."""
    names = names_in(order)
    return [u for u in state.on_map(side) if any(covers(state, name, u.id) for name in names)]


def in_group(state: State, group: Group, id_: str) -> bool:
    return any(covers(state, name, id_) for name in group.names) and not excepted(state, group, id_)


def excepted(state: State, group: Group, id_: str) -> bool:
    return any(covers(state, name, id_) for name in group.without)


def check_own(state: State, side: Side, names: Iterable[str]) -> None:
    for name in names:
        spend(1)
        if is_counter(state, name):
            own_counter(state, side, name)
        elif name in state.scenario.forces.helicopter_counters:
            own_helicopter(state, side, name)
        elif name != ALL and (owner := state.formation(name).side) is not side:
            raise IllegalOrder(None, f"{name} belongs to {SIDE[owner]}")


def members(
    state: State, side: Side, group: Group, name: str, check: Callable[[Unit], object]
) -> list[Unit]:
    """The units behind one of a group's names.

    A counter is taken at its word, for the rules to judge. Of a formation, or of ALL, only the
    units that pass `check` are meant.
    """
    if is_counter(state, name):
        return [] if excepted(state, group, name) else [own_unit(state, side, name)]
    found = []
    for unit in _candidates(state, side, group, name):
        spend(_A_CHECK)
        try:
            check(unit)
        except IllegalOrder:
            continue
        found.append(unit)
    return found


def _candidates(state: State, side: Side, group: Group, name: str) -> list[Unit]:
    spend(len(state.scenario.forces.counters) // 8)
    return [
        state.units[id_]
        for id_, counter in state.scenario.forces.counters.items()
        if id_ in state.units and counter.side is side
        if covers(state, name, id_) and not excepted(state, group, id_)
    ]


def all_members(
    state: State,
    side: Side,
    group: Group,
    check: Callable[[Unit], object],
    target: Hex | None = None,
) -> list[Unit]:
    """The units behind every name, each once. Raises IllegalOrder if a name stands for none."""
    check_own(state, side, group.names)
    found: list[Unit] = []
    for name in group.names:
        units = members(state, side, group, name, check)
        if not units and name not in group.without:
            raise why_none(state, side, group, name, check, target)
        found += [unit for unit in units if unit not in found]
    return found


def _remoteness(state: State, unit: Unit, target: Hex | None) -> tuple[bool, bool, int]:
    """How unlikely a gun is to be the one meant: foreign to the active formation, or far away."""
    target = target or (state.mission.objective if state.mission else None)
    if not (unit.kind.artillery and unit.hex and target and state.tracks.active):
        return False, False, 0
    active, away = state.active, distance(unit.at, target)
    foreign = active.side is unit.side and active.nation != unit.formation.nation
    return foreign, away > unit.kind.range, away


def why_none(
    state: State,
    side: Side,
    group: Group,
    name: str,
    check: Callable[[Unit], object],
    target: Hex | None = None,
) -> IllegalOrder:
    """The reason why a name stands for no unit: what is wrong with the likeliest of them."""
    errors, units = [], _candidates(state, side, group, name)
    for unit in sorted(units, key=lambda unit: _remoteness(state, unit, target)):
        try:
            check(unit)
        except IllegalOrder as error:
            errors.append(error)
    errors.sort(key=lambda error: error.unrelated)
    if name == ALL:
        if not errors or errors[0].unrelated:
            return IllegalOrder(None, "None of your units can do that now")
        first = errors[0]
        reason = f"No unit can do that now: {first.reason}"
        return IllegalOrder(first.rule, reason, secret=first.secret, curable=first.curable)
    if errors:
        return errors[0]
    pools = [pool.id for pool in state.scenario.forces.pools.values() if pool.formation.id == name]
    return still_to_come(state, name, pools) or IllegalOrder(
        None, f"{name} has no unit in play that can do that now"
    )


def next_forming(state: State, side: Side, group: Group, name: str) -> Forming | None:
    """The next counter of arriving steps that a name calls for (19.25).

    A counter that is named takes all that it can. A formation's are shared by the side's secret.
    """
    forces = state.scenario.forces
    spend(len(forces.pools) * (4 + len(state.waiting) // 4) // 4)
    for pool in forces.pools.values():
        if pool.formation.side is not side or not (waiting := arriving(state, pool.id)):
            continue
        spare = [
            id_
            for id_ in spare_counters(state, pool.id)
            if covers(state, name, id_) and not excepted(state, group, id_)
        ]
        if spare:
            return Forming(spare[0], _arriving_share(state, side, waiting[0], len(spare)))
    return None


def _arriving_share(state: State, side: Side, waiting: Waiting, spare: int) -> int:
    """The steps for an arriving counter. Steps that cannot all fly at once fill the transport."""
    most = _load(state, waiting.contingent)
    counters = state.surviving(state.scenario.forces.pools[waiting.pool].counters)
    formed = [unit for unit in counters if not unit.hex and unit.contingent == waiting.contingent]
    if side not in state.secrets or most < min(MAX_STEPS, waiting.steps + total_steps(formed)):
        return min(waiting.steps, most)
    return next_share(state, waiting, formed, spare, together=True) or waiting.steps


def _load(state: State, contingent: int) -> int:
    """The most on one counter; for those that come by air, no more than can fly at once."""
    arrival = state.scenario.contingents[contingent]
    transport = state.tracks.transport(state.game_turn, arrival.side) if arrival.by_air else 0
    return min(transport or MAX_STEPS, MAX_STEPS)


def with_helicopters(state: State, group: Group, aloft: Iterable[str]) -> tuple[list[str], Group]:
    """The helicopters that a group names, with `all` for those aloft; and the rest of the group."""
    counters = state.scenario.forces.helicopter_counters
    named = [name for name in group.names if name in counters]
    named += [id_ for id_ in aloft if ALL in group.names and id_ not in named]
    rest = Group(tuple(name for name in group.names if name not in counters), group.without)
    return [id_ for id_ in named if id_ not in group.without], rest


def split_off(state: State, unit: Unit, share: Share) -> Reorganisation | None:
    """The split that `steps N` calls for; None if that is the whole unit."""
    if share.steps == unit.steps and share.counter is None:
        return None
    if not 0 < share.steps <= unit.steps:
        raise IllegalOrder("6.24", f"{unit.id} has {counted(unit.steps, 'step')}", secret=True)
    spare = spare_counters(state, unit.counter.pool)
    if share.counter is not None and share.counter not in spare:
        raise IllegalOrder(
            "6.24", f"{share.counter} is not a spare counter like {unit.id}", secret=True
        )
    if not spare:
        raise IllegalOrder(
            "6.24", f"There is no spare counter for splitting {unit.id}", secret=True
        )
    return Reorganisation(unit.id, share.counter or spare[0], share.steps)


def only_counter(state: State, group: Group) -> str:
    """The one counter that a group names. Raises IllegalOrder if it names anything else."""
    if len(group.names) != 1 or not is_counter(state, group.names[0]):
        raise IllegalOrder(None, "`steps` goes with a single counter")
    return group.names[0]


def hexes_of(state: State, area: Area) -> frozenset[Hex]:
    """The hexes of an area that are in play. Raises IllegalOrder if there is none."""
    play = state.scenario.area
    hexes = play.intersection(area.hexes)
    if area.radius:
        spend(len(play) * (1 + len(area.hexes)))
        hexes = frozenset(h for h in play if any(distance(h, c) <= area.radius for c in area.hexes))
    if not hexes:
        raise IllegalOrder("19.11", f"{area.name or area.hexes[0]} is outside this scenario's area")
    return hexes
