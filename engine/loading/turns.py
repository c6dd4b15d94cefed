"""A scenario's game turns: the time, the off-map command points and the fixed initiative."""

from collections.abc import Sequence

from engine.forces import Side
from engine.loading.files import Key
from engine.loading.forces_file import TrackTurn
from engine.loading.scenario_file import InitiativeTable, ScenarioFile, SupportTable
from engine.scenario import GameTurn


def load_turns(data: ScenarioFile, track: Sequence[TrackTurn], key: Key) -> tuple[GameTurn, ...]:
    last = data.first_turn + data.turns - 1
    if last > len(track):
        raise (key / "turns").error(
            f"This would end on turn {last} of a track of {len(track)}. "
            "Play fewer turns, start earlier, or lengthen [track] in the forces file."
        )
    changes = _support(data, key / "support")
    initiative = _initiative(data, key / "initiative")
    for turn in data.no_charges:
        check_turn(turn, data, key / "no_charges")
    points, positions = dict.fromkeys(Side, 0), dict.fromkeys(Side, 0)
    turns = []
    for turn, time in enumerate(track[data.first_turn - 1 : last], start=1):
        now = [table for table in changes if table.turn == turn]
        points = points | {t.side: t.off_map_points for t in now if t.off_map_points is not None}
        positions = positions | {t.side: t.positions for t in now if t.positions is not None}
        fixed = initiative.get(turn)
        turns.append(
            GameTurn(
                day=time.day,
                time=time.time,
                night=time.night,
                off_map_points=points,
                initiative=fixed.side if fixed else None,
                reserve_initiative=fixed.side if fixed and fixed.rolls == "all" else None,
                free_positions=positions,
                charges=turn not in data.no_charges,
            )
        )
    return tuple(turns)


def check_turn(turn: int, data: ScenarioFile, key: Key) -> None:
    if turn > data.turns:
        raise key.error(
            f"The game is over before turn {turn}. Count from the scenario's first turn, "
            f"1 to {data.turns}."
        )


def _support(data: ScenarioFile, key: Key) -> list[SupportTable]:
    changes: dict[tuple[Side, int], SupportTable] = {}
    for index, table in enumerate(data.support):
        check_turn(table.turn, data, key / index / "turn")
        if (table.side, table.turn) in changes:
            raise (key / index).error(
                f"Side {table.side} already has support for turn {table.turn}. Keep one table."
            )
        changes[table.side, table.turn] = table
    return list(changes.values())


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
