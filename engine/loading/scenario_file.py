"""The TOML tables of a scenario file, format 1. A later version may add keys, and change none."""

import re
from typing import Annotated, ClassVar, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, StrictBool, StrictInt, model_validator

from engine.board import Terrain
from engine.decisions import Topic
from engine.forces import Side
from engine.hexes import Hex
from engine.loading.files import quoted
from engine.loading.toml_tables import (
    AS_TABLE,
    AS_TEXT,
    TEXT_OR_TABLE,
    Count,
    Positive,
    Text,
    TomlTable,
    shaped_like,
)
from engine.scenario import Counted, Cue, StageKind, Stock


def _scenario_id(id_: str) -> str:
    if not re.fullmatch("[a-z0-9]+([.-][a-z0-9]+)*", id_):
        raise ValueError(f"Use small letters and digits, joined by . or -, not {quoted(id_)}.")
    return id_


_TWO = Field(min_length=2, max_length=2)
_SOME = Field(min_length=1)

Ends = Annotated[list[Hex], _TWO]
Rows = Annotated[list[StrictInt], _TWO]
ByNation = Annotated[dict[str, Positive], shaped_like("{ us = 3 }")]
ByKind = Annotated[dict[str, Positive], shaped_like("{ m1 = 4 }")]
Scale = Annotated[dict[Text, Positive], shaped_like("{ marginal = 3, decisive = 9 }")]
Compass = Literal["north", "south", "east", "west"]
ZoneRef: TypeAlias = Annotated[
    Annotated[str, AS_TEXT] | Annotated["ZoneTable", AS_TABLE], TEXT_OR_TABLE
]
"""The name of one of the file's zones, or a zone written in place."""


def _needs(table: TomlTable, key: str, other: str) -> None:
    if key in table.model_fields_set and other not in table.model_fields_set:
        raise ValueError(f"`{key}` goes with `{other}`. Add that, or remove `{key}`.")


def _one_of(table: TomlTable, *keys: str) -> None:
    if len(table.model_fields_set.intersection(keys)) != 1:
        raise ValueError(f"Give exactly one of: {', '.join(keys)}.")


def _only_for(table: TomlTable, key: str, applies: bool, what: str) -> None:
    if key in table.model_fields_set and not applies:
        name = type(table).model_fields[key].alias or key
        raise ValueError(f"`{name}` is only for {what}. Remove it.")


class ZoneTable(TomlTable):
    """A zone: the hexes that fit every key given."""

    text: Text | None = None
    hexes: list[Hex] | None = None
    rows: Rows | None = None
    city: str | None = None
    terrain: list[Terrain] | None = None
    edge: Compass | None = None
    edge_between: Ends | None = None
    right_bank: str | None = None
    left_bank: str | None = None
    road: str | None = None
    between: Ends | None = None
    side_of: ZoneRef | None = None
    containing: Hex | None = None
    within: Count | None = None
    of: ZoneRef | None = None
    any_of: list[ZoneRef] | None = None
    all_of: list[ZoneRef] = Field(default_factory=list)
    except_: list[ZoneRef] = Field(default_factory=list, alias="except")

    @model_validator(mode="after")
    def _keys_come_in_pairs(self) -> Self:
        _needs(self, "between", "road")
        for one, other in (("side_of", "containing"), ("within", "of")):
            _needs(self, one, other)
            _needs(self, other, one)
        return self


class StretchTable(TomlTable):
    """The river hexsides, or the bridges on them, that fit every key given."""

    river: str | None = None
    between: Ends | None = None
    in_: ZoneRef | None = Field(default=None, alias="in")
    except_: list["StretchTable"] = Field(default_factory=list, alias="except")

    @model_validator(mode="after")
    def _ends_are_on_a_river(self) -> Self:
        _needs(self, "between", "river")
        return self


Stretches = Annotated[list[StretchTable], _SOME]


class ForceTable(TomlTable):
    formation: str
    change: Annotated[dict[str, StrictInt], shaped_like("{ m1 = -2 }")] = Field(
        default_factory=dict
    )
    only: ByKind | None = None
    under: str | None = None
    independent: StrictBool = False

    @model_validator(mode="after")
    def _whole_or_part(self) -> Self:
        _only_for(self, "change", self.only is None, "a formation without `only`")
        _only_for(self, "independent", self.under is None, "a formation without `under`")
        return self


