"""A scenario's game turns: the time, the support and the fixed initiative."""

from collections.abc import Sequence
from dataclasses import replace

from engine.forces import Forces, Side
from engine.loading.files import Key
from engine.loading.force_lists import own_formations
from engine.loading.forces_file import TrackTurn
from engine.loading.scenario_file import InitiativeTable, ScenarioFile, StandardSupportTable
from engine.loading.support import helicopters, level, supplies
from engine.scenario import GameTurn, Surprise


def load_turns(
    data: ScenarioFile, track: Sequence[TrackTurn], forces: Forces, key: Key
) -> tuple[GameTurn, ...]:
    last = data.first_turn + data.turns - 1
    if last > len(track):
        raise (key / "turns").error(
            f"This would end on turn {last} of a track of {len(track)}. "
            "Play fewer turns, start earlier, or lengthen [track] in the forces file."
        )
    check_support(data.support, data, key / "support")
    surprises = _surprises(data, forces, key / "surprise")
    initiative = _initiative(data, key / "initiative")
    for turn in data.no_charges:
        check_turn(turn, data, key / "no_charges")
    turns = []
    for turn, time in enumerate(track[data.first_turn - 1 : last], start=1):
        fixed = initiative.get(turn)
        turns.append(
            GameTurn(
                day=time.day,
                time=time.time,
                night=time.night,
                off_map_points=level(data.support, "off_map_points", turn),
                initiative=fixed.side if fixed else None,
                reserve_initiative=fixed.side if fixed and fixed.rolls == "all" else None,
                free_positions=level(data.support, "positions", turn),
                charges=turn not in data.no_charges,
            )
        )
    if not data.advanced:
        return tuple(turns)
    return tuple(
        replace(
            each,
            intelligence=level(data.support, "intelligence", turn),
            sam=level(data.support, "sam", turn),
            transport=level(data.support, "transport", turn),
            supplies=supplies(data.support, turn, forces, key / "support"),
            helicopters=helicopters(data.support, turn),
            surprise=surprises.get(turn),
        )
        for turn, each in enumerate(turns, start=1)
    )


def check_turn(turn: int, data: ScenarioFile, key: Key) -> None:
    if turn > data.turns:
        raise key.error(
            f"The game is over before turn {turn}. Count from the scenario's first turn, "
            f"1 to {data.turns}."
        )


def check_support(tables: Sequence[StandardSupportTable], data: ScenarioFile, key: Key) -> None:
    changes: set[tuple[Side, int]] = set()
    for index, table in enumerate(tables):
        check_turn(table.turn, data, key / index / "turn")
        if (table.side, table.turn) in changes:
            raise (key / index).error(
                f"Side {table.side} already has support for turn {table.turn}. Keep one table."
            )
        changes.add((table.side, table.turn))


def _surprises(data: ScenarioFile, forces: Forces, key: Key) -> dict[int, Surprise]:
    table = data.surprise
    if table is None:
        return {}
    for turn in table.turns:
        check_turn(turn, data, key / "turns")
    alert = own_formations(table.alert, table.side, forces, key / "alert")
    return dict.fromkeys(table.turns, Surprise(table.side, alert))


def _initiative(data: ScenarioFile, key: Key) -> dict[int, InitiativeTable]:
    fixed: dict[int, InitiativeTable] = {}
    for index, table in enumerate(data.initiative):
        here = key / index / "turns"
        for turn in table.turns:
            check_turn(turn, data, here)
            if turn in fixed:
                raise here.error(f"The initiative of turn {turn} is already fixed. List it once.")
            fixed[turn] = table
    return fixed
