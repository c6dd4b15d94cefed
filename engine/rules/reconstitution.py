"""HQ reconstitution (5.4)."""

from engine.decisions import Decision, Placement, Topic
from engine.events import HqRestored
from engine.forces import Side
from engine.hexes import Hex
from engine.orders import IllegalOrder
from engine.rules import stacking
from engine.rules.counters import own_counter
from engine.rules.headquarters import superior
from engine.rules.intelligence import make_contact
from engine.rules.procedure import Play, Procedure
from engine.rules.reorganising import ask_for
from engine.state import State, Unit


def lose(state: State, hq: Unit) -> None:
    """Record a lost HQ. NATO's may return as this turn ends, the Pact's a turn later (5.41)."""
    state.tracks.lost_hqs[hq.id] = state.tracks.turn + (hq.side is Side.PACT)
    state.tracks.ew_lost |= state.scenario.jammers & {hq.id}  # 22.11


def subordinate_hexes(state: State, id_: str) -> list[Hex]:
    hq = state.scenario.forces.counters[id_]
    return sorted({unit.at for unit in state.on_map(hq.side) if superior(hq, unit.formation)})


def due(state: State, side: Side) -> list[str]:
    """The HQs that may return now, and have a subordinate to return to (5.42, 5.43)."""
    counters = state.scenario.forces.counters
    return sorted(
        id_
        for id_, turn in state.tracks.lost_hqs.items()
        if counters[id_].side is side and turn <= state.tracks.turn
        if subordinate_hexes(state, id_)
    )


def check_return(state: State, side: Side, placement: Placement) -> None:
    hq = own_counter(state, side, placement.unit)
    if hq.id not in state.tracks.lost_hqs:
        raise IllegalOrder("5.42", f"{hq.id} is not an eliminated HQ")
    if (turn := state.tracks.lost_hqs[hq.id]) > state.tracks.turn:
        raise IllegalOrder("5.41", f"{hq.id} cannot return before the end of turn {turn}")
    if placement.hex not in subordinate_hexes(state, hq.id):
        raise IllegalOrder("5.43", f"{placement.hex} holds no subordinate of {hq.id}")
    stacking.check_joining(state, placement.hex, [Unit(hq, placement.hex, 1)])


def return_hqs(play: Play, side: Side) -> Procedure[None]:
    state = play.state
    if not due(state, side):
        return
    while placement := (yield from ask_for(play, Decision(Topic.RESTORE, side), Placement)):
        del state.tracks.lost_hqs[placement.unit]
        hq = Unit(state.scenario.forces.counters[placement.unit], placement.hex, 1)
        stacking.put_on_top(state, [hq])
        play.log(HqRestored(side, hq.id, placement.hex))
        play.log_all(make_contact(state))
