"""What a view and its events say about where things are happening."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine import events as ev
from engine.decisions import Activity, FireKind, Topic
from engine.events import Event, Fired
from engine.forces import Formation, Side
from engine.hexes import Hex, Hexside, within
from engine.public_state import Phase
from engine.scenario import Contingent, Stage, StageKind, Zone
from engine.view import SeenUnit, View

_OPENINGS = (
    ev.TurnBegan,
    ev.InitiativeWon,
    ev.Activated,
    ev.Passed,
    ev.AttackOpened,
    ev.StrikeOpened,
)


@dataclass(frozen=True)
class Fight:
    """One fire, with the number that its fight has in the text of the report."""

    number: int
    fired: Fired


def fights(events: Iterable[Event]) -> list[Fight]:
    """Number every fire. Those of one attack share a number, and each strike has its own."""
    found: list[Fight] = []
    number, last = 0, None
    for event in events:
        if isinstance(event, Fired):
            number += not (last and _answers(event, last))
            found.append(Fight(number, event))
            last = event
        elif begins_anew(event):
            last = None
    return found


def chief_fires(fought: Iterable[Fight]) -> list[Fight]:
    """One fire for each fight: that on the objective, or the first if it got no further."""
    chief: dict[int, Fight] = {}
    for fight in fought:
        if fight.number not in chief or fight.fired.fire is FireKind.OFFENSIVE:
            chief[fight.number] = fight
    return list(chief.values())


def begins_anew(event: Event) -> bool:
    """Whether any attack that came before this event is over."""
    if isinstance(event, ev.Moved | ev.Flew):
        return event.activity in (Activity.MARCH, Activity.RESERVE)
    return isinstance(event, _OPENINGS)


def _answers(fired: Fired, last: Fired) -> bool:
    if FireKind.STRIKE in (fired.fire, last.fire):
        return False
    return fired.fire is FireKind.RETREAT or last.fire not in (FireKind.OFFENSIVE, FireKind.RETREAT)


def struck(events: Iterable[Event]) -> tuple[Hex, ...]:
    """The targets of fire strikes, even of those that were beaten off before they fired."""
    hexes = []
    for event in events:
        match event:
            case ev.StrikeOpened() | Fired(fire=FireKind.STRIKE):
                hexes.append(event.hex)
    return tuple(dict.fromkeys(hexes))


def scene(event: Event) -> frozenset[Hex]:
    """Where something happened that is neither a fight nor a move; nowhere for other events."""
    match event:
        case ev.GasReleased():
            return within(event.hex, 1)
        case ev.Launched():
            return frozenset({event.sortie.hex})
        case ev.BridgeBuilt() | ev.BridgeAttacked(by="engineers"):
            return frozenset(event.bridge)
        case (
            ev.Placed(hex=hex_)
            | ev.StrikeOpened(hex=hex_)
            | ev.Interdicted(hex=hex_)
            | ev.MinesLaid(hex=hex_)
            | ev.MinesRemoved(hex=hex_)
            | ev.MineAttack(hex=hex_)
            | ev.ObstaclesChanged(hex=hex_)
            | ev.Decontaminated(hex=hex_)
            | ev.PositionChanged(hex=hex_, engineer=str())
            | ev.ManeuverJammed(hex=hex_)
            | ev.TurnedBack(hex=hex_)
        ) if hex_:
            return frozenset({hex_})
    return frozenset()


def held_by(view: View, side: Side) -> list[Hex]:
    return sorted({unit.hex for unit in view.units if unit.side is side and unit.hex is not None})


def objective(view: View) -> tuple[Hex, ...]:
    """The objective of the strike or mission in progress: a hex, or both ends of a bridge."""
    if view.tracks.strike:
        return (view.tracks.strike.hex,)
    mission = view.mission
    if mission is None:
        return ()
    return mission.bridge or (() if mission.objective is None else (mission.objective,))


def asked_about(view: View) -> tuple[Hex, ...]:
    """The hexes that the viewer's question names."""
    decision = view.decision
    if decision is None:
        return ()
    return decision.hexes if decision.hex is None else (decision.hex, *decision.hexes)


def concerned(view: View) -> list[Hex]:
    """Where the units are that the viewer's question is about."""
    return sorted({unit.hex for unit in view.units if unit.hex and _concerns(view, unit)})


