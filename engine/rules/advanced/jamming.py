"""Chapter 22: electronic warfare."""

from engine.board import Terrain
from engine.decisions import Decision, Jamming, Topic
from engine.events import CombatJammed, Factor, Factors, ManeuverJammed
from engine.forces import Formation, Side
from engine.hexes import Hex, adjacent, distance
from engine.markers import CombatJamming
from engine.orders import IllegalOrder
from engine.rules.counters import unit_on_map
from engine.rules.headquarters import hqs, in_range, superior
from engine.rules.marker_effects import surprised
from engine.rules.procedure import Play, Procedure, allowed
from engine.rules.reorganising import ask_for
from engine.state import State, Unit, ids

_FAR = 15
_ASSET_LOST = 2
"""An EW asset is lost on this unmodified roll or less (22.26, 22.35)."""
_NO_EFFECT = 5
_SHELTER = {Terrain.TOWN: (Factor.TOWN, -1), Terrain.CITY: (Factor.CITY, -2)}


def thirds_lost(modified_roll: int) -> int:
    """The thirds of movement lost on the Maneuver Jamming Table (22.41). 3 makes units used."""
    return min(3, max(0, modified_roll - _NO_EFFECT + 1) // 2)


def silence(modified_roll: int) -> CombatJamming:
    """The result of a roll on the Combat Jamming Table (22.42)."""
    return CombatJamming(min(CombatJamming.NO_REACTION, max(0, modified_roll - _NO_EFFECT)))


def check_asset(state: State, side: Side, id_: str) -> None:
    """Check that an HQ has an EW asset that it may use now (22.12, 22.13)."""
    tracks = state.tracks
    unit_on_map(state, side, id_)
    if id_ not in state.scenario.jammers or id_ in tracks.ew_lost:
        raise IllegalOrder("22.12", f"{id_} has no EW asset")
    if id_ in tracks.ew_used or any(jam.hq == id_ for jam in tracks.jams or ()):
        raise IllegalOrder("22.13", f"{id_} has made its one attempt of this turn")
    if surprised(state, side):
        raise IllegalOrder("22.12", f"This scenario gives you no EW on turn {tracks.turn}")


def assets(state: State, side: Side) -> list[Unit]:
    return [hq for hq in hqs(state, side) if allowed(check_asset, state, side, hq.id)]


def factors(state: State, hq: Unit, units: list[Unit], hexes: list[Hex]) -> Factors:
    """The modifiers for an attempt on these units, in these hexes (22.43)."""
    theirs = hqs(state, hq.side.enemy)
    own = [unit.at for unit in state.on_map(hq.side) if superior(hq.counter, unit.formation)]
    found = []
    if units and not any(
        superior(other.counter, unit.formation) and in_range(other, unit.hex)
        for unit in units
        for other in theirs
    ):
        found.append((Factor.OUT_OF_COMMAND, 1))
    if units and not state.markers.positions.isdisjoint(hexes):
        found.append((Factor.POSITION, -1))
    if any(min(distance(hex_, at) for at in own) > _FAR for hex_ in hexes):
        found.append((Factor.DISTANCE, -2))
    if hq.side is Side.PACT and units and (shelter := _SHELTER.get(state.board.terrain[hexes[0]])):
        found.append(shelter)
    return tuple(found)


def _attempt(play: Play, hq: Unit, modifiers: Factors) -> tuple[int, int, bool]:
    """Use an HQ's asset. Returns the roll, the modified roll, and whether the asset is lost."""
    tracks, roll = play.state.tracks, play.roll()
    tracks.ew_used.add(hq.id)
    if roll <= _ASSET_LOST:
        tracks.ew_lost.add(hq.id)
    return roll, roll + sum(amount for _, amount in modifiers), roll <= _ASSET_LOST


def _activated(state: State, formation: Formation) -> bool:
    """Whether a formation is the one just activated, or an independent that serves it."""
    active = state.active
    if active.side is Side.NATO:
        return formation == active or (formation.independent and formation.nation == active.nation)
    army = formation.independent and formation.division is None
    return formation.division == active.id or formation.id == state.tracks.attached or army


def _beside_hq(state: State, unit: Unit) -> bool:
    return any(o.kind.hq and superior(o.counter, unit.formation) for o in state.stack(unit.at))


def affected(state: State, hex_: Hex | None, regiment: str | None) -> list[Unit]:
    """The units that maneuver jamming of a hex or a regiment would hit. Raises IllegalOrder."""
    active = state.active
    if regiment is not None:
        return _of_regiment(state, regiment)
    if hex_ is None:
        raise IllegalOrder("22.22", "Maneuver jamming needs a target: a hex or a regiment")
    units = [u for u in state.stack(hex_, active.side) if _activated(state, u.formation)]
    if active.side is Side.NATO:
        if not units:
            raise IllegalOrder("22.23", f"{hex_} holds no unit that {active.id} could move")
        if any(u.kind.hq and u.formation.nation == active.nation for u in state.stack(hex_)):
            raise IllegalOrder("22.23", f"The units in {hex_} are with an HQ, and need no radio")
        return units
    units = [u for u in units if u.formation.independent and not _beside_hq(state, u)]
    if not units:
        raise IllegalOrder(
            "22.24",
            f"{hex_} holds no independent unit that serves {active.id} and is away from its HQ",
            "To jam a regiment, name it.",
        )
    return units


def _of_regiment(state: State, regiment: str) -> list[Unit]:
    formation, active = state.formation(regiment), state.active
    if active.side is Side.NATO:
        raise IllegalOrder("22.23", "The Pact jams hexes, not formations")
    own = [unit for unit in state.on_map(Side.PACT) if unit.formation == formation]
    if not (formation.regiment and own and _activated(state, formation)):
        raise IllegalOrder("22.24", f"{regiment} is not a regiment on the map under {active.id}")
    if any(_beside_hq(state, unit) for unit in own if not unit.kind.hq):
        raise IllegalOrder("22.24", f"{regiment} has a unit with its HQ, and needs no radio")
    hexes = {unit.at for unit in own}
    return [unit for unit in state.on_map(Side.PACT) if unit.at in hexes]


def targets(state: State) -> list[tuple[Hex | None, str | None]]:
    """Each hex and each regiment that could still be jammed in this segment."""
    units = state.on_map(state.active.side)
    regiments = sorted({unit.formation.id for unit in units if unit.formation.regiment})
    found: list[tuple[Hex | None, str | None]] = [(None, id_) for id_ in regiments]
    found += [(hex_, None) for hex_ in sorted({unit.at for unit in units})]
    tried = {(jam.hex, jam.regiment) for jam in state.tracks.jams or ()}
    return [each for each in found if each not in tried and allowed(affected, state, *each)]


def check_jamming(state: State, side: Side, jamming: Jamming) -> None:
    check_asset(state, side, jamming.hq)
    target = (jamming.hex, jamming.regiment)
    if state.mission is not None:
        if any(target):
            raise IllegalOrder("22.31", "Combat jamming has no target", "Write `jam with HQ`.")
        check_in_combat(state, state.units[jamming.hq])
        return
    affected(state, *target)
    if any((jam.hex, jam.regiment) == target for jam in state.tracks.jams or ()):
        raise IllegalOrder("22.25", f"{jamming.hex or jamming.regiment} can be tried only once")


def maneuver_segment(play: Play) -> Procedure[None]:
    """Run the Maneuver Jamming Segment. All attempts are declared before any roll (22.22)."""
    state, tracks = play.state, play.state.tracks
    side, declared = state.active.side.enemy, tracks.jams
    assert declared is not None
    if declared or (assets(state, side) and targets(state)):
        while jamming := (yield from ask_for(play, Decision(Topic.JAM, side), Jamming)):
            declared.append(jamming)
    tracks.jams = None
    for jamming in declared:
        _jam_maneuver(play, jamming)


def _jam_maneuver(play: Play, jamming: Jamming) -> None:
    """Roll one maneuver jamming attempt, and mark the units that it slows (22.26, 22.27)."""
    state, hq = play.state, play.state.units[jamming.hq]
    units = sorted(affected(state, jamming.hex, jamming.regiment), key=lambda unit: unit.id)
    modifiers = factors(state, hq, units, [unit.at for unit in units])
    roll, modified, lost = _attempt(play, hq, modifiers)
    thirds = thirds_lost(modified)
    for unit in units:
        if thirds and not unit.used:
            state.tracks.jammed.add(unit.id)
            unit.used = thirds == 3
            unit.mark(jammed=0 if unit.used else max(thirds, unit.marks.jammed))
    target = (jamming.hex, jamming.regiment)
    play.log(ManeuverJammed(hq.side, hq.id, *target, ids(units), roll, modifiers, thirds, lost))


def check_in_combat(state: State, hq: Unit) -> None:
    """Check that an HQ may jam the defenders in this attack (22.31, 22.33, 22.34)."""
    objective = state.current.objective
    group = [unit for unit in state.surviving(state.current.units) if unit.hex]
    if objective is None:
        raise IllegalOrder("22.31", "Combat jamming needs an objective hex")
    for other in hqs(state, hq.side.enemy):
        if other.hex and any(adjacent(other.hex, unit.at) for unit in group):
            raise IllegalOrder("22.33", f"An attacking unit is next to the enemy's {other.id}")
    if not any(
        adjacent(unit.at, objective) and superior(hq.counter, unit.formation)
        for unit in group
        if in_range(hq, unit.hex)
    ):
        reason = f"No attacker next to {objective} is under {hq.id} and within its range"
        raise IllegalOrder("22.34", reason)


def combat_assets(state: State) -> list[Unit]:
    return [hq for hq in assets(state, state.current.side) if allowed(check_in_combat, state, hq)]


def combat_step(play: Play) -> Procedure[None]:
    """Let the attacker try once to jam the objective hex (22.32, 22.35)."""
    state, mission = play.state, play.state.current
    if (objective := mission.objective) is None or not state.scenario.advanced:
        return
    if jamming := (yield from ask_for(play, Decision(Topic.JAM, mission.side, objective), Jamming)):
        hq = state.units[jamming.hq]
        modifiers = factors(state, hq, state.stack(objective, hq.side.enemy), [objective])
        roll, modified, lost = _attempt(play, hq, modifiers)
        mission.silence = silence(modified)
        play.log(CombatJammed(hq.side, hq.id, objective, roll, modifiers, mission.silence, lost))
