"""Builds the counter mix from forces.toml: formations, helicopters, aircraft and air calls."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from engine.forces import (
    MAX_STEPS,
    Airframe,
    Altitude,
    FlightMode,
    Formation,
    Kind,
    Pool,
    Profile,
    Role,
    Side,
)
from engine.loading import forces_file
from engine.loading.files import DataFile, Key, quoted
from engine.loading.toml_tables import read

_SIDE_WITH = {Role.BRIGADE: Side.NATO, Role.DIVISION: Side.PACT, Role.REGIMENT: Side.PACT}


@dataclass(frozen=True, eq=False)
class CounterMix:
    """All the formations and counters that a scenario can draw on."""

    formations: Mapping[str, Formation]
    pools: Mapping[str, Mapping[str, Pool]]
    """The pools by formation id, then by kind id."""
    dummy_markers: int
    track: tuple[forces_file.TrackTurn, ...]
    helicopters: Mapping[str, Airframe]
    aircraft: Mapping[str, Airframe]
    air_calls: Mapping[str, tuple[tuple[str, int], ...]]
    steps_per_flak_point: Mapping[Side, int]


@lru_cache(maxsize=8)
def load_counter_mix(file: DataFile) -> CounterMix:
    """The counter mix that a forces file describes, cached by file. Raises DataError."""
    data = read(file, forces_file.ForcesFile)
    key = Key(file.name)
    _check_ids(data, key)
    _check_track(data.track.turns, key / "track" / "turns")
    kinds = {id_: _kind(id_, table, key / "kinds" / id_) for id_, table in data.kinds.items()}
    tables = {table.id: table for table in data.formation}
    formations, pools = {}, {}
    for id_, table in tables.items():
        here = (key / "formation").item(id_)
        formations[id_] = _formation(table, tables, here)
        pools[id_] = _pools(table, formations[id_], kinds, here / "pools")
    nations = _nations(data.formation, key / "formation")
    aircraft = _aircraft(data.aircraft, nations, key / "aircraft")
    return CounterMix(
        formations,
        pools,
        data.common.dummy_markers,
        tuple(data.track.turns),
        _helicopters(data.helicopters, nations, key / "helicopters"),
        aircraft,
        _air_calls(data.air_call, aircraft, key / "air_call"),
        _flak_rates(data.common.steps_per_flak_point, key / "common" / "steps_per_flak_point"),
    )


def advanced_only(kind: Kind) -> bool:
    """Whether the Standard Game leaves a kind out: engineers and airmobile units (19.13, 30)."""
    return kind.engineer or kind.airmobile


def counters_needed(kind: Kind, steps: int) -> int:
    """The counters for so many steps. One carries nine, and an HQ's just one (6.14, 6.16)."""
    return steps if kind.hq else -(-steps // MAX_STEPS)


def check_fit(pool: Pool, steps: int, key: Key) -> None:
    needed = counters_needed(pool.kind, steps)
    if needed > len(pool.counters):
        raise key.error(
            f"{steps} steps of {pool.id} need {needed} counters (rules 6.14, 6.16), and it has "
            f"{len(pool.counters)}. Give it fewer steps or more counters."
        )


def _ids(data: forces_file.ForcesFile, key: Key) -> Iterator[tuple[str, Key]]:
    for index, formation in enumerate(data.formation):
        yield formation.id, key / "formation" / index / "id"
        for number, pool in enumerate(formation.pools):
            here = (key / "formation").item(formation.id) / "pools" / number / "counters"
            yield from ((counter, here) for counter in pool.counters)
    for name, helicopter in data.helicopters.items():
        here = key / "helicopters" / name / "counters"
        yield from ((counter, here) for counter in helicopter.counters)


def _check_ids(data: forces_file.ForcesFile, key: Key) -> None:
    seen: dict[str, Key] = {}
    for id_, here in _ids(data, key):
        if id_ in seen:
            raise here.error(f"{quoted(id_)} is already an id, at {seen[id_].path}. Change one.")
        seen[id_] = here


def _check_track(turns: list[forces_file.TrackTurn], key: Key) -> None:
    for index, turn in enumerate(turns):
        if turn.turn != index + 1:
            raise (key / index / "turn").error(f"Turns count up from 1. Write {index + 1}.")


def _nations(tables: list[forces_file.FormationTable], key: Key) -> dict[str, Side]:
    nations: dict[str, Side] = {}
    for table in tables:
        if nations.setdefault(table.nation, table.side) is not table.side:
            raise (key.item(table.id) / "nation").error(
                f"{table.nation} is on the other side already. Name a nation of {table.side}."
            )
    return nations


def _flak_rates(rates: Mapping[Side, int], key: Key) -> Mapping[Side, int]:
    for side in Side:
        if side not in rates:
            raise (key / side).error("This is missing. Add it.")
    return rates


def _kind(id_: str, table: forces_file.KindTable, key: Key) -> Kind:
    kind = Kind(
        id=id_,
        name=table.name,
        type=table.type,
        fire=table.fire,
        defense=table.defense,
        range=table.range,
        points=table.points,
        divisional=table.level == "division",
        flak=table.flak,
        airmobile=table.airmobile,
        foot=table.foot,
        adm=table.adm,
        decontaminates=table.decontaminates,
    )
    printed = {
        "fire": not kind.hq,
        "range": kind.hq or kind.artillery,
        "points": kind.hq,
        "level": kind.hq,
    }
    for name, needed in printed.items():
        if needed and not getattr(table, name):
            raise (key / name).error(f"A counter of type {kind.type} needs this. Give it a value.")
        if getattr(table, name) and not needed:
            raise (key / name).error(f"A counter of type {kind.type} has none. Remove it.")
    return kind


def _formation(
    table: forces_file.FormationTable, tables: Mapping[str, forces_file.FormationTable], key: Key
) -> Formation:
    if _SIDE_WITH.get(table.role, table.side) is not table.side:
        roles = (role for role in Role if _SIDE_WITH.get(role, table.side) is table.side)
        raise (key / "role").error(f"For side {table.side}, use one of: {', '.join(roles)}.")
    return Formation(
        id=table.id,
        name=table.name,
        side=table.side,
        nation=table.nation,
        role=table.role,
        division=_division(table, tables, key / "parent"),
        shatter=table.shatter,
        dtb=table.dtb,
        may_activate=table.may_activate,
        air_assault=table.air_assault,
        single_regiment=table.single_regiment,
    )


def _division(
    table: forces_file.FormationTable, tables: Mapping[str, forces_file.FormationTable], key: Key
) -> str | None:
    parent = None if table.parent is None else key.look_up(table.parent, tables, "formation")
    if parent and parent.side is not table.side:
        raise key.error(f"{parent.id} is on the other side. Name a formation of {table.side}.")
    if table.role is Role.DIVISION:
        return table.id
    if table.role is not Role.REGIMENT:
        return None
    if parent and parent.role is Role.DIVISION:
        return parent.id
    if table.air_assault:  # it goes along with any division (30.32)
        return None
    raise key.error("A regiment is activated with its division (rule 4.43). Name that division.")


def _pools(
    table: forces_file.FormationTable, formation: Formation, kinds: Mapping[str, Kind], key: Key
) -> dict[str, Pool]:
    pools: dict[str, Pool] = {}
    for index, each in enumerate(table.pools):
        kind = (key / index / "kind").look_up(each.kind, kinds, "kind")
        if kind.id in pools:
            raise (key / index).error(f"{table.id} already has a pool of {kind.id}. Merge the two.")
        pool = Pool(f"{table.id}:{kind.id}", formation, kind, each.steps, tuple(each.counters))
        check_fit(pool, pool.steps, key / index / "steps")
        pools[kind.id] = pool
    return pools


def _helicopters(
    tables: Mapping[str, forces_file.HelicopterTable], nations: Mapping[str, Side], key: Key
) -> dict[str, Airframe]:
    found = {}
    for id_, table in tables.items():
        side = (key / id_ / "nation").look_up(table.nation, nations, "nation")
        attacks = {FlightMode.GUNNERY: table.gunnery, FlightMode.STANDOFF: table.standoff}
        profiles = tuple(
            Profile(mode, Altitude.LOW, attack.fire, attack.range, table.defense)
            for mode, attack in attacks.items()
        )
        found[id_] = Airframe(
            id_, table.name, side, table.nation, profiles, table.night_halved, tuple(table.counters)
        )
    return found


def _aircraft(
    tables: Mapping[str, forces_file.AircraftTable], nations: Mapping[str, Side], key: Key
) -> dict[str, Airframe]:
    found = {}
    for id_, table in tables.items():
        side = (key / id_ / "nation").look_up(table.nation, nations, "nation")
        found[id_] = Airframe(id_, table.name, side, table.nation, tuple(_profiles(table)))
    return found


def _profiles(table: forces_file.AircraftTable) -> Iterator[Profile]:
    for altitude, fire in table.bombing.items():
        yield Profile(FlightMode.BOMBING, altitude, fire, 0, table.defense[altitude])
    for altitude, fire in table.standoff.items():
        reach = table.range[altitude]
        yield Profile(FlightMode.STANDOFF, altitude, fire, reach, table.defense[altitude])


def _air_calls(
    tables: Mapping[str, forces_file.AirCallTable], aircraft: Mapping[str, Airframe], key: Key
) -> dict[str, tuple[tuple[str, int], ...]]:
    for nation, call in tables.items():
        here = key / nation / "aircraft"
        for id_ in call.aircraft:
            if here.look_up(id_, aircraft, "aircraft").nation != nation:
                raise here.error(f"{id_} is not of the nation {nation}. Name one that is.")
    return {
        nation: tuple(zip(call.aircraft, call.steps, strict=True))
        for nation, call in tables.items()
    }
