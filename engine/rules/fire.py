"""Chapter 11: fire strengths, hits and losses; infiltration fire and retreat fire."""

from collections import Counter as Multiset
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from engine.decisions import Decision, FireKind, Target, Topic, UnitChoice
from engine.events import Fired, Loss, LossesTaken, Modifier, Shot
from engine.forces import Side
from engine.hexes import Hex, Hexside, hexside
from engine.orders import IllegalOrder
from engine.phrases import counted
from engine.rules import marker_effects, positions, reconstitution, sorties
from engine.rules.counters import unit_on_map
from engine.rules.intelligence import take_off
from engine.rules.procedure import Play, Procedure, offer, require
from engine.rules.stacking import unmasked_steps
from engine.rules.terrain import CLOSE_TERRAIN, cover, weakened
from engine.rules.zones import controllers
from engine.state import State, Unit, add_to, ids
from engine.view import Sighting

HIT_MODIFIER = {1: -3, 2: -2, 3: -1, 4: -1, 5: 0, 6: 0, 7: 1, 8: 1, 9: 2, 10: 3}
"""The Combat Results Table (11.91)."""

Losses = Mapping[str, int]
"""Steps eliminated, by unit."""


def can_fire(state: State, unit: Unit) -> bool:
    """Whether a unit may fire. Used units may; HQs and masked units may not (11.25)."""
    return not unit.kind.hq and unmasked_steps(state, unit) > 0


def check_can_fire(state: State, unit: Unit) -> None:
    if not can_fire(state, unit):
        why = "is an HQ" if unit.kind.hq else "is a dummy" if unit.dummy else "is masked"
        rule = "6.42" if unit.dummy else "11.25"
        raise IllegalOrder(rule, f"{unit.id} {why} and cannot fire", secret=unit.dummy)


def unaimed_steps(state: State, unit: Unit) -> int:
    """A unit's unmasked steps that have no target yet in this attack (11.83)."""
    mission, steps = state.current, unmasked_steps(state, unit)
    aims = mission.support + mission.guns + mission.defence
    return max(0, steps - sum(aim.steps or steps for aim in aims if aim.unit == unit.id))


def check_unaimed(state: State, unit: Unit, steps: int | None) -> None:
    """Check that so many of a unit's steps, or with None all, can still be given a target."""
    free = unaimed_steps(state, unit)
    if not 0 < (unmasked_steps(state, unit) if steps is None else steps) <= free:
        raise IllegalOrder(
            "11.83", f"{unit.id} has {counted(free, 'step')} left to aim", secret=True
        )


def direct_shot(state: State, unit: Unit, target: Hex | None, steps: int | None = None) -> Shot:
    """A unit's fire into an adjacent hex (11.32 to 11.35), or with None at a bridge (16.2)."""
    board = state.board
    steps = unmasked_steps(state, unit) if steps is None else steps
    hexes = [unit.at] if target is None else [unit.at, target]
    if not unit.kind.infantry and any(board.terrain[hex_] in CLOSE_TERRAIN for hex_ in hexes):
        return Shot(unit.id, unit.at, steps, float(steps), modifiers=(Modifier.CLOSE_TERRAIN,))
    river = [Modifier.RIVER] * (target is not None and hexside(unit.at, target) in board.river_at)
    full = Shot(unit.id, unit.at, steps, float(unit.kind.fire * steps))
    return weakened(full, river + marker_effects.halvings(state, unit, target))


def total_strength(shots: Sequence[Shot]) -> int:
    return int(sum(shot.strength or 0 for shot in shots))  # 11.37


