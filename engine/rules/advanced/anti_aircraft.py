"""Chapter 24: SAM and flak."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from engine.decisions import AbortChoice, Decision, FlakAllocation, Topic
from engine.events import AntiAircraftFired, TurnedBack, WrittenOff
from engine.forces import Altitude, Side
from engine.hexes import Hex, distance
from engine.markers import Sortie, Volley
from engine.orders import IllegalOrder
from engine.phrases import listed
from engine.rules import helicopter_display
from engine.rules.procedure import Play, Procedure, offer, require
from engine.state import State, Unit, add_to

FLAK_RANGE = 2
_TABLE = ((16, 3, True), (12, 2, True), (11, 1, True), (10, 1, False))
"""The least modified roll for so many steps aborted, and whether a hit check follows (24.4)."""


class AirTarget(NamedTuple):
    """A unit in the air, as anti-aircraft fire finds it."""

    unit: str
    hex: Hex
    steps: int
    defense: int
    airframe: str | None = None


class Hit(NamedTuple):
    """The result of anti-aircraft fire on one unit. A step that is killed is also aborted."""

    aborted: int
    """The steps aborted, which may be more than the unit has."""
    killed: bool


def result(modified_roll: int) -> tuple[int, bool]:
    """The steps aborted by a roll, and whether there is a hit check."""
    return next(((n, check) for least, n, check in _TABLE if modified_roll >= least), (0, False))


def gunners(state: State, side: Side, hex_: Hex) -> list[Unit]:
    """The side's units whose flak reaches a hex (24.13), unless they are disrupted (25.63)."""
    near = (unit for unit in state.on_map(side) if distance(unit.at, hex_) <= FLAK_RANGE)
    return [unit for unit in near if not unit.marks.disrupted]


def _per_step(state: State, side: Side) -> Fraction:
    return Fraction(1, state.scenario.forces.steps_per_flak_point[side])


def flak_left(state: State, side: Side, hex_: Hex, *, landing: bool = False) -> Fraction:
    """The flak that can reach a hex, less what has been turned on other units (24.15)."""
    step, near = _per_step(state, side), gunners(state, side, hex_)
    aims = {hex_, *(volley.hex for volley in state.tracks.volleys)}
    left = {
        unit: Fraction(unit.kind.flak) if unit.kind.hq else unit.steps * step
        for unit in state.on_map(side)
        if any(distance(unit.at, aim) <= FLAK_RANGE for aim in aims)
    }
    for volley in state.tracks.volleys:
        if volley.landing is landing:
            firers = gunners(state, side, volley.hex)
            due = _draw(
                left, [unit for unit in firers if unit not in near], volley.strength or step
            )
            _draw(left, [unit for unit in firers if unit in near], due)
    return sum((left[unit] for unit in near), Fraction())


def _draw(left: dict[Unit, Fraction], units: list[Unit], due: Fraction | int) -> Fraction | int:
    """Use up so much of these units' flak, and return what they could not supply.

    An HQ is one step, so its flak goes whole or not at all (24.15).
    """
    units = sorted(units, key=lambda unit: (not unit.kind.hq, -left[unit]))
    for index, unit in enumerate(units):
        taken = min(due, left[unit])
        if unit.kind.hq and due < left[unit]:
            others = sum(left[other] for other in units[index + 1 :])
            taken = left[unit] if others < due else 0
        left[unit], due = left[unit] - taken, max(0, due - taken)
    return due


def unengaged(state: State, decision: Decision, hex_: Hex) -> bool:
    """Whether a counter, dummy or not, can reach a hex and none of the targets chosen so far."""
    taken = [hex_of(decision, target) for target in claims(state, decision)]
    return any(
        all(distance(unit.at, other) > FLAK_RANGE for other in taken)
        for unit in gunners(state, decision.side, hex_)
    )


def claims(state: State, decision: Decision) -> dict[str, int]:
    """The strength turned so far on each of this decision's targets."""
    return {
        volley.target: volley.strength
        for volley in state.tracks.volleys
        if volley.landing is decision.landing and volley.target in decision.units
    }


def hex_of(decision: Decision, target: str) -> Hex:
    if target not in decision.units:
        raise IllegalOrder(
            "24.13", f"Your flak can fire on {listed(decision.units)}, not {target}", secret=True
        )
    return decision.hexes[decision.units.index(target)]


def check_claim(state: State, decision: Decision, claim: FlakAllocation) -> None:
    hex_, made = hex_of(decision, claim.target), claims(state, decision)
    left = flak_left(state, decision.side, hex_, landing=decision.landing)
    if claim.target in made:
        raise IllegalOrder("24.15", f"Your flak is already turned on {claim.target}", secret=True)
    if not (left or unengaged(state, decision, hex_)):
        raise IllegalOrder("24.15", f"No flak is left to turn on {claim.target}", secret=True)
    if claim.strength > left:
        raise IllegalOrder(
            "24.13", f"Your flak at {hex_} has a strength of only {int(left)}", secret=True
        )


