"""Keeps chapters 21 to 30 out of Standard scenarios, and builds an Advanced one's variant."""

from collections.abc import Sequence
from dataclasses import replace

from engine.forces import Forces, Side
from engine.loading.counter_mix import advanced_only
from engine.loading.files import Key
from engine.loading.force_lists import ground_forces
from engine.loading.scenario_file import ScenarioFile, StageTable, TallyTable, VariantTable
from engine.loading.setup_and_arrivals import check_sides
from engine.loading.toml_tables import TomlTable
from engine.loading.turns import check_support, level
from engine.loading.victory import load_scale
from engine.scenario import Contingent, Counted, Scenario, Stage, StageKind

VARIANT_SUFFIX = "-standard"

_ADVANCED_STAGES = (StageKind.LAY, StageKind.STRIKE)
_ADVANCED_COUNTS = (Counted.FLOWN_IN, Counted.OVERDRAWN)
_NOT_STANDARD = (
    'This is only for the Advanced Game. Write `rules = "advanced"` at the top of the file, '
    "or remove it."
)


def refuse_advanced_keys(value: object, key: Key) -> None:
    """Raise DataError for the first Advanced key, at any depth of a table or list."""
    match value:
        case StageTable() if value.stage in _ADVANCED_STAGES:
            raise (key / "stage").error(_NOT_STANDARD)
        case TallyTable() if value.count in _ADVANCED_COUNTS:
            raise (key / "count").error(_NOT_STANDARD)
        case list():
            for index, each in enumerate(value):
                refuse_advanced_keys(each, key / index)
        case TomlTable():
            for name, each in value:
                if name in value.advanced_keys and name in value.model_fields_set:
                    raise (key / name).error(_NOT_STANDARD)
                refuse_advanced_keys(each, key / name)


def standard_variant(
    scenario: Scenario, data: ScenarioFile, table: VariantTable, key: Key
) -> Scenario:
    """An Advanced scenario as the Standard rules play it (20.5)."""
    pools = (pool for pool in scenario.forces.pools.values() if not advanced_only(pool.kind))
    forces = ground_forces(pools, scenario.forces.formations, scenario.forces.dummy_markers)
    left = _ground_contingents(scenario.contingents, forces, key)
    stages = [
        index for index, stage in enumerate(scenario.stages) if _stays(stage, index, left, forces)
    ]
    check_support(table.support, data, key / "support")
    support = [*data.support, *table.support]
    victory = scenario.victory
    return replace(
        scenario,
        id=scenario.id + VARIANT_SUFFIX,
        notes={side: data.notes.told(side, table.notes) for side in Side},
        forces=forces,
        turns=tuple(
            replace(
                each,
                off_map_points=level(support, "off_map_points", turn),
                free_positions=level(support, "positions", turn),
                intelligence={},
                sam={},
                transport={},
                supplies=(),
                helicopters={},
                surprise=None,
            )
            for turn, each in enumerate(scenario.turns, start=1)
        ),
        stages=tuple(_among(scenario.stages[index], forces) for index in stages),
        contingents=tuple(
            replace(each, id=id_, stage=None if each.stage is None else stages.index(each.stage))
            for id_, each in enumerate(left)
        ),
        victory=replace(
            victory,
            awards=victory.awards[: len(data.victory.award)],
            scale=victory.scale if table.scale is None else load_scale(table.scale, key / "scale"),
        ),
        advanced=False,
        jammers=frozenset(),
        shared_guns=frozenset(),
    )


def _ground_contingents(
    contingents: Sequence[Contingent], forces: Forces, key: Key
) -> list[Contingent]:
    left = []
    for each in contingents:
        steps = {pool: n for pool, n in each.steps.items() if pool in forces.pools}
        if not steps:
            continue
        tethered = each.near and not forces.counters.keys() >= set(each.near.counters)
        if tethered or each.fewer >= sum(steps.values()):
            raise key.error(
                f"The `near` or `fewer` of {next(iter(steps))} counts on engineers or airmobile "
                "units, which the Standard rules leave out. Change it, or remove [standard]."
            )
        exact = {pool: n for pool, n in each.exact_steps.items() if pool in steps}
        left.append(replace(each, steps=steps, exact_steps=exact))
    check_sides(left, key)
    return left


def _stays(stage: Stage, index: int, contingents: Sequence[Contingent], forces: Forces) -> bool:
    if stage.kind in (StageKind.DEPLOY, StageKind.MARCH):
        return any(each.stage == index for each in contingents)
    deserted = stage.formations and not _among(stage, forces).formations
    return stage.kind not in _ADVANCED_STAGES and not deserted


def _among(stage: Stage, forces: Forces) -> Stage:
    return replace(stage, formations=tuple(f for f in stage.formations if f in forces.formations))
