"""Builds a scenario's game turns: their time, their support and any fixed initiative."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.forces import MAX_STEPS, Forces, Side
from engine.loading.counter_mix import CounterMix
from engine.loading.files import Key
from engine.loading.force_lists import own_formations
from engine.loading.forces_file import TrackTurn
from engine.loading.scenario_file import (
    InitiativeTable,
    ScenarioFile,
    StandardSupportTable,
    SupportTable,
)
from engine.scenario import GameTurn, Stock, Supply, Surprise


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
        game_turn = GameTurn(
            day=time.day,
            time=time.time,
            night=time.night,
            off_map_points=level(data.support, "off_map_points", turn),
            initiative=fixed.side if fixed else None,
            reserve_initiative=fixed.side if fixed and fixed.rolls == "all" else None,
            free_positions=level(data.support, "positions", turn),
            charges=turn not in data.no_charges,
        )
        if data.advanced:
            game_turn = replace(
                game_turn,
                intelligence=level(data.support, "intelligence", turn),
                sam=level(data.support, "sam", turn),
                transport=level(data.support, "transport", turn),
                supplies=supplies(data.support, turn, forces, key / "support"),
                helicopters=helicopters(data.support, turn),
                surprise=surprises.get(turn),
            )
        turns.append(game_turn)
    return tuple(turns)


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


def level(tables: Sequence[StandardSupportTable], name: str, turn: int) -> dict[Side, int]:
    """Each side's latest figure under this key, or 0. Within a turn the later table counts."""
    levels = dict.fromkeys(Side, 0)
    for table in sorted(tables, key=lambda table: table.turn):
        if table.turn <= turn and getattr(table, name) is not None:
            levels[table.side] = getattr(table, name)
    return levels


def supplies(
    tables: Sequence[SupportTable], turn: int, forces: Forces, key: Key
) -> tuple[Supply, ...]:
    found = []
    for index, table in enumerate(tables):
        own = {nation: side for nation, side in forces.nations.items() if side is table.side}
        for stock in Stock if table.turn == turn else ():
            for nation, points in getattr(table, stock).items():
                here = key / index / stock / nation
                here.look_up(nation, own, f"{table.side} nation in play")
                if stock is Stock.AIR and nation not in forces.air_calls:
                    raise here.error("It has no aircraft. Add its [air_call] to the forces file.")
                found.append(Supply(stock, nation, points))
    return tuple(found)


def helicopters(tables: Sequence[SupportTable], turn: int) -> dict[str, int]:
    return {
        id_: n for table in tables if table.turn == turn for id_, n in table.helicopters.items()
    }


def with_aircraft(
    forces: Forces, mix: CounterMix, tables: Sequence[SupportTable], key: Key
) -> Forces:
    """The forces with the helicopters that are given steps, and their nations' aircraft."""
    steps: Counter[str] = Counter()
    for index, table in enumerate(tables):
        own = {
            id_: type_
            for id_, type_ in mix.helicopters.items()
            if forces.nations.get(type_.nation) is table.side
        }
        steps.update(table.helicopters)
        for id_ in table.helicopters:
            here = key / index / "helicopters" / id_
            if id_ in mix.helicopters and id_ not in own:
                raise here.error(
                    f"Its nation, {mix.helicopters[id_].nation}, has no formation in play on "
                    f"side {table.side}. Choose another type, or check `side` and the forces."
                )
            type_ = here.look_up(id_, own, f"{table.side} helicopter in play")
            if steps[id_] > (room := MAX_STEPS * len(type_.counters)):
                raise here.error(
                    f"That makes {steps[id_]} steps, and its counters carry {room}. Give fewer."
                )
    return replace(
        forces,
        helicopters={id_: type_ for id_, type_ in mix.helicopters.items() if id_ in steps},
        aircraft={id_: each for id_, each in mix.aircraft.items() if each.nation in forces.nations},
        air_calls={
            nation: call for nation, call in mix.air_calls.items() if nation in forces.nations
        },
        steps_per_flak_point=mix.steps_per_flak_point,
    )
