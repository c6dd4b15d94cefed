"""Builds a scenario's victory conditions (19.3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.forces import Forces, Side
from engine.loading import scenario_file
from engine.loading.files import Key
from engine.loading.force_lists import own_formations
from engine.loading.geography import Hexes
from engine.loading.zones import Zones
from engine.scenario import Award, Counted, DecisiveWin, Exit, Tally, Test, Trigger, Victory


@dataclass(frozen=True)
class VictoryContext:
    """The zones, exits and forces that victory conditions may refer to."""

    zones: Zones
    exits: Sequence[Exit]
    forces: Forces


_OVERDRAFTS = tuple(
    Award(side, "each air point overdrawn", -1, Test.EACH, Tally(Counted.OVERDRAWN, side))
    for side in Side
)
"""The penalty for overdrawn air points, which every Advanced scenario has (25.31)."""


def load_victory(
    table: scenario_file.VictoryTable, context: VictoryContext, key: Key, *, advanced: bool
) -> Victory:
    awards = tuple(
        _award(each, context, key / "award" / index) for index, each in enumerate(table.award)
    )
    decisive = tuple(
        DecisiveWin(
            each.side, each.text, *_test(each, context, key / "decisive" / index), each.at_once
        )
        for index, each in enumerate(table.decisive)
    )
    scale = load_scale(table.scale, key / "scale")
    return Victory(awards + _OVERDRAFTS if advanced else awards, decisive, scale)


def load_trigger(table: scenario_file.TriggerTable, context: VictoryContext, key: Key) -> Trigger:
    test, tally = _test(table, context, key)
    if tally.secret or tally.what is Counted.CROSSINGS:
        raise key.error("Only one side can know this count. Use one that both can see.")
    return Trigger(table.text, table.turns, test, tally)


def _award(table: scenario_file.AwardTable, context: VictoryContext, key: Key) -> Award:
    test, tally = (Test.ANY, None) if table.always else _test(table, context, key)
    return Award(table.side, table.text, table.points, test, tally, table.best_of)


def load_scale(margins: Mapping[str, int], key: Key) -> tuple[tuple[int, str], ...]:
    if not margins or len(set(margins.values())) < len(margins):
        raise key.error("Give each level of victory its own least margin: { marginal = 6, ... }.")
    return tuple(sorted((margin, name) for name, margin in margins.items()))


def _test(table: scenario_file.TestTable, context: VictoryContext, key: Key) -> tuple[Test, Tally]:
    tests = (
        (Test.EACH, "each", table.each if isinstance(table, scenario_file.AwardTable) else None),
        (Test.ANY, "if_any", table.if_any),
        (Test.NONE, "if_none", table.if_none),
    )
    return next((test, _tally(tally, context, key / name)) for test, name, tally in tests if tally)


def _tally(table: scenario_file.TallyTable, context: VictoryContext, key: Key) -> Tally:
    zones = context.zones
    leaves = table.count is Counted.EXITED or table.exited
    if leaves and not any(exit_.side is table.of for exit_ in context.exits):
        raise key.error(f"Side {table.of} has nowhere to leave the map. Add an [[exit]] for it.")
    return Tally(
        what=table.count,
        of=table.of,
        hexes=_where(table, zones, key / "in"),
        line_to=_ends(table.line_to, zones, key / "line_to"),
        hexsides=zones.hexsides(table.over, key / "over") if table.over else frozenset(),
        no_line_to=_ends(table.no_line_to, zones, key / "no_line_to"),
        exited=table.exited,
        formations=own_formations(table.formations, table.of, context.forces, key / "formations"),
        airmobile=table.airmobile,
        due=table.due,
    )


def _where(table: scenario_file.TallyTable, zones: Zones, key: Key) -> Hexes | None:
    if table.in_ is None:
        return frozenset() if table.exited else None
    hexes = zones.hexes(table.in_, key)
    if table.count is Counted.CITY_HEXES and not (hexes := hexes & zones.board.city_hexes):
        raise key.error("There is no city hex in this zone. Name a city that is in play.")
    return hexes


def _ends(ref: scenario_file.ZoneRef | None, zones: Zones, key: Key) -> Hexes | None:
    if ref is None:
        return None
    hexes = zones.hexes(ref, key)
    zones.check_road(hexes, "19.34", key)
    return hexes
