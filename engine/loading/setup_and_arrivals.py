"""Builds a scenario's contingents: who sets up where, and who arrives when (19.12, 19.2)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.forces import MAX_STEPS, Forces, Side
from engine.loading.counter_mix import counters_needed
from engine.loading.files import Key
from engine.loading.force_lists import Detachment, ForceLists
from engine.loading.scenario_file import GroupTable, ScenarioFile, ZoneRef
from engine.loading.turns import check_turn
from engine.loading.victory import VictoryContext, load_trigger
from engine.loading.zones import Zones
from engine.rules.stacking import STACKING_LIMIT
from engine.scenario import Contingent, Exit, StageKind, Tether, Zone

_BY_AIR = Zone("by air", frozenset())


def load_contingents(
    data: ScenarioFile, lists: ForceLists, zones: Zones, exits: Sequence[Exit], key: Key
) -> tuple[Contingent, ...]:
    """A contingent for each formation that deploys, and for each group that enters."""
    found: list[Contingent] = []
    for stage, table in enumerate(data.setup):
        for index, group in enumerate(table.group):
            here = key / "setup" / stage / "group" / index
            called = lists.call_up(group.forces, table.side, here / "forces")
            if table.stage is StageKind.DEPLOY:
                _check_near(group, table.side, found, lists.forces(), here / "near" / "counters")
                found += _deployed(len(found), called, group, stage, zones, lists.forces(), here)
                if group.rest_by_air:
                    _check_flight(called, 1, data, lists.forces(), here / "rest_by_air")
                    _hold_back(found, len(called))
            else:
                if group.by_air:
                    _check_flight(called, 1, data, lists.forces(), here / "by_air")
                zone = _way_in(group.zone, zones, here / "zone")
                found.append(_entering(len(found), called, zone, turn=1, stage=stage))
    for index, arrival in enumerate(data.reinforcement):
        here = key / "reinforcement" / index
        if arrival.turn:
            check_turn(arrival.turn, data, here / "turn")
        called = lists.call_up(arrival.forces, None, here / "forces")
        if arrival.by_air:
            _check_flight(called, arrival.turn or 1, data, lists.forces(), here / "by_air")
        zone = _way_in(arrival.zone, zones, here / "zone")
        turn = arrival.turn or data.turns + 1
        contingent = _entering(len(found), called, zone, turn=turn, stage=None)
        if arrival.after:
            trigger = load_trigger(
                arrival.after, VictoryContext(zones, exits, lists.forces()), here / "after"
            )
            contingent = replace(contingent, trigger=trigger)
        found.append(contingent)
    check_sides(found, key / "setup")
    _check_counters(found, lists.forces(), key)
    return tuple(found)


def _entering(
    id_: int, called: Sequence[Detachment], zone: Zone, *, turn: int, stage: int | None
) -> Contingent:
    return Contingent(
        id_, called[0].side, _pooled(called), (zone,), stage, turn, by_air=zone is _BY_AIR
    )


def _way_in(ref: ZoneRef | None, zones: Zones, key: Key) -> Zone:
    return _BY_AIR if ref is None else zones.entry_zone(ref, key)


def _hold_back(found: list[Contingent], last: int) -> None:
    """Give each of the last contingents another, for the steps that do not set up (31.43)."""
    for each in found[-last:]:
        found[each.id] = replace(each, rest_by_air=len(found))
        found.append(Contingent(len(found), each.side, {}, (_BY_AIR,), turn=1, by_air=True))


def _check_flight(
    called: Sequence[Detachment], turn: int, data: ScenarioFile, forces: Forces, key: Key
) -> None:
    for pool in _pooled(called):
        if not forces.pools[pool].kind.airmobile:
            formation, _, kind = pool.partition(":")
            raise key.error(
                f"The {kind} steps of {formation} are not airmobile (rule 30.1). "
                "Bring them in by another list."
            )
    side = called[0].side
    levels = {
        t.turn: t.transport for t in data.support if t.side is side and t.transport is not None
    }
    in_force = max((since for since in levels if since <= turn), default=turn)
    if not any(level for since, level in levels.items() if since >= in_force):
        raise key.error(
            f"Side {side} has no helicopter transport from turn {turn} on (rule 30.13). "
            "Give it `transport` in a [[support]]."
        )


def _pooled(called: Sequence[Detachment]) -> dict[str, int]:
    steps: Counter[str] = Counter()
    for detachment in called:
        steps.update(detachment.steps)
    return dict(steps)


def _joined(called: Sequence[Detachment], fewer: int, forces: Forces, key: Key) -> Detachment:
    """Join formations that share a `fewer` deletion, so that they set up as one."""
    steps = _pooled(called)
    if any(forces.pools[pool].kind.hq for pool in steps):
        raise key.error("An HQ cannot be left out by choice. Put it in a group of its own.")
    if fewer >= sum(steps.values()):
        raise key.error(f"The group has only {sum(steps.values())} steps. Take away fewer.")
    return Detachment(called[0].side, steps)


def _deployed(
    first_id: int,
    called: Sequence[Detachment],
    group: GroupTable,
    stage: int,
    zones: Zones,
    forces: Forces,
    key: Key,
) -> list[Contingent]:
    if group.fewer:
        called = [_joined(called, group.fewer, forces, key / "fewer")]
    exact = _exact_steps(called, group, forces, key / "steps_per_counter")
    choices = _choices(group, zones, key)
    _check_room(called, group, choices, key)
    return [
        Contingent(
            id=id_,
            side=detachment.side,
            steps=detachment.steps,
            zones=choices,
            stage=stage,
            own_zone=group.own_zone,
            fewer=group.fewer,
            moves_from=group.moves_from,
            clear_of_enemy=group.clear_of_enemy,
            near=Tether(tuple(group.near.counters), group.near.within) if group.near else None,
            exact_steps={pool: exact[pool] for pool in detachment.steps if pool in exact},
        )
        for id_, detachment in enumerate(called, start=first_id)
    ]


def _choices(group: GroupTable, zones: Zones, key: Key) -> tuple[Zone, ...]:
    if group.zone is not None:
        return (zones.zone(group.zone, key / "zone"),)
    listed = (zones.zone(ref, key / "zones" / index) for index, ref in enumerate(group.zones or ()))
    return tuple(dict.fromkeys(listed))


def _exact_steps(
    called: Sequence[Detachment], group: GroupTable, forces: Forces, key: Key
) -> dict[str, int]:
    """The steps that each counter must carry, by pool id. They must come out even."""
    pools = [(forces.pools[id_], steps) for each in called for id_, steps in each.steps.items()]
    for kind in group.steps_per_counter:
        (key / kind).look_up(kind, {pool.kind.id: pool for pool, _ in pools}, "kind in this group")
    exact = {}
    for pool, steps in pools:
        if size := group.steps_per_counter.get(pool.kind.id):
            if steps % size or size > MAX_STEPS or steps > size * len(pool.counters):
                raise (key / pool.kind.id).error(
                    f"The {steps} steps of {pool.id} do not go on its {len(pool.counters)} "
                    f"counters {size} at a time. Change one of the numbers."
                )
            exact[pool.id] = size
    return exact


def _check_near(
    group: GroupTable, side: Side, earlier: Sequence[Contingent], forces: Forces, key: Key
) -> None:
    """Check that `near` names HQs, as only those are sure to be placed on a known counter."""
    pools = [forces.pools[p] for c in earlier if c.side is side and not c.turn for p in c.steps]
    hqs = {pool.counters[0]: pool for pool in pools if pool.kind.hq}
    for id_ in group.near.counters if group.near else ():
        if id_ not in hqs:
            raise key.error(f"{id_} is not an HQ that side {side} sets up earlier. Name one.")


def _check_room(
    called: Sequence[Detachment], group: GroupTable, choices: Sequence[Zone], key: Key
) -> None:
    if group.own_zone and len(choices) < len(called):
        raise (key / "zones").error(
            f"{len(called)} formations need a zone each, and there are {len(choices)}. "
            "Add zones, or remove `own_zone`."
        )
    sizes = [sum(detachment.steps.values()) for detachment in called]
    steps = sum(sizes) if len(choices) == 1 else max(sizes)
    room = STACKING_LIMIT * min(len(zone.hexes) for zone in choices)
    if steps > room:
        raise key.error(f"{steps} steps set up in a zone that holds {room} (rule 19.12). Widen it.")


def check_sides(contingents: Sequence[Contingent], key: Key) -> None:
    for side in Side:
        if not any(contingent.side is side for contingent in contingents):
            raise key.error(
                f"Side {side} has no forces. Add a deploy stage or a [[reinforcement]] for it."
            )


def _check_counters(contingents: Sequence[Contingent], forces: Forces, key: Key) -> None:
    """Check that there are counters for HQs and the set-up. Reinforcements can wait (19.25)."""
    for pool in forces.pools.values():
        needed = sum(
            counters_needed(pool.kind, contingent.steps.get(pool.id, 0))
            for contingent in contingents
            if contingent.turn == 0 or pool.kind.hq
        )
        if needed > len(pool.counters):
            raise (key / "setup").error(
                f"The force lists need {needed} counters of {pool.id} at once, and it has "
                f"{len(pool.counters)}. Name it in fewer lists."
            )