ForceRef = Annotated[Annotated[str, AS_TEXT] | Annotated[ForceTable, AS_TABLE], TEXT_OR_TABLE]
"""The id of a formation at full strength, or a table that says how it differs."""
ForceList = Annotated[list[ForceRef], _SOME]


Names = Annotated[list[str], _SOME]


class NearTable(TomlTable):
    counters: Names
    within: Count


class GroupTable(TomlTable):
    advanced_keys: ClassVar = ("by_air", "rest_by_air")

    forces: ForceList
    zone: ZoneRef | None = None
    zones: Annotated[list[ZoneRef], _SOME] | None = None
    own_zone: StrictBool = False
    clear_of_enemy: StrictBool = False
    near: NearTable | None = None
    fewer: Count = 0
    moves_from: Positive = 1
    steps_per_counter: ByKind = Field(default_factory=dict)
    by_air: Literal[True] | None = None
    rest_by_air: StrictBool = False

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        _one_of(self, "zone", "zones", "by_air")
        whole = not (self.fewer or self.steps_per_counter)
        _only_for(self, "rest_by_air", whole, "a group without `fewer` or `steps_per_counter`")
        _needs(self, "own_zone", "zones")
        _only_for(self, "fewer", not self.steps_per_counter, "a group without `steps_per_counter`")
        return self


_KEYS_TO_DEPLOY = (
    "zones",
    "clear_of_enemy",
    "near",
    "steps_per_counter",
    "fewer",
    "moves_from",
    "rest_by_air",
)


class StageTable(TomlTable):
    side: Side
    stage: StageKind
    group: list[GroupTable] = Field(default_factory=list)
    bridges: Stretches | None = None
    count: Count = 0
    positions: Count = 0
    formations: Names | None = None
    dummies: Count = 0
    zone: ZoneRef | None = None

    @model_validator(mode="after")
    def _keys_suit_the_stage(self) -> Self:
        brings_units = self.stage in (StageKind.DEPLOY, StageKind.MARCH)
        _only_for(self, "group", brings_units, "a deploy or march stage")
        builds = self.stage is StageKind.BUILD
        _only_for(self, "bridges", builds or self.stage is StageKind.BLOW, "a blow or build stage")
        lays, strikes = self.stage is StageKind.LAY, self.stage is StageKind.STRIKE
        _only_for(self, "count", builds or lays or strikes, "a build, lay or strike stage")
        for key in ("dummies", "zone"):
            _only_for(self, key, lays, "a lay stage")
        digs = self.stage is StageKind.DIG
        _only_for(self, "positions", digs, "a dig stage")
        _only_for(self, "formations", digs or strikes, "a dig or strike stage")
        for group in self.group:
            _only_for(group, "by_air", self.stage is StageKind.MARCH, "a march stage")
            for key in _KEYS_TO_DEPLOY:
                _only_for(group, key, self.stage is StageKind.DEPLOY, "a deploy stage")
        return self

    @model_validator(mode="after")
    def _has_what_the_stage_needs(self) -> Self:
        if self.stage is StageKind.LAY and not (self.count or self.dummies):
            raise ValueError("A lay stage needs `count` or `dummies`. Say how many may be laid.")
        if self.stage is StageKind.LAY and self.zone is None:
            raise ValueError("A lay stage needs a `zone`. Say where mines may be laid.")
        if self.stage is StageKind.STRIKE and not self.count:
            raise ValueError("A strike stage needs `count`. Say how many air points may be spent.")
        if self.stage is StageKind.BUILD and not self.count:
            raise ValueError("A build stage needs `count`. Say how many bridges may be built.")
        if self.stage in (StageKind.DEPLOY, StageKind.MARCH) and not self.group:
            raise ValueError(f"A {self.stage} stage needs forces. Add a [[setup.group]] below it.")
        if self.stage is StageKind.DIG and not self.positions:
            raise ValueError("A dig stage needs `positions`. Say how many may be dug.")
        if self.stage is StageKind.PLAN and self.side is not Side.PACT:
            raise ValueError('Only the Pact plans (rule 4.43). Write side = "pact".')
        if self.stage is StageKind.BLOW and self.side is not Side.NATO:
            raise ValueError('Only NATO blows bridges (rule 16.1). Write side = "nato".')
        return self


