"""The Strike Segment (21.2), and chapter 25's fire strikes."""

from dataclasses import replace

from engine import decisions
from engine.decisions import Decision, Topic
from engine.events import StrikeOpened
from engine.forces import Side
from engine.hexes import Hex
from engine.markers import FireStrike
from engine.orders import CuredBy, IllegalOrder
from engine.public_state import Phase
from engine.rules import fire, sorties
from engine.rules.advanced import (
    acquisition,
    aircraft,
    anti_aircraft,
    batteries,
    disruption,
    gas,
    helicopters,
    interdiction,
    mines,
)
from engine.rules.procedure import Play, Procedure
from engine.rules.reorganising import ask_for
from engine.rules.terrain import check_in_area
from engine.state import State

AnyStrike = (
    decisions.Bombardment
    | decisions.InterdictionStrike
    | decisions.GasStrike
    | decisions.MinePlacement
)


def segment_open(state: State) -> bool:
    return state.scenario.advanced and not state.tracks.missions_run


def check_segment(state: State) -> None:
    if not segment_open(state):
        raise IllegalOrder(
            "21.2",
            "Strikes come before the first mission of an activation",
            "Put this line just below `activate`.",
        )


def check_strike(state: State, side: Side, strike: AnyStrike) -> None:
    check_segment(state)
    check_in_area(state.scenario, strike.hex)
    match strike:
        case decisions.Bombardment():
            check_fire_strike(state, side, strike)
        case decisions.InterdictionStrike():
            interdiction.check_barrage(state, side, strike)
        case decisions.GasStrike():
            gas.check_strike(state, side, strike)
        case decisions.MinePlacement():
            mines.check_strike(state, side, strike)


def conduct(play: Play, side: Side, strike: AnyStrike) -> Procedure[None]:
    match strike:
        case decisions.Bombardment():
            yield from _fire_strike(play, side, strike)
        case decisions.InterdictionStrike():
            interdiction.lay_barrage(play, side, strike)
        case decisions.GasStrike():
            yield from gas.strike(play, side, strike)
        case decisions.MinePlacement():
            yield from mines.strike(play, side, strike)


def check_fire_strike(state: State, side: Side, strike: decisions.Bombardment) -> None:
    """Check a fire strike's target, and its guns, helicopter and aircraft (25.11 to 25.16)."""
    hex_, guns, helicopter, air = strike.hex, strike.guns, strike.helicopter, strike.air_points
    if not state.stack(hex_, side.enemy):
        raise IllegalOrder("25.11", f"{hex_} holds no enemy unit to strike", curable=CuredBy.TIME)
    if hex_ in state.tracks.struck:
        raise IllegalOrder(
            "25.11", f"{hex_} has had its one fire strike of this segment", curable=CuredBy.TIME
        )
    if state.tracks.phase is Phase.SETUP and (guns or helicopter or not air):
        raise IllegalOrder(state.scenario.id, "Strikes before play are by aircraft alone")
    if guns and air:
        raise IllegalOrder("25.16", "Guns and aircraft never take part in the same strike")
    if helicopter and air and side is Side.PACT:
        raise IllegalOrder("25.15", "Only NATO's helicopters strike together with aircraft")
    if guns or not (helicopter or air):
        batteries.check_battery(state, side, guns, hex_)
    if helicopter:
        helicopters.check_attacker(state, side, helicopter)
    if air:
        aircraft.check_call(state, side, air)


def targets_in(state: State, hex_: Hex) -> tuple[decisions.Target, ...]:
    """The units under a strike. Before play, only some formations have taken cover (31.63)."""
    targets = fire.targets_of(state, state.stack(hex_), decisions.FireKind.STRIKE)
    if state.tracks.phase is not Phase.SETUP:
        return targets
    units, alert = state.units, state.stage.formations
    return tuple(
        t if units[t.unit].formation.id in alert else replace(t, defense=units[t.unit].kind.defense)
        for t in targets
    )


def _fire_strike(play: Play, side: Side, order: decisions.Bombardment) -> Procedure[None]:
    """Resolve a fire strike (25.2). Before play it meets no flak and needs no spotter (31.63)."""
    state, tracks, hex_ = play.state, play.state.tracks, order.hex
    tracks.struck.add(hex_)
    tracks.strike = FireStrike(side, hex_, order.guns, order.helicopter)
    play.log(StrikeOpened(side, hex_, order.guns, order.helicopter, order.air_points))
    shots = batteries.fire(state, order.guns)
    if order.air_points:
        yield from aircraft.call(play, side, order.air_points)
    if order.helicopter:
        decision = Decision(Topic.HELI, side, hex_, (order.helicopter,), (hex_,))
        if launch := (yield from ask_for(play, decision, decisions.Launch)):
            helicopters.take_off(play, launch)
    if tracks.phase is Phase.SETUP:
        acquisition.acquire_before_play(play, side, hex_)
        acquired = True
    else:
        yield from anti_aircraft.engage(play, side.enemy)
        acquired = yield from acquisition.attempt(play, hex_)
    tracks.strike = replace(state.strike, acquired=acquired)
    shots += sorties.shots(state, side, hex_)
    if fire.total_strength(shots):
        targets = targets_in(state, hex_)
        hits = fire.roll_for_hits(
            play, side, decisions.FireKind.STRIKE, hex_, shots, targets, acquired=acquired
        )
        yield from disruption.absorb(play, targets, hits)
    close(state)


def close(state: State) -> None:
    state.tracks.strike = None
    sorties.bring_home(state)


def before_play(play: Play, side: Side) -> Procedure[None]:
    while strike := (yield from ask_for(play, Decision(Topic.STRIKE, side), decisions.Bombardment)):
        yield from _fire_strike(play, side, strike)
    play.state.tracks.struck = set()
