"""Placing counters at set-up (19.12)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from engine import decisions
from engine.decisions import Decision, Topic
from engine.events import Placed
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.orders import IllegalOrder, Place
from engine.phrases import counted, listed
from engine.rules import helicopter_display, reinforcements, stacking
from engine.rules.counters import check_load, own_counter
from engine.rules.entering import claim
from engine.rules.intelligence import check_dummy_free, make_contact, remove_dummy
from engine.rules.procedure import Play, Procedure
from engine.rules.zones import hexes_beside
from engine.scenario import Contingent, Zone
from engine.state import State, Unit, total_steps
from engine.view import Waiting


def deploying(state: State) -> list[Contingent]:
    """The contingents that the present stage puts on the map."""
    return [c for c in state.scenario.contingents if c.stage == state.tracks.stage and not c.turn]


def undeployed(state: State) -> list[Waiting]:
    """The steps still to be placed, with any deletion spread as evenly as it still can be."""
    return [waiting for each in deploying(state) for waiting in _still_due(state, each)]


def _still_due(state: State, contingent: Contingent) -> list[Waiting]:
    left = {w.pool: w for w in state.waiting if w.contingent == contingent.id}
    strength = dict(contingent.steps)
    for _ in range(contingent.fewer):
        pool = max((pool for pool in strength if pool in left), key=strength.__getitem__)
        strength[pool] -= 1
        left[pool] = replace(left[pool], steps=left[pool].steps - 1)
        if not left[pool].steps:
            del left[pool]
    return list(left.values())


def open_hexes(state: State, contingent: Contingent, zone: Zone) -> frozenset[Hex]:
    """The hexes of a zone that the enemy's presence leaves free."""
    enemy = contingent.side.enemy
    taken = {unit.at for unit in state.on_map(enemy)}
    return zone.hexes - taken - (hexes_beside(state, enemy) if contingent.clear_of_enemy else set())


def in_tether(state: State, contingent: Contingent, hex_: Hex) -> bool:
    """Whether a hex is near enough to the counters that a contingent must set up near.

    Until they are all placed, any hex may turn out to be.
    """
    if (near := contingent.near) is None:
        return True
    anchors = state.surviving(near.counters)
    return len(anchors) < len(near.counters) or any(
        distance(hex_, anchor.at) <= near.within for anchor in anchors
    )


def _check_tether(state: State, contingent: Contingent, id_: str, hex_: Hex) -> None:
    if contingent.near and not in_tether(state, contingent, hex_):
        anchors = listed(
            (f"{u.id} at {u.hex}" for u in state.surviving(contingent.near.counters)), "or"
        )
        raise IllegalOrder(
            "19.12", f"{id_} at {hex_} is not within {contingent.near.within} hexes of {anchors}"
        )


def zone_choices(state: State, placed: list[tuple[int, Hex]]) -> Iterator[dict[int, Zone]]:
    """Each way to give every deploying contingent one of its zones, given these placements."""
    contingents = deploying(state)
    options = [
        [z for z in c.zones if all(hex_ in z.hexes for id_, hex_ in placed if id_ == c.id)]
        for c in contingents
    ]
    for zones in product(*options):
        own = [zone for zone, c in zip(zones, contingents, strict=True) if c.own_zone]
        if len(set(own)) == len(own):
            yield {contingent.id: zone for contingent, zone in zip(contingents, zones, strict=True)}


def placements_so_far(state: State, but: str | None = None) -> list[tuple[int, Hex]]:
    return [
        (unit.contingent, unit.hex)
        for unit in state.units.values()
        if unit.hex and unit.contingent is not None and unit.id != but
    ]


def steps_left(state: State, contingent: Contingent, id_: str) -> int:
    """What a counter could take from a contingent, counting what it has already."""
    pool, unit = state.scenario.forces.counters[id_].pool, state.units.get(id_)
    left = sum(w.steps for w in state.waiting if (w.contingent, w.pool) == (contingent.id, pool))
    left = min(left, sum(waiting.steps for waiting in _still_due(state, contingent)))
    return left + (unit.steps if unit and unit.contingent == contingent.id else 0)


def suppliers(state: State, side: Side, id_: str, hex_: Hex) -> list[Contingent]:
    """The deploying contingents that could put this counter in this hex."""
    counter = own_counter(state, side, id_)
    mine = [contingent for contingent in deploying(state) if counter.pool in contingent.steps]
    if not mine or (id_ in state.units and state.units[id_].contingent is None):
        raise IllegalOrder("19.12", f"{id_} does not set up now")
    there = [c for c in mine if any(hex_ in zone.hexes for zone in c.zones)]
    if not there:
        where = listed((zone.text for contingent in mine for zone in contingent.zones), "or")
        raise IllegalOrder("19.12", f"{hex_} is outside the set-up area of {id_}: {where}")
    return there