class LiaisonTable(TomlTable):
    hq: str
    nation: str


class StandardSupportTable(TomlTable):
    side: Side
    turn: Positive = 1
    off_map_points: Count | None = None
    positions: Count | None = None

    @model_validator(mode="after")
    def _gives_something(self) -> Self:
        if self.model_fields_set <= {"side", "turn"}:
            raise ValueError("This gives nothing. Add `off_map_points` or other support.")
        return self


class SupportTable(StandardSupportTable):
    advanced_keys: ClassVar = ("intelligence", "sam", "transport", "helicopters", *Stock)

    intelligence: Count | None = None
    sam: Count | None = None
    transport: Count | None = None
    helicopters: Annotated[dict[str, Positive], shaped_like("{ ah64 = 4 }")] = Field(
        default_factory=dict
    )
    air: ByNation = Field(default_factory=dict)
    mines: ByNation = Field(default_factory=dict)
    adm: ByNation = Field(default_factory=dict)
    persistent_gas: ByNation = Field(default_factory=dict)
    gas: ByNation = Field(default_factory=dict)


class SurpriseTable(TomlTable):
    side: Side
    turns: Annotated[list[Positive], _SOME]
    alert: Names | None = None


class InitiativeTable(TomlTable):
    side: Side
    turns: Annotated[list[Positive], _SOME]
    rolls: Literal["first", "all"]


class ExitTable(TomlTable):
    side: Side
    zone: ZoneRef


class TallyTable(TomlTable):
    advanced_keys: ClassVar = ("airmobile",)

    count: Counted
    of: Side
    in_: ZoneRef | None = Field(default=None, alias="in")
    line_to: ZoneRef | None = None
    no_line_to: ZoneRef | None = None
    over: Stretches | None = None
    exited: StrictBool = False
    airmobile: StrictBool | None = None
    due: StrictBool = False
    formations: Names | None = None

    @model_validator(mode="after")
    def _keys_suit_the_count(self) -> Self:
        for key in ("line_to", "no_line_to"):
            _only_for(self, key, self.count is Counted.CITY_HEXES, 'count = "city_hexes"')
        placed = self.count in (Counted.CITY_HEXES, Counted.STEPS, Counted.UNSHATTERED)
        _only_for(self, "in_", placed, 'count = "city_hexes", "steps" or "unshattered"')
        named = (Counted.STEPS, Counted.SHATTERED, Counted.UNSHATTERED, Counted.FLOWN_IN)
        counts = 'count = "steps", "shattered", "unshattered" or "flown_in"'
        _only_for(self, "formations", self.count in named, counts)
        of_steps = self.count in (Counted.STEPS, Counted.EXITED)
        _only_for(self, "airmobile", of_steps, 'count = "steps" or "exited"')
        _only_for(self, "due", self.count is Counted.STEPS, 'count = "steps"')
        _only_for(self, "exited", self.count is Counted.UNSHATTERED, 'count = "unshattered"')
        _only_for(self, "over", self.count is Counted.CROSSINGS, 'count = "crossings"')
        if self.count is Counted.CROSSINGS and not self.over:
            raise ValueError("Add `over`, to say which stretch of river is meant.")
        return self


class TestTable(TomlTable):
    text: Text
    if_any: TallyTable | None = None
    if_none: TallyTable | None = None


class TriggerTable(TestTable):
    turns: Positive

    @model_validator(mode="after")
    def _has_one_test(self) -> Self:
        _one_of(self, "if_any", "if_none")
        return self


class ReinforcementTable(TomlTable):
    advanced_keys: ClassVar = ("by_air",)

    turn: Positive | None = None
    after: TriggerTable | None = None
    forces: ForceList
    zone: ZoneRef | None = None
    by_air: Literal[True] | None = None

    @model_validator(mode="after")
    def _has_a_time_and_a_place(self) -> Self:
        _one_of(self, "turn", "after")
        _one_of(self, "zone", "by_air")
        return self


