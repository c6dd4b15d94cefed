"""Reorganising counters, which a player may do at any time (6.2)."""

from typing import Literal, TypeVar

from engine.decisions import Answer, Decision, Done, DummyRemoval, Regrouping, Reorganisation
from engine.events import Reorganised
from engine.forces import Counter, Side
from engine.orders import IllegalOrder
from engine.phrases import counted
from engine.rules import command_points, helicopter_display, marker_effects
from engine.rules.command_points import Cost
from engine.rules.counters import check_load, own_counter, own_unit
from engine.rules.intelligence import check_dummy_free, make_contact, remove_dummy, take_off
from engine.rules.night import point_cost
from engine.rules.procedure import Play, Procedure
from engine.rules.stacking import STACKING_LIMIT
from engine.rules.zones import beside
from engine.state import State, Unit, total_steps

T = TypeVar("T")


def ask(play: Play, decision: Decision) -> Procedure[Answer]:
    """Ask a decision at which a player may reorganise, and carry that out first if he does."""
    while True:
        match answer := (yield decision):
            case Reorganisation():
                yield from _reorganise(play, answer)
            case DummyRemoval():
                play.log_all(remove_dummy(play.state, play.state.units[answer.unit]))
            case Regrouping():
                side = reorganiser(play.state, answer) or decision.side
                helicopter_display.regroup(play, side, answer)
            case _:
                play.state.tracks.receivers = set()
                return answer


def reorganiser(state: State, answer: Answer) -> Side | None:
    """The side whose counters an answer rearranges; None for any other kind of answer."""
    forces = state.scenario.forces
    match answer:
        case Reorganisation(source=id_) | DummyRemoval(unit=id_):
            return forces.counters[id_].side
        case Regrouping():
            return forces.helicopter_counters[answer.unit].side
    return None


def ask_for(play: Play, decision: Decision, expected: type[T]) -> Procedure[T | None]:
    """Like `ask`, where there is one kind of answer, or None to decline."""
    answer = yield from ask(play, decision)
    if isinstance(answer, Done):
        return None
    assert isinstance(answer, expected), answer
    return answer


def check_dummy_removal(state: State, side: Side, removal: DummyRemoval) -> None:
    if not own_unit(state, side, removal.unit).dummy:
        raise IllegalOrder("6.42", f"{removal.unit} is not a dummy", secret=True)
    _check_not_aimed(state, removal.unit)


def check_reorganisation(state: State, side: Side, change: Reorganisation) -> None:
    source = own_unit(state, side, change.source)
    counter = own_counter(state, side, change.receiver)
    receiver = state.units.get(change.receiver)
    if source is receiver:
        raise IllegalOrder("6.2", f"{source.id} cannot give steps to itself")
    if source.kind.hq or counter.kind.hq:
        raise IllegalOrder("6.16", "An HQ is always one step on its own counter")
    _check_alike(state, source, counter)
    for unit in (source, receiver):
        if unit is not None:
            _check_not_aimed(state, unit.id)
            if unit.dummy:
                raise IllegalOrder(
                    "6.42", f"{unit.id} is a dummy, which can only be removed", secret=True
                )
    if source.hex and total_steps(stack := state.stack(source.hex)) > STACKING_LIMIT:
        for unit in stack:  # the shift could unmask steps in place of some that have a target
            _check_not_aimed(state, unit.id)
    if receiver and _place(receiver) != _place(source):
        raise IllegalOrder("6.21", f"{source.id} and {receiver.id} are not in the same hex")
    if receiver or counter.formation != source.formation:
        _check_same_part(state, source, counter)
    if change.steps > source.steps:
        raise IllegalOrder("6.23", f"{source.id} has only {counted(source.steps, 'step')}")
    check_load(counter, change.steps + (receiver.steps if receiver else 0))
    if change.steps == 0 or change.leaves_dummy:
        _check_new_dummy(state, source, counter, change)
    command_points.check_affordable(
        state, side, _transfer_charges(state, source, counter), "A transfer", "6.26"
    )


def _place(unit: Unit) -> tuple[int | None, int | None]:
    return (unit.hex, None if unit.hex else unit.contingent)


def _check_alike(state: State, source: Unit, counter: Counter) -> None:
    """Check for the same type and values (6.21), and designation unless NATO pays (6.26)."""
    mine, theirs = source.kind, counter.kind
    pair = f"{source.id} and {counter.id}"
    if mine.type is not theirs.type:
        raise IllegalOrder("6.21", f"{pair} are of different types")
    if (mine.fire, mine.defense, mine.range) != (theirs.fire, theirs.defense, theirs.range):
        raise IllegalOrder("6.21", f"{pair} have different values")
    if source.formation == counter.formation:
        return
    if source.side is Side.PACT:
        raise IllegalOrder("6.21", f"{pair} have different designations")
    if source.formation.nation != counter.formation.nation:
        raise IllegalOrder("6.26", f"{pair} are of different nationalities")
    if source.hex is None or counter.formation.id not in state.arrived():
        raise IllegalOrder("6.26", "Steps change formation only on the map, once both have come")


