"""Builds a scenario from its three files."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from engine.board import Board
from engine.forces import Forces, Side
from engine.hexes import Hexside
from engine.loading import geography
from engine.loading.board import load_board
from engine.loading.contingents import load_contingents
from engine.loading.files import Key, ScenarioFiles
from engine.loading.forces import load_counter_mix
from engine.loading.muster import Muster, own_formations
from engine.loading.scenario_file import LiaisonTable, ScenarioFile, StageTable, StretchTable
from engine.loading.tables import read
from engine.loading.turns import load_turns
from engine.loading.victory import Setting, load_victory
from engine.loading.zones import Zones
from engine.scenario import Exit, Scenario, Stage, StageKind


@lru_cache(maxsize=32)
def load_scenario(files: ScenarioFiles) -> Scenario:
    """The same Scenario for the same files. Raises DataError for the first fault found."""
    board = load_board(files.map)
    mix = load_counter_mix(files.forces)
    data = read(files.scenario, ScenarioFile)
    key = Key(files.scenario.name)
    zones = _zones(data, board, key)
    blown = frozenset(zones.bridges(data.blown, key / "blown") if data.blown else ())
    exits = tuple(
        Exit(table.side, zones.edge_zone(table.zone, key / "exit" / index / "zone"))
        for index, table in enumerate(data.exit)
    )
    muster = Muster(mix)
    contingents = load_contingents(data, muster, zones, exits, key)
    forces = muster.forces()
    stages = _stages(data.setup, zones, forces, blown, key / "setup")
    notes = data.notes
    return Scenario(
        id=data.id,
        title=data.title,
        summary=data.summary,
        notes={Side.NATO: notes.both + notes.nato, Side.PACT: notes.both + notes.pact},
        board=board,
        forces=forces,
        area=zones.area,
        turns=load_turns(data, mix.track, key),
        blown=blown,
        stages=stages,
        contingents=contingents,
        exits=exits,
        victory=load_victory(data.victory, Setting(zones, exits, forces), key / "victory"),
        liaisons=frozenset(
            _liaison(table, forces, key / "liaison" / index)
            for index, table in enumerate(data.liaison)
        ),
    )


def _zones(data: ScenarioFile, board: Board, key: Key) -> Zones:
    return Zones(
        board, geography.in_rows(board, data.rows, key / "rows"), data.zones, key / "zones"
    )


def _liaison(table: LiaisonTable, forces: Forces, key: Key) -> tuple[str, str]:
    nato = [counter for counter in forces.counters.values() if counter.side is Side.NATO]
    (key / "hq").look_up(table.hq, {c.id: c for c in nato if c.kind.hq}, "NATO HQ in play")
    nations = {c.formation.nation: c for c in nato if c.kind.artillery}
    (key / "nation").look_up(table.nation, nations, "NATO nation with guns in play")
    return table.hq, table.nation


def _stages(
    tables: Sequence[StageTable], zones: Zones, forces: Forces, blown: Collection[Hexside], key: Key
) -> tuple[Stage, ...]:
    stages = []
    for index, table in enumerate(tables):
        _check_order(table, tables[:index], key / index)
        bridges = _hexsides(table, zones, blown, key / index / "bridges")
        diggers = own_formations(table.formations, table.side, forces, key / index / "formations")
        stages.append(
            Stage(table.side, table.stage, bridges, table.positions, diggers, table.count)
        )
    return tuple(stages)


def _check_order(table: StageTable, earlier: Sequence[StageTable], key: Key) -> None:
    done = {each.stage for each in earlier if each.side is table.side}
    if StageKind.PLAN in done:
        raise key.error("The Pact has already planned turn 1. Make `plan` its last stage.")
    if table.stage is StageKind.DIG and done.isdisjoint((StageKind.DEPLOY, StageKind.MARCH)):
        raise key.error("Positions are dug where units stand. Put this after the side deploys.")


def _hexsides(
    table: StageTable, zones: Zones, blown: Collection[Hexside], key: Key
) -> tuple[Hexside, ...]:
    if table.stage is StageKind.BUILD:
        found = zones.hexsides(table.bridges or [StretchTable()], key)
        return tuple(side for side in zones.board.river_at if side in found)
    return _standing(table, zones, blown, key) if table.stage is StageKind.BLOW else ()


def _standing(
    table: StageTable, zones: Zones, blown: Collection[Hexside], key: Key
) -> tuple[Hexside, ...]:
    bridges = zones.bridges(table.bridges or [StretchTable()], key)
    standing = tuple(bridge for bridge in bridges if bridge not in blown)
    if not standing:
        raise key.error("All of these are in `blown` already. Name others, or remove the stage.")
    return standing
