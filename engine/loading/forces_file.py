"""The TOML tables of forces.toml, as pydantic models."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, StrictInt, model_validator

from engine.forces import Altitude, Role, Side, UnitType
from engine.loading.files import quoted
from engine.loading.toml_tables import (
    AS_TABLE,
    AS_TEXT,
    TEXT_OR_TABLE,
    Count,
    Positive,
    Text,
    TomlTable,
)

_LEAST_NUMERIC_ID = 35
_EACH_ROLL = Field(min_length=10, max_length=10)


def _fit_for_orders(id_: str) -> str:
    if not re.fullmatch("[a-z0-9]+([/-][a-z0-9]+)*", id_):
        raise ValueError(
            f"Orders cannot name {quoted(id_)}. Use small letters and digits, joined by - or /."
        )
    if re.fullmatch("[0-9]{4}([/-][0-9]{4})?", id_):
        raise ValueError(f"In orders {quoted(id_)} would be taken for a place. Add a letter.")
    if id_.isdigit() and int(id_) < _LEAST_NUMERIC_ID:
        raise ValueError(f"In orders {quoted(id_)} would be taken for a number. Add a letter.")
    return id_


def _time_of_day(time: str) -> str:
    if not re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", time):
        raise ValueError(f'Write a time such as "06:00", not {quoted(time)}.')
    return time


def _nation(nation: str) -> str:
    """Check a nation's name. Command goes by nationality (5.31), so "US" must not be a new one."""
    if not re.fullmatch("[a-z]+", nation):
        raise ValueError(f'Write small letters such as "us", not {quoted(nation)}.')
    return nation


Nation = Annotated[str, AfterValidator(_nation)]
Id = Annotated[str, AfterValidator(_fit_for_orders)]
Range = Annotated[StrictInt, Field(ge=0, le=99)]
Counters = Annotated[list[Id], Field(min_length=1)]
Source = Annotated[Annotated[str, AS_TEXT] | Annotated[dict[str, str], AS_TABLE], TEXT_OR_TABLE]


class SourcedTable(TomlTable):
    src: Source = ""
    """Where the values come from: one mark for them all, or one for each."""


class CommonTable(SourcedTable):
    dummy_markers: Annotated[StrictInt, Field(ge=0, le=200)]
    steps_per_flak_point: dict[Side, Positive]


class TrackTurn(SourcedTable):
    turn: Positive
    day: Positive
    time: Annotated[str, AfterValidator(_time_of_day)]
    night: StrictBool


class TrackTable(TomlTable):
    turns: Annotated[list[TrackTurn], Field(min_length=1)]


class KindTable(SourcedTable):
    name: Text
    type: UnitType
    fire: Count = 0
    defense: Positive
    range: Range = 0
    points: Count = 0
    level: Literal["brigade", "division"] | None = None
    flak: Count = 0
    airmobile: StrictBool = False
    foot: StrictBool = False
    adm: StrictBool = False
    decontaminates: StrictBool = False


class PoolTable(SourcedTable):
    kind: str
    steps: Positive
    counters: Counters


class FormationTable(TomlTable):
    id: Id
    name: Text
    side: Side
    nation: Nation
    role: Role
    parent: str | None = None
    shatter: Count = 0
    dtb: StrictBool = False
    may_activate: StrictBool = False
    air_assault: StrictBool = False
    single_regiment: StrictBool = False
    pools: Annotated[list[PoolTable], Field(min_length=1)]


class HelicopterAttack(TomlTable):
    fire: Positive
    range: Range


class HelicopterTable(SourcedTable):
    name: Text
    nation: Nation
    gunnery: HelicopterAttack
    standoff: HelicopterAttack
    defense: Positive
    night_halved: StrictBool
    counters: Counters


class AircraftTable(SourcedTable):
    name: Text
    nation: Nation
    bombing: dict[Altitude, Positive]
    standoff: dict[Altitude, Positive]
    range: dict[Altitude, Annotated[Range, Field(ge=1)]]
    defense: dict[Altitude, Positive]

    @model_validator(mode="after")
    def _each_attack_is_whole(self) -> Self:
        if not self.bombing and not self.standoff:
            raise ValueError("This has no attack. Give it `bombing` or `standoff`.")
        for name, needed in (("defense", self.bombing | self.standoff), ("range", self.standoff)):
            for altitude in needed:
                if altitude not in getattr(self, name):
                    raise ValueError(
                        f"It can attack at {altitude} altitude. Add `{name}.{altitude}`."
                    )
        return self


class AirCallTable(SourcedTable):
    aircraft: Annotated[list[str], _EACH_ROLL]
    steps: Annotated[list[Positive], _EACH_ROLL]


class ForcesFile(TomlTable):
    common: CommonTable
    track: TrackTable
    kinds: dict[str, KindTable]
    formation: list[FormationTable]
    helicopters: dict[str, HelicopterTable] = Field(default_factory=dict)
    aircraft: dict[str, AircraftTable] = Field(default_factory=dict)
    air_call: dict[str, AirCallTable] = Field(default_factory=dict)