def _check_not_aimed(state: State, id_: str) -> None:
    mission = state.mission
    if mission and any(aim.unit == id_ for aim in mission.support + mission.guns + mission.defence):
        raise IllegalOrder(
            "6.2", f"{id_} has declared its fire, and must wait for the attack to end"
        )


def _check_same_part(state: State, source: Unit, receiver: Counter) -> None:
    """Refuse to move steps into or out of an attack, or in among those that may advance."""
    mission = state.mission
    if mission is None or not mission.activity.attack:
        return
    for rule, part, what, unrelated in (
        ("11.81", mission.units, "is in this attack", True),
        ("11.72", mission.firers, "fired on the objective", False),
    ):
        if (source.id in part) != (receiver.id in part):
            raise IllegalOrder(
                rule,
                f"Only one of {source.id} and {receiver.id} {what}",
                "They may exchange steps before the attack or after it.",
                unrelated=unrelated,
            )


def _check_new_dummy(state: State, source: Unit, counter: Counter, change: Reorganisation) -> None:
    whole = not change.leaves_dummy or change.steps == source.steps
    if counter.id in state.units or counter.formation != source.formation or not whole:
        raise IllegalOrder(
            "6.41", "A dummy is split off onto a spare counter of the same formation"
        )
    check_dummy_free(state, source.side)
    if source.hex and beside(state, source.side.enemy, source.hex):
        raise IllegalOrder(
            "6.42", "A dummy next to the enemy would be removed at once", secret=True
        )


def _transfer_charges(state: State, source: Unit, counter: Counter) -> list[Cost]:
    """A point for each unit that receives steps from other formations, however many (6.26)."""
    if source.formation == counter.formation or counter.id in state.tracks.receivers:
        return []
    sources = command_points.sources_for(state, counter.formation, [source.hex])
    return [Cost(source.hex, frozenset({(point_cost(state), sources)}))]


def _reorganise(play: Play, change: Reorganisation) -> Procedure[None]:
    state = play.state
    source = state.units[change.source]
    counter = state.scenario.forces.counters[change.receiver]
    charges = _transfer_charges(state, source, counter)
    yield from command_points.pay(play, charges)
    if charges and not state.rules_before(3):
        state.tracks.receivers.add(counter.id)
    how: Literal["split", "merge", "transfer"] = "transfer"
    if counter.id not in state.units:
        how = "split"
        new = Unit(counter, source.hex, 0, contingent=source.contingent, marks=source.marks)
        _lay_beneath(state, source, new)
    receiver = state.units[counter.id]
    source.steps -= change.steps
    receiver.steps += change.steps
    _share_status(state, source, receiver, new=how == "split")
    if source.steps == 0 and not change.leaves_dummy:
        how = "merge"
        take_off(state, source)
    if source.hex:
        make_contact(state)
        play.log(Reorganised(source.side, how, source.id, receiver.id, source.hex, change.steps))


def _lay_beneath(state: State, source: Unit, new: Unit) -> None:
    order = list(state.units.values())
    order.insert(order.index(source) + 1, new)
    state.units = {unit.id: unit for unit in order}


def _share_status(state: State, source: Unit, receiver: Unit, *, new: bool) -> None:
    """Give both units whatever either has done this turn (6.25)."""
    pair = (source, receiver)
    source.used = receiver.used = source.used or receiver.used
    source.fired = receiver.fired = source.fired or receiver.fired
    source.fired_from = receiver.fired_from = next(
        (unit.fired_from for unit in pair if unit.fired_from == source.hex), None
    )
    marker_effects.share(source, receiver)
    if (mission := state.mission) is None:
        return
    if source.id in mission.flown and (new or receiver.id in mission.units):
        mission.flown.setdefault(receiver.id, mission.flown[source.id])
    if new:
        for group in (mission.units, mission.firers):
            if source.id in group:
                group.append(receiver.id)
    if any(unit.id in mission.moved for unit in pair):
        mission.moved += [u.id for u in pair if u.id in mission.units and u.id not in mission.moved]
    if (source.id in mission.units) != (receiver.id in mission.units):
        source.used = receiver.used = True  # steps of a mission group never get a second mission
    mission.observers += [(hq, receiver.id) for hq, id_ in mission.observers if id_ == source.id]
