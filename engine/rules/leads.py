"""The lead unit that holds a Pact regiment together (4.48, 4.55, 8.52)."""

from collections.abc import Sequence
from itertools import product

from engine.decisions import Decision, Topic, UnitChoice
from engine.events import LeftBehind
from engine.forces import Side
from engine.hexes import Hex, distance
from engine.orders import IllegalOrder
from engine.phrases import listed
from engine.rules.procedure import Play, Procedure, require
from engine.state import State, Unit, ids, total_steps
from engine.work import spend

LEAD_RANGE = 3


def unused(state: State, regiment: str) -> list[Unit]:
    return [
        unit for unit in state.units.values() if unit.formation.id == regiment and not unit.used
    ]


def near_lead(lead: Hex | None, unit: Unit) -> bool:
    """Whether a unit is near enough to its regiment's lead unit to take part.

    Units off the map always are, and so are air assault units (30.33).
    """
    if unit.hex is None or unit.formation.air_assault:
        return True
    return lead is not None and distance(lead, unit.hex) <= LEAD_RANGE


def steps_kept(state: State, lead: Unit) -> int:
    """The steps of a regiment that would take part with this unit as the lead."""
    return total_steps([u for u in unused(state, lead.formation.id) if near_lead(lead.hex, u)])


def _candidates(state: State, regiment: str) -> list[Unit]:
    units = sorted(unused(state, regiment), key=lambda unit: unit.id)
    return [unit for unit in units if unit.hex] or units[:1]


def choices(
    state: State, regiments: Sequence[str], named: Sequence[Unit], without: Sequence[Unit] = ()
) -> list[tuple[Unit, ...]]:
    """Each choice of a lead for every regiment that keeps `named` in and leaves `without` out."""
    return [
        leads
        for leads in product(*(_candidates(state, regiment) for regiment in regiments))
        if all(_led(leads, unit) for unit in named)
        if not any(_led(leads, unit) for unit in without)
    ]


def _led(leads: Sequence[Unit], unit: Unit) -> bool:
    spend(1 + len(leads))
    return any(
        near_lead(lead.hex, unit)
        for lead in leads
        if unit.formation.independent or unit.formation == lead.formation
    )


def check_leadable(
    state: State, regiments: Sequence[str], named: Sequence[Unit], without: Sequence[Unit] = ()
) -> None:
    for regiment in regiments:
        if not unused(state, regiment):
            raise IllegalOrder("4.64", f"{regiment} has no unused unit")
    if not choices(state, regiments, named):
        own = [unit for unit in named if not unit.formation.independent]
        rule = "4.55" if choices(state, regiments, own) else "4.48"
        raise IllegalOrder(
            rule,
            f"No lead unit of {listed(regiments, 'or')} has {listed(ids(list(named)))} "
            f"within {LEAD_RANGE} hexes",
        )
    if not choices(state, regiments, named, without):
        raise IllegalOrder(
            "4.48",
            f"{listed(ids(list(without)))} cannot be left out: every unused unit of a regiment "
            f"within {LEAD_RANGE} hexes of its lead takes part",
            "A unit that you do not `move` stays where it is.",
        )


def bring_in(
    play: Play, regiments: Sequence[str], named: Sequence[Unit], without: Sequence[Unit] = ()
) -> Procedure[None]:
    """Add regiments to the mission. Their units far from the lead become used instead."""
    state, mission = play.state, play.state.current
    remaining = choices(state, regiments, named, without)
    for index, regiment in enumerate(regiments):
        options = list(dict.fromkeys(leads[index] for leads in remaining))
        lead = options[0]
        if lead.formation.air_assault:  # only those named take part, and the rest may march
            mission.leads[regiment] = lead.hex
            state.tracks.regiments_run |= {regiment} if mission.activity.attack else set()
            continue
        if len({unit.hex for unit in _candidates(state, regiment)}) > 1:
            pick = yield from require(
                Decision(Topic.LEAD, Side.PACT, units=ids(options)), UnitChoice
            )
            lead = state.units[pick.units[0]]
        remaining = [leads for leads in remaining if leads[index] is lead]
        far = [unit for unit in unused(state, regiment) if not near_lead(lead.hex, unit)]
        for unit in far:
            unit.used = True
        if far:
            play.log(LeftBehind(lead.id, tuple(sorted(ids(far)))))
        mission.leads[regiment] = lead.hex
        mission.units += sorted(ids(unused(state, regiment)))
        state.tracks.regiments_run.add(regiment)


def check_lead(decision: Decision, pick: UnitChoice) -> None:
    if len(pick.units) != 1 or pick.units[0] not in decision.units:
        raise IllegalOrder(
            "4.48",
            f"The lead unit must be {listed(decision.units, 'or')}",
            f"It has to be unused, and within {LEAD_RANGE} hexes of the units that you name.",
        )