def hits_for(total: int, roll: int, *, acquired: bool = True) -> int:
    """The hits that a fire strength scores on a roll (11.42), fewer if not acquired (25.52)."""
    return max(0, total // (2 if acquired else 4) + HIT_MODIFIER[roll]) if total else 0


def targets_of(state: State, units: Sequence[Unit], fire: FireKind) -> tuple[Target, ...]:
    """The units under a fire, each with its defense where it stands (11.52, 11.53)."""
    board = state.board
    return tuple(
        Target(
            unit.id,
            unit.steps,
            unit.kind.defense
            + cover(
                unit.kind,
                board.terrain[unit.at],
                hill=unit.at in board.hills,
                position=unit.at in state.markers.positions,
                offensive=fire is FireKind.OFFENSIVE,
            ),
        )
        for unit in sorted(units, key=lambda unit: unit.id)
    )


def roll_for_hits(
    play: Play,
    side: Side,
    fire: FireKind,
    hex_: Hex,
    shots: Sequence[Shot],
    targets: tuple[Target, ...],
    bridge: Hexside | None = None,
    *,
    acquired: bool = True,
) -> int:
    """Resolve one fire at one hex (11.21, 11.4). With no strength, no die is rolled."""
    total = total_strength(shots)
    if not total:
        return 0
    for unit in play.state.surviving([shot.unit for shot in shots]):
        unit.fired_from = unit.hex
    roll = play.roll()
    hits = hits_for(total, roll, acquired=acquired)
    dice = (total, roll, HIT_MODIFIER[roll], hits)
    play.log(Fired(side, fire, hex_, bridge, tuple(shots), targets, *dice, acquired))
    return hits


def legal_losses(targets: Sequence[Target], hits: int) -> Iterator[Losses]:
    """Each set of steps that the hits can eliminate and that leaves room for no more (11.55)."""
    for counts in product(*(range(min(t.steps, hits // t.defense) + 1) for t in targets)):
        taken = list(zip(targets, counts, strict=True))
        left = hits - sum(target.defense * count for target, count in taken)
        if left >= 0 and all(count == t.steps or t.defense > left for t, count in taken):
            yield {target.unit: count for target, count in taken if count}


def check_kill(decision: Decision, pick: UnitChoice) -> None:
    losses = Multiset(pick.units)
    targets = {target.unit: target for target in decision.targets}
    for id_, count in losses.items():
        if id_ not in targets:
            raise IllegalOrder("11.55", f"{id_} is not under this fire")
        if count > targets[id_].steps:
            raise IllegalOrder("11.55", f"{id_} has only {counted(targets[id_].steps, 'step')}")
    absorbed = sum(targets[id_].defense for id_ in pick.units)
    if absorbed > decision.hits:
        raise IllegalOrder("11.55", f"Those steps need {absorbed} hits; you have {decision.hits}")
    if dict(losses) not in legal_losses(decision.targets, decision.hits):
        left = counted(decision.hits - absorbed, "hit")
        raise IllegalOrder("11.55", f"That leaves {left}, enough for another step, which must go")


def absorb(
    play: Play, fire: FireKind, targets: tuple[Target, ...], hits: int, absorbed: int = 0
) -> Procedure[None]:
    """Turn hits into lost steps, which the firer chooses (11.5)."""
    state = play.state
    first = state.units[targets[0].unit]
    side, hex_ = first.side, first.at
    hits = max(0, hits - absorbed)
    losses, *others = legal_losses(targets, hits)
    if others:
        decision = Decision(Topic.KILL, side.enemy, hex_, fire=fire, hits=hits, targets=targets)
        losses = Multiset((yield from require(decision, UnitChoice)).units)
    play.log(LossesTaken(side, hex_, eliminate(state, losses), absorbed))
    positions.remove_if_empty(play, side, hex_)


def eliminate(state: State, losses: Losses, *, in_sight: bool = True) -> tuple[Loss, ...]:
    """Take steps off units. With `in_sight` the enemy sees what is left."""
    taken = []
    for id_, steps in sorted(losses.items()):
        unit = state.units[id_]
        unit.steps -= steps
        add_to(state.tracks.losses, unit.counter.pool, steps)
        if in_sight:
            state.seen[id_] = Sighting(unit.steps, state.tracks.turn)
        taken.append(Loss(id_, steps, unit.steps))
        if unit.steps == 0:
            take_off(state, unit)
            if unit.kind.hq:
                reconstitution.lose(state, unit)
    return tuple(taken)


def fire_on(
    play: Play, fire: FireKind, shots: Sequence[Shot], units: list[Unit]
) -> Procedure[None]:
    """Resolve a fire that only losses can absorb: any but offensive fire (11.61)."""
    if total_strength(shots):
        targets = targets_of(play.state, units, fire)
        hits = roll_for_hits(play, units[0].side.enemy, fire, units[0].at, shots, targets)
        yield from absorb(play, fire, targets, hits)


def zone_firers(state: State, side: Side, hex_: Hex) -> list[Unit]:
    units = controllers(state, side, hex_)
    return [unit for unit in units if can_fire(state, unit) and not _asleep(state, unit)]


def _asleep(state: State, unit: Unit) -> bool:
    """Whether a unit is surprised, and so cannot fire at those who slip past it."""
    slipping_past = state.mission is not None and state.mission.side is not unit.side
    return slipping_past and marker_effects.starts_used(state, unit)


def fire_from_zones(play: Play, fire: FireKind, units: list[Unit]) -> Procedure[bool]:
    """Resolve infiltration or retreat fire, without guns (11.84, 11.85). False if there is none."""
    state = play.state
    side, hex_ = units[0].side.enemy, units[0].at
    overhead = sorties.controlling(state, side, hex_)
    if not (overhead or zone_firers(state, side, hex_)):
        return False
    if pick := (
        yield from offer(Decision(Topic.SHOOT, side, hex_, ids(units), fire=fire), UnitChoice)
    ):
        shots = [direct_shot(state, unit, hex_) for unit in state.surviving(pick.units)]
        shots += [sorties.shot(state, each, hex_) for each in overhead if each.unit in pick.units]
        yield from fire_on(play, fire, shots, units)
    return pick is not None


def check_shoot(state: State, decision: Decision, pick: UnitChoice) -> None:
    assert decision.hex is not None
    for id_ in pick.units:
        if id_ in state.scenario.forces.helicopter_counters:
            sortie = sorties.named(state, decision.side, id_)
            if sortie not in sorties.controlling(state, decision.side, decision.hex):
                raise IllegalOrder("23.42", f"{id_} has no zone of control in {decision.hex}")
            continue
        unit = unit_on_map(state, decision.side, id_)
        check_can_fire(state, unit)
        if _asleep(state, unit):
            raise IllegalOrder("11.84", f"{id_} is surprised, and has no such fire this turn")
        if unit not in controllers(state, decision.side, decision.hex):
            rule = "11.85" if decision.fire is FireKind.RETREAT else "11.84"
            raise IllegalOrder(rule, f"{id_} has no zone of control in {decision.hex}")
