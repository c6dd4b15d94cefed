"""Filters the true state and its events for one side. Nothing else may show them to a player."""

from dataclasses import replace

from engine import events as ev
from engine.decisions import Decision
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.markers import Marks, Sortie
from engine.public_state import Markers, Mission
from engine.rules import stacking
from engine.rules.zones import hexes_beside
from engine.state import State, Unit, duplicate
from engine.view import SeenUnit, Sighting, View


def view(state: State, side: Side, pending: Decision | None) -> View:
    """What one side may know, with the game waiting on `pending`."""
    contingents = state.scenario.contingents
    return View(
        scenario=state.scenario,
        side=side,
        tracks=duplicate(state.tracks),
        markers=_markers_as_seen(state, side),
        mission=state.mission and _mission_as_seen(state, state.mission, side),
        units=_units_as_seen(state, side),
        waiting=tuple(w for w in state.waiting if contingents[w.contingent].side is side),
        plan=dict(state.plan) if side is Side.PACT else {},
        real_crossings=tuple(sorted(hexside for by, hexside in state.real_crossings if by is side)),
        awaited=pending.side if pending else None,
        decision=pending if pending and pending.side is side else None,
        earmarks=state.earmarks.get(side),
        flights=tuple(
            flight if flight.side is side else replace(flight, steps=None)
            for _, flight in sorted(state.flights.items())
        ),
        lifted=state.lifted.get(side, 0),
    )


def unveiled(state: State, seen: View) -> View:
    """A view of a finished game, with the true steps of every counter and the true markers."""
    return replace(
        seen,
        markers=duplicate(state.markers),
        units=tuple(replace(u, steps=state.units[u.id].steps, last_seen=None) for u in seen.units),
        flights=tuple(state.flights[flight.unit] for flight in seen.flights),
    )


def _out_of_sight(state: State, unit: str, hex_: Hex, side: Side) -> bool:
    """Whether a unit is an enemy helicopter too far from the side's own for it to see (6.32)."""
    type_ = state.scenario.forces.helicopter_counters.get(unit)
    if type_ is None or type_.side is side or state.rules_before(3):
        return False
    return all(distance(hex_, held) > 1 for held in state.hexes_held(side))


def _sortie_as_seen(state: State, sortie: Sortie, side: Side) -> Sortie:
    hidden = _out_of_sight(state, sortie.unit, sortie.hex, side)
    return replace(sortie, steps=None) if hidden else sortie


def _markers_as_seen(state: State, side: Side) -> Markers:
    """The markers, less the secrets of mines (29.13) and interdiction (26.2) not yet met."""
    seen = duplicate(state.markers)
    seen.mines = {
        hex_: field if field.shown or field.side is side else replace(field, dummy=None)
        for hex_, field in sorted(seen.mines.items())
    }
    seen.interdictions = [
        each if each.shown or each.side is side else replace(each, value=None)
        for each in seen.interdictions
    ]
    seen.sorties = [_sortie_as_seen(state, sortie, side) for sortie in seen.sorties]
    return seen


def _marks(unit: Unit) -> Marks:
    """The markers on a unit. A jamming marker goes when the unit is used (22.29)."""
    return replace(unit.marks, jammed=0) if unit.used and unit.marks.jammed else unit.marks


def _units_as_seen(state: State, side: Side) -> tuple[SeenUnit, ...]:
    stacks: dict[int, list[Unit]] = {}
    for unit in state.units.values():
        if unit.side is side or (unit.hex and not _provisional(state, unit)):
            stacks.setdefault(unit.hex or 0, []).append(unit)
    watched = hexes_beside(state, side)
    seen: list[SeenUnit] = []
    for hex_, stack in sorted(stacks.items()):
        if stack[0].side is side:
            unmasked = stacking.unmasked_in(stack)
            seen += [_own(unit, masked=bool(hex_) and unit.id not in unmasked) for unit in stack]
        else:
            masked = stacking.masked_by_designation(stack)
            seen += [
                _enemy(
                    unit, state.seen.get(unit.id), adjacent=hex_ in watched, masked=unit in masked
                )
                for unit in stack
            ]
    return tuple(seen)


def _provisional(state: State, unit: Unit) -> bool:
    """Whether a unit was placed in a deployment that its owner has yet to `end`."""
    return unit.contingent is not None and not state.scenario.contingents[unit.contingent].turn


