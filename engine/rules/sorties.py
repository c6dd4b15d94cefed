"""Helicopters and air units on the map: placing them, and their fire (23.2 to 23.4, 25.3)."""

from collections.abc import Iterator, Mapping, Sequence

from engine.board import Terrain
from engine.decisions import Launch
from engine.events import Launched, Modifier, Shot
from engine.forces import Airframe, Profile, Side
from engine.hexes import Hex, distance
from engine.markers import Sortie
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import counted, listed
from engine.rules.procedure import Play
from engine.rules.terrain import CLOSE_TERRAIN, check_in_area, weakened
from engine.state import State


def aloft(state: State, side: Side) -> list[Sortie]:
    return [sortie for sortie in state.markers.sorties if sortie.side is side]


def named(state: State, side: Side, id_: str) -> Sortie:
    """One of a side's helicopters that must be on the map."""
    for sortie in aloft(state, side):
        if sortie.unit == id_:
            return sortie
    raise IllegalOrder("23.31", f"{id_} is not on the map for this fire")


def airframe_of(state: State, sortie: Sortie) -> Airframe:
    forces = state.scenario.forces
    return (forces.helicopters if sortie.helicopter else forces.aircraft)[sortie.airframe]


def profile_of(type_: Airframe, launch: Launch) -> Profile:
    for profile in type_.profiles:
        if (profile.mode, profile.altitude) == (launch.mode, launch.altitude):
            return profile
    if type_.counters:
        raise IllegalOrder("23.26", "A helicopter's mode is `gunnery` or `standoff`")
    ways = listed((f"`{each.altitude} {each.mode}`" for each in type_.profiles), "or")
    raise IllegalOrder("25.34", f"The {type_.name} attacks by {ways}", curable=CuredBy.AIRCRAFT)


def check_station(state: State, type_: Airframe, launch: Launch, targets: Sequence[Hex]) -> None:
    """Check that a sortie's hex is in range of a target, whoever is in it (23.25, 23.27, 25.36)."""
    reach = profile_of(type_, launch).range
    check_in_area(state.scenario, launch.hex)
    if all(distance(launch.hex, target) > reach for target in targets):
        where = f"within {counted(reach, 'hex', 'hexes')} of" if reach else "in"
        raise IllegalOrder(
            "23.27" if type_.counters else "25.36",
            f"In {launch.mode} mode the {type_.name} must be {where} {listed(targets, 'or')}",
            curable=None if type_.counters else CuredBy.AIRCRAFT,
        )


def send_up(play: Play, type_: Airframe, launch: Launch, steps: int) -> None:
    sortie = Sortie(launch.unit, type_.side, type_.id, launch.hex, steps, profile_of(type_, launch))
    play.state.markers.sorties.append(sortie)
    play.log(Launched(type_.side, sortie))


def bring_home(state: State) -> None:
    """Take every helicopter and air unit off the map (23.34, 25.38)."""
    state.markers.sorties = []


def shot(state: State, sortie: Sortie, target: Hex | None, steps: int | None = None) -> Shot:
    """A sortie's fire, halved by cover and night (23.32, 23.33, 25.37). None is a bridge."""
    steps = sortie.size if steps is None else steps
    causes = {
        Modifier.HIDDEN_TARGET: target is not None and state.board.terrain[target] in CLOSE_TERRAIN,
        Modifier.NIGHT: state.night and airframe_of(state, sortie).night_halved,
    }
    strength = float(sortie.profile.fire * steps)
    full = Shot(sortie.unit, sortie.hex, steps, strength, airframe=sortie.airframe)
    return weakened(full, [modifier for modifier, applies in causes.items() if applies])


def shots(state: State, side: Side, target: Hex | None) -> list[Shot]:
    return [shot(state, sortie, target) for sortie in aloft(state, side)]


def controlling(state: State, side: Side, hex_: Hex) -> list[Sortie]:
    """The helicopters over or next to a hex, whose zones serve only for retreat fire (23.42)."""
    if state.board.terrain[hex_] is Terrain.CITY:
        return []
    return [s for s in aloft(state, side) if s.helicopter and distance(s.hex, hex_) <= 1]


def in_range(sortie: Sortie, hex_: Hex) -> bool:
    return distance(sortie.hex, hex_) <= sortie.profile.range


def unaimed_steps(state: State, sortie: Sortie) -> int:
    aims = (aim for aim in state.current.defence if aim.unit == sortie.unit)
    return max(0, sortie.size - sum(aim.steps or sortie.size for aim in aims))


def covering_shots(
    state: State, exposed: Sequence[Hex], others: Mapping[Hex, Sequence[Shot]]
) -> Iterator[tuple[Hex, Shot]]:
    """A defending helicopter's fire (23.31). Steps given no target join the heaviest fire."""
    for sortie in aloft(state, state.current.side.enemy):
        hexes = [hex_ for hex_ in exposed if in_range(sortie, hex_)]
        steps = dict.fromkeys(hexes, 0)
        for aim in state.current.defence:
            if aim.unit == sortie.unit and aim.target in steps:
                steps[aim.target] += aim.steps or sortie.size
        if hexes:
            heaviest = max(hexes, key=lambda h: sum(s.strength or 0 for s in others.get(h, ())))
            steps[heaviest] += unaimed_steps(state, sortie)
        yield from ((hex_, shot(state, sortie, hex_, n)) for hex_, n in steps.items() if n)
