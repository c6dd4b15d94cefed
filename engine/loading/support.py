"""What a scenario's [[support]] tables give: levels that are set, points and steps that add."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.forces import MAX_STEPS, Forces, Side
from engine.loading.files import Key
from engine.loading.forces import CounterMix
from engine.loading.scenario_file import StandardSupportTable, SupportTable
from engine.scenario import Stock, Supply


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


def with_air_arms(
    forces: Forces, mix: CounterMix, tables: Sequence[SupportTable], key: Key
) -> Forces:
    """Adds the helicopters that are given steps, and the aircraft of the nations in play."""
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
