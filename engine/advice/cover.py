"""Works out what a side's guns and HQs reach, and the enemy's flak, for `map cover`."""

from collections import Counter as Multiset
from typing import Literal

from engine.briefing import CommandRange, Cover, FlakCover, GunCover
from engine.forces import Side
from engine.hexes import Hex, distance, within
from engine.rules.advanced.anti_aircraft import FLAK_RANGE
from engine.rules.artillery import pooled
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.stacking import unmasked_steps
from engine.rules.zones import controllers
from engine.state import State, Unit
from engine.view import View
from engine.visibility.assumed import assume
from engine.work import spend


def cover(view: View) -> Cover:
    """The reach of the viewer's guns and HQs, and the enemy's flak as far as he knows it."""
    state, side = assume(view), view.side
    own = [unit for unit in state.on_map(side) if not unit.dummy]
    heads = [hq for hq in hqs(state, side) if hq.hex]
    guns = tuple(
        GunCover(gun.id, gun.at, gun.kind.range, _silenced(state, gun, heads))
        for gun in sorted(own, key=lambda unit: unit.id)
        if gun.kind.artillery
    )
    firing = Multiset(
        hex_
        for gun in guns
        if not gun.silenced
        for hex_ in _around(state, gun.hex, gun.range)
        if distance(gun.hex, hex_) > 1  # 13.11
    )
    commands = tuple(
        CommandRange(hq.id, hq.at, hq.kind.range, _around(state, hq.at, hq.kind.range))
        for hq in heads
    )
    beyond = (
        unit.id
        for unit in own
        if not unit.kind.hq
        if not any(superior(hq.counter, unit.formation) and in_range(hq, unit.hex) for hq in heads)
    )
    return Cover(
        guns, dict(sorted(firing.items())), commands, tuple(sorted(beyond)), _flak(view, state)
    )


def _around(state: State, middle: Hex, hexes: int) -> tuple[Hex, ...]:
    area = state.scenario.area
    spend(len(area) // 2)
    return tuple(sorted(hex_ for hex_ in area if distance(middle, hex_) <= hexes))


def _silenced(
    state: State, gun: Unit, heads: list[Unit]
) -> Literal["fired", "zone", "masked", "no hq"] | None:
    """What keeps a gun from firing at anything now (9.23, 13.21, 13.32, 13.43)."""
    if gun.fired:
        return "fired"
    if controllers(state, gun.side.enemy, gun.at):
        return "zone"
    if not unmasked_steps(state, gun):
        return "masked"
    if not any(in_range(hq, gun.hex) and _may_coordinate(state, hq, gun) for hq in heads):
        return "no hq"
    return None


def _may_coordinate(state: State, hq: Unit, gun: Unit) -> bool:
    """Whether an HQ could coordinate a gun in some kind of fight (13.51, 13.61)."""
    if gun.side is Side.PACT:
        return not gun.formation.division or pooled(state, hq.formation, gun.formation)
    nation = gun.formation.nation
    return hq.formation.nation == nation or (hq.id, nation) in state.scenario.liaisons


def _flak(view: View, state: State) -> tuple[FlakCover, ...]:
    """The enemy's flak over each hex that any of it reaches (24.13, 25.63)."""
    enemy, scenario = view.side.enemy, view.scenario
    per_point = scenario.forces.steps_per_flak_point.get(enemy)
    if not (scenario.advanced and per_point):
        return ()
    unseen = {unit.id for unit in view.units if unit.steps is None}
    steps: Multiset[Hex] = Multiset()
    guessed: set[Hex] = set()
    for unit in state.on_map(enemy):
        if not (unit.marks.disrupted or unit.dummy):
            hexes = within(unit.at, FLAK_RANGE) & scenario.area
            spend(len(hexes))
            share = unit.kind.flak * per_point if unit.kind.hq else unit.steps
            steps.update(dict.fromkeys(hexes, share))
            guessed.update(hexes if unit.id in unseen and not unit.kind.hq else ())
    return tuple(
        FlakCover(hex_, steps[hex_] // per_point, hex_ in guessed) for hex_ in sorted(steps)
    )
