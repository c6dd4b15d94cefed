"""What a view and its events say about where things are happening."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.events import Event, Fired
from engine.forces import Side
from engine.hexes import Hex, Hexside
from engine.scenario import Contingent, Stage, StageKind, Zone
from engine.view import Phase, View


@dataclass(frozen=True)
class Fight:
    number: int
    """As in the text of the report."""
    fired: Fired


def fights(events: Iterable[Event]) -> list[Fight]:
    fires = (event for event in events if isinstance(event, Fired))
    return [Fight(number, fired) for number, fired in enumerate(fires, 1)]


def held_by(view: View, side: Side) -> list[Hex]:
    return sorted({unit.hex for unit in view.units if unit.side is side and unit.hex is not None})


def objective(view: View) -> tuple[Hex, ...]:
    """Of the mission in progress: a hex, or both ends of a bridge."""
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


def setup_zones(view: View) -> dict[Zone, list[Contingent]]:
    """While the viewer is deploying: each zone, with who may set up there."""
    zones: dict[Zone, list[Contingent]] = {}
    if _own_stage(view, StageKind.DEPLOY):
        for contingent in view.scenario.contingents:
            if contingent.stage == view.tracks.stage:
                for zone in contingent.zones:
                    zones.setdefault(zone, []).append(contingent)
    return zones


def bridges_on_offer(view: View) -> list[Hexside]:
    """Those that the viewer may blow in this stage of the set-up."""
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


def enemy_approaches(view: View) -> list[Hex]:
    """Where the enemy is or, with none on the map, where the scenario first brings him on."""
    enemy = view.side.enemy
    theirs = [each for each in view.scenario.contingents if each.side is enemy]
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
