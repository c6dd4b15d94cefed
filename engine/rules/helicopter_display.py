"""The Helicopter Display: which counters carry steps, and which are ready (23.1)."""

from dataclasses import replace

from engine.decisions import Regrouping
from engine.events import Regrouped
from engine.forces import MAX_STEPS, Airframe, Side
from engine.markers import Flight
from engine.orders import IllegalOrder
from engine.phrases import SIDE, counted
from engine.rules.procedure import Play
from engine.shares import share_out
from engine.state import State


def own_helicopter(state: State, side: Side, id_: str) -> Airframe:
    type_ = state.scenario.forces.helicopter_counters.get(id_)
    if type_ is None:
        raise IllegalOrder("23.11", f"This scenario has no helicopter {id_}")
    if type_.side is not side:
        raise IllegalOrder(None, f"{id_} belongs to {SIDE[type_.side]}")
    return type_


def steps_on(state: State, id_: str) -> int:
    flight = state.flights.get(id_)
    return (flight.steps or 0) if flight else 0


def ready(state: State, side: Side) -> list[str]:
    return sorted(id_ for id_, f in state.flights.items() if f.side is side and f.ready)


def set_steps(state: State, id_: str, steps: int, *, is_ready: bool) -> None:
    """Put so many steps on a helicopter counter. With none it becomes spare."""
    state.flights.pop(id_, None)
    if steps:
        side = state.scenario.forces.helicopter_counters[id_].side
        state.flights[id_] = Flight(id_, side, steps, is_ready)


def deliver(state: State, type_: Airframe, steps: int) -> None:
    """Share out new steps by the side's secret, with a counter spare for aborts (23.11, 24.22)."""
    had = {id_: steps_on(state, id_) for id_ in type_.counters}
    spare = [id_ for id_ in type_.counters if id_ not in state.flights][-1:]
    for _ in range(steps):
        roomy = [c for c in type_.counters if c not in spare and steps_on(state, c) < MAX_STEPS]
        id_ = min(roomy or type_.counters, key=lambda id_: steps_on(state, id_))
        set_steps(state, id_, steps_on(state, id_) + 1, is_ready=True)
    filled = [id_ for id_ in type_.counters if steps_on(state, id_) > had[id_]]
    total = sum(steps_on(state, id_) for id_ in filled)
    if (secret := state.secrets.get(type_.side)) and 0 < total <= len(filled) * MAX_STEPS:
        shares = share_out(secret, f"{state.tracks.turn} {type_.id}", total, len(filled))
        for id_, share in zip(filled, shares, strict=True):
            set_steps(state, id_, share, is_ready=True)


def rearm(state: State) -> None:
    """Make every helicopter ready again (23.13)."""
    state.flights = {id_: replace(flight, ready=True) for id_, flight in state.flights.items()}


def takes_aborts(state: State, id_: str) -> bool:
    """Whether a counter's aborted steps have another to go home on: spare, or rearming (24.22)."""
    others = (o for o in state.scenario.forces.helicopter_counters[id_].counters if o != id_)
    return any(other not in state.flights or not state.flights[other].ready for other in others)


def _in_ready_box(state: State, id_: str) -> bool:
    return id_ not in state.flights or state.flights[id_].ready


def check_regrouping(state: State, side: Side, regrouping: Regrouping) -> dict[str, int]:
    """Check a regrouping, and return the new steps of each counter that it touches."""
    id_, steps = regrouping.unit, regrouping.steps
    type_ = own_helicopter(state, side, id_)
    aloft = {sortie.unit for sortie in state.markers.sorties}
    if id_ in aloft:
        raise IllegalOrder("23.14", f"{id_} is on the map, not on the display", secret=True)
    others = [other for other in type_.counters if other != id_ and other not in aloft]
    box = _in_ready_box(state, id_)
    mates = [o for o in others if o in state.flights and state.flights[o].ready is box]
    most = min(MAX_STEPS, sum(steps_on(state, each) for each in (id_, *mates)))
    if steps > most:
        where = "ready" if box else "rearming"
        reason = f"{id_} can take at most {counted(most, 'step')} of the {where} {type_.name}"
        raise IllegalOrder("23.14", reason, secret=True)
    loads, surplus = {id_: steps}, steps_on(state, id_) - steps
    for other in (*mates, *(o for o in others if o not in state.flights)):
        had = steps_on(state, other)
        loads[other] = min(MAX_STEPS, max(0, had + surplus))
        surplus -= loads[other] - had
    if surplus:
        raise IllegalOrder("23.14", f"No counter is free for the other steps of {id_}", secret=True)
    return loads


def regroup(play: Play, side: Side, regrouping: Regrouping) -> None:
    play.log_all(move_steps(play.state, side, regrouping))


def move_steps(state: State, side: Side, regrouping: Regrouping) -> list[Regrouped]:
    box, events = _in_ready_box(state, regrouping.unit), []
    for id_, steps in check_regrouping(state, side, regrouping).items():
        if steps != steps_on(state, id_):
            set_steps(state, id_, steps, is_ready=box)
            events.append(Regrouped(side, id_, steps))
    return events
