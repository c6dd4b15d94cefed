"""The helicopters, aircraft and air calls of forces.toml (23, 25.3)."""

from collections.abc import Iterator, Mapping

from engine.forces import Airframe, Altitude, FlightMode, Profile, Side
from engine.loading.files import Key
from engine.loading.forces_file import AirCallTable, AircraftTable, HelicopterTable


def load_helicopters(
    tables: Mapping[str, HelicopterTable], nations: Mapping[str, Side], key: Key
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


def load_aircraft(
    tables: Mapping[str, AircraftTable], nations: Mapping[str, Side], key: Key
) -> dict[str, Airframe]:
    found = {}
    for id_, table in tables.items():
        side = (key / id_ / "nation").look_up(table.nation, nations, "nation")
        found[id_] = Airframe(id_, table.name, side, table.nation, tuple(_profiles(table)))
    return found


def _profiles(table: AircraftTable) -> Iterator[Profile]:
    for altitude, fire in table.bombing.items():
        yield Profile(FlightMode.BOMBING, altitude, fire, 0, table.defense[altitude])
    for altitude, fire in table.standoff.items():
        reach = table.range[altitude]
        yield Profile(FlightMode.STANDOFF, altitude, fire, reach, table.defense[altitude])


def load_air_calls(
    tables: Mapping[str, AirCallTable], aircraft: Mapping[str, Airframe], key: Key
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