def take_aim(state: State, decision: Decision, claim: FlakAllocation) -> None:
    hex_ = hex_of(decision, claim.target)
    state.tracks.volleys.append(Volley(claim.target, hex_, claim.strength, decision.landing))


def flak(
    play: Play, side: Side, fliers: list[AirTarget], *, landing: bool = False
) -> Procedure[dict[str, Hit]]:
    """Resolve a side's flak at units in the air together. If none is allocated, it fires at 0."""
    state = play.state
    targets = {flier.unit: flier for flier in fliers if gunners(state, side, flier.hex)}
    if not targets:
        return {}
    hexes = tuple(flier.hex for flier in targets.values())
    decision = Decision(Topic.FLAK, side, hexes[0], tuple(targets), hexes, landing=landing)
    while claim := (yield from offer(decision, FlakAllocation)):
        take_aim(state, decision, claim)
    strengths = claims(state, decision) or {decision.units[0]: 0}
    return {id_: _fire(play, side, targets[id_], strength) for id_, strength in strengths.items()}


def _fire(play: Play, side: Side, flier: AirTarget, strength: int, *, sam: bool = False) -> Hit:
    """Roll one SAM or flak fire. Only a hit check above the defense kills (24.4)."""
    roll, night = play.roll(hazard=True), play.state.night
    aborted, checked = result(roll + strength - night)
    check = (play.roll(hazard=True), flier.defense) if checked else None
    killed = check is not None and check[0] > flier.defense and flier.steps > 0
    aimed_at = (flier.unit, flier.airframe, flier.hex)
    play.log(AntiAircraftFired(side, sam, *aimed_at, strength, night, roll, aborted, check, killed))
    return Hit(aborted, killed)


def engage(play: Play, side: Side) -> Procedure[None]:
    """Fire a side's SAMs and flak at the helicopter and air unit just placed (24.12, 24.13)."""
    state = play.state
    sorties = [sortie for sortie in state.markers.sorties if sortie.side is not side]
    hits: dict[str, Hit] = {}
    low = []
    old = state.rules_before(3)  # the order must not tell which is the larger
    for sortie in sorted(sorties, key=lambda each: -each.size if old else each.helicopter):
        defense = sortie.profile.defense
        flier = AirTarget(sortie.unit, sortie.hex, sortie.size, defense, sortie.airframe)
        if sortie.profile.altitude is Altitude.HIGH:
            strength = state.game_turn.sam.get(side, 0)
            hits[sortie.unit] = _fire(play, side, flier, strength, sam=True)
        else:
            low.append(flier)
    hits |= yield from flak(play, side, low)
    state.tracks.volleys = []
    for sortie in sorties:
        if hit := hits.get(sortie.unit):
            yield from _suffer(play, sortie, hit)


def _suffer(play: Play, sortie: Sortie, hit: Hit) -> Procedure[None]:
    """Take aborted and eliminated steps out of a sortie (24.22 to 24.24, 24.32)."""
    state, side = play.state, sortie.side
    aborted = min(hit.aborted, sortie.size)
    going_on, going_home = sortie.size - aborted, aborted - hit.killed
    if hit.killed and sortie.helicopter:
        _write_off(state, sortie, 1)
    elif hit.killed:
        add_to(state.tracks.air_hits, side, 1)
    _leave_on_map(state, sortie, going_on)
    if (
        sortie.helicopter
        and going_on
        and going_home
        and not helicopter_display.takes_aborts(state, sortie.unit)
    ):
        decision = Decision(Topic.ABORT, side, sortie.hex, (sortie.unit,), hits=going_home)
        if (yield from require(decision, AbortChoice)).whole:
            _leave_on_map(state, sortie, 0)
            play.log(TurnedBack(side, (sortie.unit,), None, "flak"))
        else:
            _write_off(state, sortie, going_home)
            play.log(WrittenOff(side, sortie.unit, going_home))


def _leave_on_map(state: State, sortie: Sortie, steps: int) -> None:
    others = [each for each in state.markers.sorties if each.unit != sortie.unit]
    state.markers.sorties = others + [replace(sortie, steps=steps)] * (steps > 0)


def _write_off(state: State, sortie: Sortie, steps: int) -> None:
    left = helicopter_display.steps_on(state, sortie.unit) - steps
    helicopter_display.set_steps(state, sortie.unit, left, is_ready=False)
    add_to(state.tracks.helicopters_lost, sortie.airframe, steps)
