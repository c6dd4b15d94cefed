"""Every field of a game, and whether the rules hide it from the enemy.

This is taken from the rulebook and the rulings, and not from the code that it checks.
"""

from dataclasses import fields

from engine.decisions import Aim
from engine.dice import PUBLIC
from engine.forces import Side
from engine.game import _Saved
from engine.hexes import neighbours
from engine.markers import (
    FireStrike,
    Flight,
    GasZone,
    Interdiction,
    Marks,
    Minefield,
    Sortie,
    Volley,
)
from engine.order_queue.pending import PendingOrders
from engine.public_state import Markers, Mission, Pause, Tracks
from engine.rules.planning import cost
from engine.state import State, Unit

SECRET = {
    State: {
        "units": "order of writing",  # but for the order within a stack (9.24)
        "waiting": "arrivals",  # 19.25
        "plan": "plan",  # 4.43, and with it the Pact's command points (5.22)
        "real_crossings": "crossings",  # they would show a dummy (6.42)
        "earmarks": "positions to dig",  # 31.37
        "lifted": "transport used",  # 30.13 counts it in steps
        "secrets": "steps",  # they would tell how the referee shared the steps out
    },
    Unit: {"steps": "steps"},  # 6.32, and no steps make a dummy (6.41)
    Mission: {"travel": "waiting lines"},  # the rest of a move is yet to be seen (8.15)
    Aim: {"steps": "shares of guns"},  # 13.12
    Minefield: {"dummy": "mines"},  # 29.13
    Interdiction: {"value": "interdiction"},  # 26.2
    Flight: {"steps": "helicopter steps"},  # 23.11
    PendingOrders: {field.name: "waiting lines" for field in fields(PendingOrders)}
    | dict.fromkeys(("standing", "standing_issued"), "standing orders")
    | {"sealed": "sealed orders"},
    _Saved: {
        "answers_given": "his mail",
        "unreported": "his mail",
        "dice_used": "secret rolls",  # 29.24. It also holds the "dice to come".
    },
}
"""For each field that the enemy may not know, the kind of secret that twins vary it under."""

OPEN = {
    State: "scenario tracks markers mission seen flights",
    Unit: "counter hex used fired fired_from contingent marks",
    Marks: "jammed disrupted contaminated immune worked",
    Tracks: """turn phase stage to_act active missions_run activated regiments_run passes dug spent
        shattered lost_hqs resting_dummies losses exited diverted crossings triggered chemical
        attached jams jammed ew_used ew_lost strike struck volleys stocks air_spent overdrawn
        air_hits helicopters_lost transport_lost flown_in receivers rules""",
    Markers: """blown no_charges pact_cities positions built obstacles mines interdictions gas
        sorties""",
    Mission: """side activity objective bridge step units moved leads paid defenders reacted_from
        support observers guns defence firers hits flown silence pause""",
    Pause: "cause units spent under_way",
    Aim: "unit target hq kind",
    Minefield: "hex side shown",
    Interdiction: "hex side shown",
    GasZone: "hex persistent",
    Flight: "unit side ready",
    Sortie: "unit side airframe hex steps profile",
    FireStrike: "side hex guns helicopter aircraft air_steps acquired",
    Volley: "target hex strength landing",
    _Saved: "snapshot answers rolls dice_floor desks invited notebooks pending position format",
}
"""What lies on the table, follows from what does, or only holds or leads to the fields above."""


def beside(hexes):
    return {other for hex_ in hexes for other in neighbours(hex_)}


def in_sight(state, viewer):
    """The enemy units whose step markers the viewer may look at (6.32)."""
    near = beside(state.hexes_held(viewer))
    return [unit for unit in state.on_map(viewer.enemy) if unit.hex in near]


def secrets(game, owner):
    """By kind, what a side keeps from its enemy."""
    state, saved, desk = game.state, game._saved, game._saved.desks[owner]
    markers, mission, on_map = state.markers, state.mission, state.on_map(owner)
    plan = state.plan if owner is Side.PACT else {}
    off_map = {id_: u.steps for id_, u in state.units.items() if u.side is owner and not u.hex}
    return {
        "steps": {unit.id: unit.steps for unit in on_map},
        "dummies": {unit.id for unit in on_map if unit.dummy},
        "arrivals": off_map,
        "order of writing": ([unit.id for unit in on_map], list(markers.mines)),
        "plan": plan,
        "command points": sum(cost(state, *plot) for plot in plan.items()),
        "crossings": {crossing for crossing in state.real_crossings if crossing[0] is owner},
        "positions to dig": state.earmarks.get(owner),
        "transport used": state.lifted.get(owner, 0),
        "shares of guns": mission and mission.guns,
        "mines": {hex_: m.dummy for hex_, m in markers.mines.items() if m.side is owner},
        "interdiction": [m for m in markers.interdictions if m.side is owner],
        "helicopter steps": {id_: f.steps for id_, f in state.flights.items() if f.side is owner},
        "standing orders": (desk.standing, desk.lasting),
        "sealed orders": desk.sealed,
        "waiting lines": (desk.lines, desk.riders, desk.held, desk.stops),
        "his mail": (saved.answers_given, len(saved.unreported[owner])),
        "secret rolls": saved.dice_used.get(str(owner), 0),
        "dice to come": saved.dice_used.get(PUBLIC, 0),
    }


def differences(game, twin, owner):
    """The kinds of secret in which two games really differ."""
    theirs = secrets(twin, owner)
    return {kind for kind, secret in secrets(game, owner).items() if secret != theirs[kind]}
