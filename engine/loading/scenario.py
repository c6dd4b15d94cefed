"""Builds a scenario from its three files."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from engine.forces import Forces, Role, Side
from engine.hexes import Hexside
from engine.loading import geography
from engine.loading.board import load_board
from engine.loading.counter_mix import CounterMix, load_counter_mix
from engine.loading.files import DataError, DataFile, Key, ScenarioFiles
from engine.loading.force_lists import ForceLists, own_formations
from engine.loading.scenario_file import (
    LessonTable,
    LiaisonTable,
    ScenarioFile,
    StageTable,
    StretchTable,
)
from engine.loading.setup_and_arrivals import load_contingents
from engine.loading.toml_tables import parse, read
from engine.loading.turns import load_turns, with_aircraft
from engine.loading.victory import VictoryContext, load_victory
from engine.loading.without_advanced_rules import (
    VARIANT_SUFFIX,
    refuse_advanced_keys,
    standard_variant,
)
from engine.loading.zones import Zones
from engine.scenario import Blank, Exit, Lesson, Scenario, Stage, StageKind


@lru_cache(maxsize=32)
def load_scenario(files: ScenarioFiles) -> Scenario:
    """The scenario that three files describe, cached. Raises DataError for the first fault.

    A file that has a Standard variant gives that, if it goes by the variant's name.
    """
    board = load_board(files.map)
    mix = load_counter_mix(files.forces)
    data = read(files.scenario, ScenarioFile)
    key = Key(files.scenario.name)
    if not data.advanced:
        refuse_advanced_keys(data, key)
    area = geography.in_rows(board, data.rows, key / "rows")
    zones = Zones(board, area, data.zones, key / "zones")
    blown = frozenset(zones.bridges(data.blown, key / "blown") if data.blown else ())
    exits = tuple(
        Exit(table.side, zones.edge_zone(table.zone, key / "exit" / index / "zone"))
        for index, table in enumerate(data.exit)
    )
    lists = ForceLists(mix, advanced=data.advanced)
    contingents = load_contingents(data, lists, zones, exits, key)
    forces = lists.forces()
    if data.advanced:
        forces = with_aircraft(forces, mix, data.support, key / "support")
    context = VictoryContext(zones, exits, forces)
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
        victory=load_victory(data.victory, context, key / "victory", advanced=data.advanced),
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
        lessons=tuple(
            _lesson(t, data.turns, key / "lesson" / i) for i, t in enumerate(data.lesson)
        ),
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
    if table.stage is not StageKind.BLOW:
        return ()
    bridges = zones.bridges(table.bridges or [StretchTable()], key)
    standing = tuple(bridge for bridge in bridges if bridge not in blown)
    if not standing:
        raise key.error("All of these are in `blown` already. Name others, or remove the stage.")
    return standing


def _lesson(table: LessonTable, turns: int, key: Key) -> Lesson:
    if table.from_turn > turns:
        raise (key / "from_turn").error(f"The last turn is {turns}. Name that or an earlier one.")
    answers = {str(topic): tuple(map(_tidy, mails)) for topic, mails in table.send.items()}
    mails = [mail for each in answers.values() for mail in each]
    if not all(mails):
        raise (key / "send").error("One of these is blank. Write an order in it.")
    for part, texts in (("text", table.text), ("try", table.try_), ("send", mails)):
        for blank in re.findall(r"\{[^{}]*\}", " ".join(texts)):
            (key / part).look_up(blank, {each.value: each for each in Blank}, "blank")
    return Lesson(
        title=table.title,
        side=table.side,
        text=tuple(table.text),
        requests=tuple(table.try_),
        answers=answers,
        from_turn=table.from_turn,
        cue=table.when,
        repeats=table.repeat,
    )


def _tidy(mail: str) -> str:
    """A mail without the indentation that it has in the file."""
    return "\n".join(line.strip() for line in mail.strip().splitlines())