def _own(unit: Unit, *, masked: bool) -> SeenUnit:
    return SeenUnit(
        unit.counter,
        unit.hex,
        unit.steps,
        used=unit.used,
        fired=unit.fired,
        masked=masked,
        fired_from=unit.fired_from,
        contingent=unit.contingent,
        marks=_marks(unit),
    )


def _enemy(unit: Unit, sighting: Sighting | None, *, adjacent: bool, masked: bool) -> SeenUnit:
    """An enemy unit as seen. Its steps come from sightings, never from its counter (6.32)."""
    return SeenUnit(
        unit.counter,
        unit.hex,
        sighting.steps if sighting and adjacent else None,
        last_seen=None if adjacent else sighting,
        used=unit.used,
        fired=unit.fired,
        masked=masked,
        fired_from=unit.fired_from,
        marks=_marks(unit),
    )


def _mission_as_seen(state: State, mission: Mission, side: Side) -> Mission:
    seen = duplicate(mission)
    if mission.side is not side:
        seen.units = sorted(unit.id for unit in state.surviving(mission.units) if unit.hex)
        seen.moved = [unit.id for unit in state.surviving(mission.moved) if unit.hex]
    else:  # how the defender's guns share out their steps is his secret
        seen.guns = list(dict.fromkeys(replace(aim, steps=None) for aim in mission.guns))
        far = {s.unit for s in state.markers.sorties if _out_of_sight(state, s.unit, s.hex, side)}
        seen.defence = [replace(a, steps=None) if a.unit in far else a for a in mission.defence]
    if mission.travel and not any(u.side is side for u in state.surviving(mission.travel.units)):
        seen.travel = None
    return seen


def witness(state: State, event: ev.Event, side: Side) -> ev.Event | None:
    """An event, as it happens, as one side sees it; None if it sees nothing."""
    match event:
        case (
            ev.Sighted()
            | ev.Regrouped()
            | ev.AnsweredFor()
            | ev.Lapsed()
            | ev.Stopped()
            | ev.LastingHalted()
            | ev.Unsealed()
        ):
            return event if event.side is side else None
        case ev.Planned():
            return event if event.shown == (side is Side.NATO) else None
        case ev.Placed() if event.side is not side:
            return replace(event, steps=None)
        case ev.Reorganised() if event.side is not side and event.hex not in hexes_beside(
            state, side
        ):
            return replace(event, steps=None)
        case ev.AttackOpened() if event.side is not side:
            shown = sorted(unit.id for unit in state.surviving(event.units) if unit.hex)
            return replace(event, units=tuple(shown))
        case ev.Launched():
            return replace(event, sortie=_sortie_as_seen(state, event.sortie, side))
        case ev.Fired() if event.side is not side:
            return replace(event, shots=_shots_as_seen(state, event.shots, side))
        case ev.Fired(acquired=False):
            return replace(event, targets=())
        case ev.LossesTaken(acquired=False) if event.side is not side:
            return replace(event, losses=_unseen(event.losses), absorbed=None)
        case ev.MineAttack() if event.side is not side:
            return replace(event, fatal=None, rolls=None, losses=_unseen(event.losses))
        case ev.Gassed() if event.side is not side:
            return replace(event, step_rolls=None)
        case ev.MinesLaid() if event.side is not side:
            return replace(event, dummy=None)
        case ev.Interdicted() if event.side is not side:
            return replace(event, value=None)
    return event


def _shots_as_seen(state: State, shots: tuple[ev.Shot, ...], side: Side) -> tuple[ev.Shot, ...]:
    """The enemy's shots, without the steps and strength of guns and of units out of sight."""
    watched = hexes_beside(state, side)
    seen = (
        replace(shot, steps=None, strength=None)
        if shot.indirect
        or not (shot.airframe or shot.hex in watched)
        or _out_of_sight(state, shot.unit, shot.hex, side)
        else shot
        for shot in shots
    )
    return tuple(dict.fromkeys(seen))


def _unseen(losses: tuple[ev.Loss, ...]) -> tuple[ev.Loss, ...]:
    """Losses without the steps that are left, unless the counter has gone."""
    return tuple(replace(loss, left=None) if loss.left else loss for loss in losses)