def _concerns(view: View, unit: SeenUnit) -> bool:
    if view.decision is None:
        return False
    own, formation = unit.side is view.side, unit.counter.formation
    match view.decision.topic:
        case Topic.ENGINEER:
            return own and unit.counter.kind.engineer and not (unit.used or unit.marks.worked)
        case Topic.DECONTAMINATE:
            return own and unit.marks.contaminated
        case Topic.STRIKE:
            return not own
        case Topic.JAM if view.mission is None:
            active = {view.tracks.active, view.tracks.attached} - {None}
            return not active.isdisjoint((formation.id, formation.division))
    return unit.id in view.decision.units


def mine_zone(view: View) -> Zone | None:
    """Where the viewer may lay mines in this stage of the set-up."""
    stage = _own_stage(view, StageKind.LAY)
    return stage.zone if stage else None


def setup_zones(view: View) -> dict[Zone, list[Contingent]]:
    """Each zone in which the viewer is now deploying, with who may set up there."""
    zones: dict[Zone, list[Contingent]] = {}
    if _own_stage(view, StageKind.DEPLOY):
        for contingent in view.scenario.contingents:
            if contingent.stage == view.tracks.stage and not contingent.by_air:
                for zone in contingent.zones:
                    zones.setdefault(zone, []).append(contingent)
    return zones


def bridges_on_offer(view: View) -> list[Hexside]:
    """The bridges that the viewer may blow in this stage of the set-up."""
    stage = _own_stage(view, StageKind.BLOW)
    offered = stage.bridges if stage else ()
    return [bridge for bridge in offered if bridge not in view.markers.blown]


def sites_on_offer(view: View) -> list[Hexside]:
    """The hexsides that the viewer may bridge in this stage of the set-up."""
    stage, markers = _own_stage(view, StageKind.BUILD), view.markers
    standing = (view.scenario.board.bridges.keys() - markers.blown) | markers.built
    return [side for side in stage.bridges if side not in standing] if stage else []


def entry_hexes(view: View) -> list[Hex]:
    """Where the viewer's reinforcements that are due may enter (19.27, 19.28)."""
    due = {waiting.contingent for waiting in view.waiting}
    due.update(
        unit.contingent for unit in view.units if unit.hex is None and unit.contingent is not None
    )
    if view.tracks.phase is Phase.SETUP:
        due.update(each.id for each in view.scenario.contingents if each.turn == 1)
    arriving = [
        each
        for each in view.scenario.contingents
        if each.id in due and each.side is view.side and each.turn
    ]
    diverted = view.tracks.diverted
    chosen = {diverted[each.id] for each in arriving if each.id in diverted}
    return sorted({*chosen, *_entry_roads(view, arriving)})


def due_by_air(view: View) -> list[Formation]:
    """The viewer's formations of which steps are waiting to fly in (30.15)."""
    flying = {each.id for each in view.scenario.contingents if each.by_air}
    pools = [each.pool for each in view.waiting if each.contingent in flying and each.steps]
    pools += [
        each.counter.pool for each in view.units if not each.hex and each.contingent in flying
    ]
    return list(dict.fromkeys(view.scenario.forces.pools[pool].formation for pool in pools))


def enemy_approaches(view: View) -> list[Hex]:
    """Where the enemy is or, with none on the map, where the scenario first brings him on."""
    enemy = view.side.enemy
    theirs = [each for each in view.scenario.contingents if each.side is enemy and not each.by_air]
    first = [each for each in theirs if each.turn == min(other.turn for other in theirs)]
    return held_by(view, enemy) or _entry_roads(view, first)


def _entry_roads(view: View, contingents: Iterable[Contingent]) -> list[Hex]:
    hexes = {hex_ for each in contingents for zone in each.zones for hex_ in zone.hexes}
    return sorted(hexes & view.scenario.board.road_in.keys())


def _own_stage(view: View, kind: StageKind) -> Stage | None:
    stages = view.scenario.stages
    if view.tracks.phase is not Phase.SETUP or view.tracks.stage >= len(stages):
        return None
    stage = stages[view.tracks.stage]
    return stage if stage.side is view.side and stage.kind is kind else None
