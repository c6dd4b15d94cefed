"""Builds the question that a player is sent for a decision, with answers ready to send."""

from dataclasses import replace
from random import Random

from engine import decisions
from engine import orders as o
from engine.advice.options import options
from engine.briefing import Question
from engine.decisions import Activity, Decision, Topic
from engine.forces import Altitude, FlightMode
from engine.interpreting.air import strike_odds
from engine.interpreting.deployment import (
    offered_bridges,
    offered_minefields,
    offered_placements,
    offered_positions,
)
from engine.interpreting.interpret import interpret
from engine.orders import ALL, PlayOrder
from engine.policies.defaults import default_orders
from engine.policies.halting import way_out
from engine.rules.advanced import aircraft
from engine.rules.night import point_cost
from engine.rules.procedure import allowed
from engine.scenario import Stock
from engine.state import State

_MOST_QUICK_ANSWERS = 8


def question(state: State, decision: Decision, rng: Random | None = None) -> Question:
    """The question for a decision. `rng`, the side's secret, picks the offered dummy minefields."""
    asked = options(state, decision)
    quick = [each for each in _one_liners(asked) if allowed(interpret, state, decision, each)]
    offered = _offered(state, decision, quick, rng or Random(0))
    if len(offered) == 1 and offered[0] not in quick:
        quick.insert(0, offered[0])
    return replace(asked, offered=tuple(offered), quick=tuple(quick[:_MOST_QUICK_ANSWERS]))


def _offered(
    state: State, decision: Decision, quick: list[PlayOrder], rng: Random
) -> list[PlayOrder]:
    match decision.topic:
        case Topic.PLACE:
            placements = offered_placements(state, decision.side)
            return [*map(_as_order, placements), o.Word("end")]
        case Topic.BUILD if bridges := offered_bridges(state, decision.side):
            return [o.Build(bridge) for bridge in bridges]
        case Topic.DIG if hexes := offered_positions(state, decision.side):
            return [o.AtHex(Topic.DIG, hex_) for hex_ in hexes]
        case Topic.LAY if minefields := offered_minefields(state, decision.side):
            dummies = rng.sample([mining.dummy for mining in minefields], len(minefields))
            return list(map(o.Lay, sorted(mining.hex for mining in minefields), dummies))
        case Topic.STRIKE if strikes := _opening_strikes(state, decision):
            return strikes
        case Topic.ACTIVATE:
            return [quick[1]]
        case Topic.HALT:
            return [way_out(state, decision) or o.Proceed()]
        case topic if topic in decisions.STANDING_TOPICS:
            return default_orders(state, decision)
    return quick[:1]


def _as_order(placement: decisions.Placement) -> o.Place:
    group, area, steps = o.Group((placement.unit,)), o.Area((placement.hex,)), placement.steps
    return o.Place(group, area, steps=steps or None, dummy=not steps)


def _opening_strikes(state: State, decision: Decision) -> list[PlayOrder]:
    """As many strikes as the points allow, on the hexes where each would kill the most."""
    side, cost, tracks = decision.side, point_cost(state), state.tracks
    points = min(
        state.stage.count - tracks.dug, tracks.stock(Stock.AIR, aircraft.caller(state, side))
    )
    hexes = sorted({unit.at for unit in state.on_map(side.enemy)} - tracks.struck) * (
        points >= cost
    )
    hexes.sort(
        key=lambda h: -strike_odds(state, side, decisions.Bombardment(h, air_points=cost), {}).kills
    )
    return [o.Strike(hex_, air=True) for hex_ in hexes[: points // cost]]


def _one_liners(asked: Question) -> list[PlayOrder]:
    """Answers worth a link, the plainest first. Some may prove illegal."""
    decision, everyone = asked.decision, o.Group((ALL,))
    topic, none = decision.topic, o.Decline(decision.topic)
    match topic:
        case Topic.PLACE:
            return []
        case Topic.BLOW:
            return [none, o.Blow()]
        case Topic.PLAN:
            return [o.Plan(everyone, Activity.MARCH), o.Plan(everyone, None)]
        case Topic.ACTIVATE:
            return [o.Word("pass"), *map(o.Activate, asked.names)]
        case Topic.MISSION:
            return [o.Word("end")]
        case Topic.REACT:
            return [none, *(o.Move(topic, o.Group((id_,))) for id_ in asked.names)]
        case Topic.RETREAT | Topic.DIVERT:
            return [none, *(o.AtHex(topic, hex_) for hex_ in asked.hexes)]
        case Topic.HALT:
            return [o.Proceed(), o.Halt()]
        case Topic.RAZE:
            return [none, o.AtHex(topic, decision.hex)]
        case Topic.SUPPORT | Topic.GUNS | Topic.DEFEND:
            return [none, o.Direct(topic, everyone)]
        case Topic.SHOOT | Topic.FIRE:
            return [none, o.Choose(topic, everyone)]
        case Topic.LEAD | Topic.TOP | Topic.ADVANCE | Topic.SPOTTER:
            return [
                none,
                *(o.Choose(topic, o.Group((id_,))) for id_ in asked.names[:_MOST_QUICK_ANSWERS]),
            ]
        case Topic.JAM if decision.hex:
            return [none, *map(o.Jam, asked.jammers)]
        case Topic.JAM:
            return [
                none,
                *(o.Jam(regiment=id_) for id_ in asked.names),
                *(o.Jam(hex=h) for h in asked.hexes),
            ]
        case Topic.COVER | Topic.HELI:
            modes = (FlightMode.STANDOFF, FlightMode.GUNNERY)
            return [none, *(o.Send(topic, id_, mode) for id_ in asked.names for mode in modes)]
        case Topic.AIR:
            modes = (FlightMode.BOMBING, FlightMode.STANDOFF)
            return [o.Send(topic, None, mode, altitude) for mode in modes for altitude in Altitude]
        case Topic.ABORT:
            return [o.Abort(whole=True), o.Abort(whole=False)]
        case Topic.DISRUPT:
            return [none, o.AtHex(topic)]
        case Topic.DECONTAMINATE:
            return [none, *(o.Work(decisions.Task.DECONTAMINATE, hex_) for hex_ in asked.hexes)]
        case Topic.PAY:
            return [*map(o.Pay, decision.ways)]
    return [none]
