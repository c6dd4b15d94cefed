"""Air support points, and the air units that they call (25.3)."""

from dataclasses import replace

from engine.decisions import AIR_UNIT, Decision, Launch, Topic
from engine.events import AirCalled
from engine.forces import Airframe, Altitude, FlightMode, Side
from engine.orders import CuredBy, IllegalOrder
from engine.phrases import counted
from engine.public_state import Phase
from engine.rules import sorties
from engine.rules.night import point_cost
from engine.rules.procedure import Play, Procedure, require
from engine.scenario import Stock
from engine.state import State, add_to

MOST_POINTS_A_TURN = 3
WITH_A_HELICOPTER = (FlightMode.BOMBING, Altitude.LOW)
_EXTRA_STEPS = 2


def caller(state: State, side: Side) -> str:
    """The nation whose points are spent: the active formation's or, before play, the richest."""
    if state.tracks.active:
        return state.active.nation
    nations = [nation for nation, own in state.scenario.forces.nations.items() if own is side]
    return max(nations, key=lambda nation: state.tracks.stock(Stock.AIR, nation))


def shortfall(state: State, side: Side, points: int) -> int:
    """The points that would cost victory points (25.31)."""
    return max(0, points - state.tracks.stock(Stock.AIR, caller(state, side)))


def check_call(state: State, side: Side, points: int) -> None:
    """Check the points of an air call (25.32). Strikes before play have a budget (31.63)."""
    tracks, nation, least = state.tracks, caller(state, side), point_cost(state)
    if nation not in state.scenario.forces.air_calls:
        raise IllegalOrder("25.72", "Your side has no aircraft to call")
    if points not in (least, least + 1):
        reason = f"An air call now costs {counted(least, 'point')}, or {least + 1} for more steps"
        raise IllegalOrder("25.32", reason)
    if tracks.phase is Phase.SETUP:
        left = min(state.stage.count - tracks.dug, tracks.stock(Stock.AIR, nation))
        if points > left:
            raise IllegalOrder("25.31", f"You have {counted(left, 'air point')} left before play")
    elif (spent := tracks.air_spent.get(nation, 0)) + points > MOST_POINTS_A_TURN:
        raise IllegalOrder(
            "25.32",
            f"A nation spends at most {MOST_POINTS_A_TURN} air points a turn, and {spent} are gone",
        )


def arrival(state: State, side: Side, points: int, roll: int) -> tuple[Airframe, int]:
    """The aircraft and steps that a roll brings on the Air Call Table (25.72, 24.33)."""
    forces = state.scenario.forces
    column = forces.air_calls[caller(state, side)]
    row = min(len(column), max(1, roll - state.tracks.air_hits.get(side, 0)))
    type_, steps = column[row - 1]
    return forces.aircraft[type_], steps + _EXTRA_STEPS * (points > point_cost(state))


def call(play: Play, side: Side, points: int) -> Procedure[None]:
    """Roll the present strike's air call, and place the aircraft that come (25.33 to 25.36)."""
    state, tracks = play.state, play.state.tracks
    strike, nation, overdrawn = state.strike, caller(state, side), shortfall(state, side, points)
    roll = play.roll()
    type_, steps = arrival(state, side, points, roll)
    tracks.add_stock(Stock.AIR, nation, overdrawn - points)
    if overdrawn:
        add_to(tracks.overdrawn, side, overdrawn)
    if tracks.phase is Phase.SETUP:
        tracks.dug += points
    else:
        add_to(tracks.air_spent, nation, points)
    tracks.strike = replace(strike, aircraft=type_.id, air_steps=steps)
    play.log(
        AirCalled(side, nation, overdrawn, roll, tracks.air_hits.get(side, 0), type_.id, steps)
    )
    launch = yield from require(Decision(Topic.AIR, side, strike.hex, hexes=(strike.hex,)), Launch)
    sorties.send_up(play, type_, launch, steps)


def called(state: State) -> Airframe:
    assert state.strike.aircraft is not None
    return state.scenario.forces.aircraft[state.strike.aircraft]


def check_launch(state: State, decision: Decision, launch: Launch) -> None:
    if launch.unit != AIR_UNIT:
        raise IllegalOrder(
            "25.36", "It is the air unit that is to be placed", curable=CuredBy.AIRCRAFT
        )
    if state.strike.helicopter and (launch.mode, launch.altitude) != WITH_A_HELICOPTER:
        raise IllegalOrder("25.35", "Aircraft that strike with a helicopter bomb from low altitude")
    sorties.check_station(state, called(state), launch, decision.hexes)