class ConditionTable(TestTable):
    side: Side


class DecisiveTable(ConditionTable):
    at_once: StrictBool = False

    @model_validator(mode="after")
    def _has_one_test(self) -> Self:
        _one_of(self, "if_any", "if_none")
        exits = self.if_any is not None and self.if_any.count is Counted.EXITED
        _only_for(self, "at_once", exits, 'an `if_any` with count = "exited"')
        return self


class AwardTable(ConditionTable):
    points: Positive
    each: TallyTable | None = None
    always: Literal[True] | None = None
    best_of: Text | None = None

    @model_validator(mode="after")
    def _has_one_test(self) -> Self:
        _one_of(self, "each", "if_any", "if_none", "always")
        return self


class VictoryTable(TomlTable):
    scale: Scale
    award: list[AwardTable] = Field(default_factory=list)
    decisive: list[DecisiveTable] = Field(default_factory=list)


class NotesTable(TomlTable):
    both: tuple[Text, ...] = ()
    nato: tuple[Text, ...] = ()
    pact: tuple[Text, ...] = ()


class AllNotesTable(NotesTable):
    advanced_keys: ClassVar = ("advanced",)

    advanced: NotesTable = Field(default_factory=NotesTable)

    def told(self, side: Side, more: NotesTable) -> tuple[str, ...]:
        own = self.nato + more.nato if side is Side.NATO else self.pact + more.pact
        return self.both + more.both + own


class VariantTable(TomlTable):
    """How an Advanced scenario differs when it is played by the Standard rules (20.5)."""

    notes: NotesTable = Field(default_factory=NotesTable)
    support: list[StandardSupportTable] = Field(default_factory=list)
    scale: Scale | None = None


class LessonTable(TomlTable):
    title: Text
    side: Side
    text: Annotated[list[Text], _SOME]
    try_: list[Text] = Field(default_factory=list, alias="try")
    send: Annotated[
        dict[Topic, Annotated[list[str], _SOME]], shaped_like('{ activate = ["pass"] }')
    ] = Field(default_factory=dict)
    from_turn: Positive = 1
    when: Cue | None = None
    repeat: StrictBool = False

    @model_validator(mode="after")
    def _answers_a_question(self) -> Self:
        _only_for(self, "send", self.when is not Cue.END, 'a lesson without when = "end"')
        if not self.send and self.when is not Cue.END:
            raise ValueError('Add `send`, with the orders that it offers, or when = "end".')
        return self


class ScenarioFile(TomlTable):
    advanced_keys: ClassVar = ("ew", "shared_guns", "surprise", "standard")

    id: Annotated[str, AfterValidator(_scenario_id)]
    title: Text
    summary: Text
    rules: Literal["standard", "advanced"] = "standard"
    rows: Rows
    first_turn: Positive = 1
    turns: Positive
    blown: Stretches | None = None
    no_charges: list[Positive] = Field(default_factory=list)
    notes: AllNotesTable = Field(default_factory=AllNotesTable)
    zones: dict[str, ZoneTable] = Field(default_factory=dict)
    support: list[SupportTable] = Field(default_factory=list)
    initiative: list[InitiativeTable] = Field(default_factory=list)
    setup: list[StageTable] = Field(default_factory=list)
    reinforcement: list[ReinforcementTable] = Field(default_factory=list)
    exit: list[ExitTable] = Field(default_factory=list)
    liaison: list[LiaisonTable] = Field(default_factory=list)
    ew: list[str] = Field(default_factory=list)
    shared_guns: list[Annotated[list[str], Field(min_length=2)]] = Field(default_factory=list)
    surprise: SurpriseTable | None = None
    victory: VictoryTable = Field(description="a [victory] table, with a `scale` and its awards")
    standard: VariantTable | None = None
    lesson: list[LessonTable] = Field(default_factory=list)

    @property
    def advanced(self) -> bool:
        return self.rules == "advanced"
