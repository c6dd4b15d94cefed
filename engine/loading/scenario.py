"""Builds a scenario from its three files."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from engine.board import Board
from engine.forces import Forces, Role, Side
from engine.hexes import Hexside
from engine.loading import geography
from engine.loading.board import load_board
from engine.loading.contingents import load_contingents
from engine.loading.files import DataError, DataFile, Key, ScenarioFiles
from engine.loading.force_lists import Muster, own_formations
from engine.loading.forces import CounterMix, load_counter_mix
from engine.loading.lessons import load_lessons
from engine.loading.scenario_file import LiaisonTable, ScenarioFile, StageTable, StretchTable
from engine.loading.standard import VARIANT_SUFFIX, refuse_advanced_keys, standard_variant
from engine.loading.support import with_air_arms
from engine.loading.tables import parse, read
from engine.loading.turns import load_turns
from engine.loading.victory import Setting, load_victory
from engine.loading.zones import Zones
from engine.scenario import Exit, Scenario, Stage, StageKind


@lru_cache(maxsize=32)
def load_scenario(files: ScenarioFiles) -> Scenario:
    """The same Scenario for the same files. Raises DataError for the first fault found.

    A file that has a Standard variant gives that, if it goes by the variant's name.
    """
    board = load_board(files.map)
    mix = load_counter_mix(files.forces)
    data = read(files.scenario, ScenarioFile)
    key = Key(files.scenario.name)
    if not data.advanced:
        refuse_advanced_keys(data, key)
    zones = _zones(data, board, key)
    blown = frozenset(zones.bridges(data.blown, key / "blown") if data.blown else ())
    exits = tuple(
        Exit(table.side, zones.edge_zone(table.zone, key / "exit" / index / "zone"))
        for index, table in enumerate(data.exit)
    )
    muster = Muster(mix, advanced=data.advanced)
    contingents = load_contingents(data, muster, zones, exits, key)
    forces = muster.forces()
    if data.advanced:
        forces = with_air_arms(forces, mix, data.support, key / "support")
    setting = Setting(zones, exits, forces)
    stages = _stages(data.setup, zones, forces, blown, key / "setup")
    scenario = Scenario(
        id=data.id,
        title=data.title,
        summary=data.summary,
        notes={side: data.notes.told(side, data.notes.advanced) for side in Side},
        board=board,
        forces=forces,
        area=zones.area,
        turns=load_turns(data, mix.track, forces, key),
        blown=blown,
        stages=stages,
        contingents=contingents,
        exits=exits,
        victory=load_victory(data.victory, setting, key / "victory", advanced=data.advanced),
        liaisons=frozenset(
            _liaison(table, forces, key / "liaison" / index)
            for index, table in enumerate(data.liaison)
        ),
        advanced=data.advanced,
        jammers=_jammers(data.ew, forces, mix, key / "ew"),
        shared_guns=frozenset(
            _divisions(ids, forces, key / "shared_guns" / index)
            for index, ids in enumerate(data.shared_guns)
        ),
        lessons=load_lessons(data.lesson, data.turns, key / "lesson"),
    )
    if data.standard is None:
        return scenario
    variant = standard_variant(scenario, data, data.standard, key / "standard")
    return variant if files.scenario.name == variant_name(data.id) else scenario


def variant_name(id_: str) -> str:
    """What a scenario's file is called when it stands for the Standard variant."""
    return f"{id_}{VARIANT_SUFFIX}.toml"


@lru_cache(maxsize=64)
def has_variant(file: DataFile) -> bool:
    """Whether a scenario file offers a Standard variant. One that is not TOML does not."""
    try:
        return "standard" in parse(file)
    except DataError:
        return False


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


def _jammers(ids: Sequence[str], forces: Forces, mix: CounterMix, key: Key) -> frozenset[str]:
    for formation, pools in mix.pools.items():
        for kind, pool in pools.items():
            if pool.kind.hq and pool.counters[0] in ids and pool.id not in forces.pools:
                raise key.error(
                    f"{pool.counters[0]} is in no force list. "
                    f"Bring in the {kind} of {formation}, or name another HQ."
                )
    hqs = {id_: counter for id_, counter in forces.counters.items() if counter.kind.hq}
    return frozenset(key.look_up(id_, hqs, "HQ in play").id for id_ in ids)


def _divisions(ids: Sequence[str], forces: Forces, key: Key) -> frozenset[str]:
    divisions = {id_: each for id_, each in forces.formations.items() if each.role is Role.DIVISION}
    return frozenset(key.look_up(id_, divisions, "Pact division in play").id for id_ in ids)


def _stages(
    tables: Sequence[StageTable], zones: Zones, forces: Forces, blown: Collection[Hexside], key: Key
) -> tuple[Stage, ...]:
    stages = []
    for index, table in enumerate(tables):
        _check_order(table, tables[:index], key / index)
        bridges = _hexsides(table, zones, blown, key / index / "bridges")
        whose = table.side.enemy if table.stage is StageKind.STRIKE else table.side
        stages.append(
            Stage(
                side=table.side,
                kind=table.stage,
                bridges=bridges,
                positions=table.positions,
                formations=own_formations(
                    table.formations, whose, forces, key / index / "formations"
                ),
                count=table.count,
                dummies=table.dummies,
                zone=None if table.zone is None else zones.zone(table.zone, key / index / "zone"),
            )
        )
    return tuple(stages)


def _check_order(table: StageTable, earlier: Sequence[StageTable], key: Key) -> None:
    done = {each.stage for each in earlier if each.side is table.side}
    if StageKind.PLAN in done and table.stage is not StageKind.STRIKE:
        raise key.error(
            "The Pact has already planned turn 1. Make `plan` its last stage, but for a `strike`."
        )
    targets = any(each.group for each in earlier if each.side is not table.side)
    if table.stage is StageKind.STRIKE and not targets:
        raise key.error("There is nothing to strike yet. Put this after the enemy deploys.")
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