def _supplier(state: State, side: Side, placement: decisions.Placement) -> Contingent:
    id_, hex_ = placement.unit, placement.hex
    there = suppliers(state, side, id_, hex_)
    left = max(steps_left(state, contingent, id_) for contingent in there)
    enough = [c for c in there if steps_left(state, c, id_) >= placement.steps]
    if not enough:
        raise IllegalOrder(
            "6.15", f"Only {counted(left, 'step')} can go on {id_} there", secret=True
        )
    contingent = enough[0]
    if not any(hex_ in open_hexes(state, contingent, zone) for zone in contingent.zones):
        where = "holds" if state.stack(hex_, side.enemy) else "is next to"
        raise IllegalOrder("19.12", f"{hex_} {where} an enemy unit")
    _check_tether(state, contingent, id_, hex_)
    if not any(zone_choices(state, [*placements_so_far(state, id_), (contingent.id, hex_)])):
        raise IllegalOrder(
            "19.12", f"Each formation sets up whole in an area of its own, and {hex_} upsets that"
        )
    return contingent


def check_placement(state: State, side: Side, placement: decisions.Placement) -> None:
    contingent = _supplier(state, side, placement)
    counter = state.scenario.forces.counters[placement.unit]
    if (exact := contingent.exact_steps.get(counter.pool, placement.steps)) != placement.steps:
        raise IllegalOrder(
            "19.12", f"{counter.id} must set up with exactly {counted(exact, 'step')}"
        )
    check_load(counter, placement.steps)
    before = state.units.get(counter.id)
    if placement.steps == 0 and not (before and before.dummy):
        check_dummy_free(state, side)
    others = [unit for unit in state.stack(placement.hex) if unit is not before]
    stack = [*others, Unit(counter, placement.hex, placement.steps)]
    stacking.check_stack(placement.hex, stack)
    _check_room_left(state, contingent, placement.hex, total_steps(stack))


def _check_room_left(state: State, placing: Contingent, hex_: Hex, steps: int) -> None:
    """Keep room in a hex for other contingents that can set up nowhere else."""
    due = sum(
        waiting.steps
        for other in deploying(state)
        if other is not placing and all(zone.hexes == {hex_} for zone in other.zones)
        for waiting in _still_due(state, other)
    )
    if steps + due > stacking.STACKING_LIMIT and not state.rules_before(3):
        reason = f"{hex_} must keep room for {counted(due, 'step')} that can set up nowhere else"
        raise IllegalOrder("9.1", reason, secret=True)


def place(state: State, side: Side, placement: decisions.Placement) -> None:
    """Put a counter down, or move one that this stage has already placed."""
    contingent = _supplier(state, side, placement)
    counter = state.scenario.forces.counters[placement.unit]
    if (before := state.units.pop(counter.id, None)) and before.contingent is not None:
        reinforcements.add_waiting(state, before.contingent, counter.pool, before.steps)
    reinforcements.add_waiting(state, contingent.id, counter.pool, -placement.steps)
    state.units[counter.id] = Unit(
        counter, placement.hex, placement.steps, contingent=contingent.id
    )


def check_deployed(state: State) -> None:
    pools, contingents = state.scenario.forces.pools, state.scenario.contingents
    if left := [w for w in undeployed(state) if contingents[w.contingent].rest_by_air is None]:
        what = listed(
            f"{w.steps} {pools[w.pool].kind.name} of {pools[w.pool].formation.id}" for w in left
        )
        raise IllegalOrder(
            "19.12",
            f"These steps are still to be placed: {what}",
            "To leave them to the referee, put before this line:",
            (Place(),),
        )
    for unit in state.on_map(state.stage.side):
        if unit.contingent is not None:
            _check_tether(state, state.scenario.contingents[unit.contingent], unit.id, unit.at)


def placed_events(state: State, side: Side) -> list[Placed]:
    """What this stage has put down so far."""
    units = sorted(state.on_map(side), key=lambda unit: unit.id)
    return [Placed(side, u.id, u.at, u.steps) for u in units if u.contingent is not None]


def deploy(play: Play, side: Side) -> Procedure[None]:
    """Let a side set up. Nothing is seen until it ends, so moving a counter scouts nothing."""
    state = play.state
    while not isinstance(answer := (yield Decision(Topic.PLACE, side)), decisions.Done):
        match answer:
            case decisions.Placement():
                place(state, side, answer)
            case decisions.Regrouping():
                helicopter_display.regroup(play, side, answer)
            case decisions.DummyRemoval() if state.units[answer.unit].contingent is not None:
                del state.units[answer.unit]  # the enemy has not seen it
            case decisions.DummyRemoval():
                play.log_all(remove_dummy(state, state.units[answer.unit]))
    for waiting in undeployed(state):
        if (later := state.scenario.contingents[waiting.contingent].rest_by_air) is not None:
            held_back = state.scenario.contingents[later]
            reinforcements.make_available(state, held_back, waiting.pool, waiting.steps)
    done = {contingent.id for contingent in deploying(state)}  # deleted steps never existed
    state.waiting = [waiting for waiting in state.waiting if waiting.contingent not in done]
    placed = placed_events(state, side)
    for event in placed:
        state.units[event.unit].contingent = None
        play.log(event)
    for hex_ in sorted({event.hex for event in placed}):
        play.log_all(claim(state, side, hex_))
        yield from stacking.restack(play, hex_)
    play.log_all(make_contact(state))
