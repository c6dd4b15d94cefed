"""Random standing and lasting orders, and the short ways to write other orders."""

from collections.abc import Sequence
from random import Random

from engine import orders as o
from engine.briefing import Briefing
from engine.decisions import ADVANCED_TOPICS, STANDING_TOPICS, Task, Topic
from engine.orders import Order, Route
from engine.public_state import Phase
from engine.rules import reconstitution
from engine.state import State
from pbem.bot.random_player import order_parts
from pbem.bot.random_player.order_parts import one_in, some


def standing(rng: Random, state: State, briefing: Briefing, mail: Sequence[Order]) -> list[Order]:
    """Perhaps a standing order. Each is soon cancelled, so it decides little of a game."""
    given = [number for number, order in briefing.standing if order.order or order.topic]
    if given and one_in(rng, 4):
        return [o.Cancel(rng.choice(given))]
    if not one_in(rng, 8):
        return []
    topics = [t for t in STANDING_TOPICS if state.scenario.advanced or t not in ADVANCED_TOPICS]
    answers = [
        order
        for order in mail
        if not isinstance(order, o.Conditional | o.Defer | o.Standing | o.Next | o.Cancel | o.Stop)
        if o.topic_of(order) in topics
    ]
    conditions = (order_parts.condition(rng, state),) if one_in(rng, 3) else ()
    if answers:
        return [o.Standing(rng.choice(answers), conditions=conditions)]
    units = some(rng, state.on_map(briefing.view.side), 1)
    names = [None, None, *(name for unit in units for name in (unit.id, unit.formation.id))]
    name, topic, mode = rng.choice(names), rng.choice(topics), rng.choice(list(o.Mode))
    hex_ = units[0].hex if units and not name and one_in(rng, 3) else None
    return [o.Standing(None, topic, mode, name, hex_, conditions)]


def lasting(rng: Random, state: State, briefing: Briefing) -> list[Order]:
    """Perhaps a march that goes on, or an order to sit, for a unit or a formation."""
    if briefing.lasting and one_in(rng, 8):
        return [o.Cancel(rng.choice(briefing.lasting)[0])]
    units = state.on_map(briefing.view.side)
    if not (units and one_in(rng, 12)):
        return []
    unit = rng.choice(units)
    group = o.Group((rng.choice([unit.id, unit.formation.id]),))
    if one_in(rng, 3):
        return [o.Sit(group)]
    enemies = sorted(state.hexes_held(unit.side.enemy))
    goal = o.Area((rng.choice(enemies or sorted(state.scenario.area)),))
    return [o.MarchOn(group, Route(how=o.Approaching.TOWARD, goal=goal))]


def rare_questions(state: State, briefing: Briefing) -> list[Order]:
    """Orders to be asked about rare things: a blocked entry, an abort, a reaction by air."""
    fliers = {unit.formation.id for unit in state.on_map(briefing.view.side) if unit.kind.airmobile}
    wanted = [o.Standing(None, Topic.DIVERT, o.Mode.ASK)]
    if state.scenario.advanced:
        wanted.append(o.Standing(None, Topic.ABORT, o.Mode.ASK))
        wanted += [
            o.Standing(None, Topic.REACT, o.Mode.ASK, formation) for formation in sorted(fliers)
        ]
    given = [order for _, order in briefing.standing]
    return [order for order in wanted if order not in given]


def sealed_returns(state: State, briefing: Briefing) -> list[Order]:
    """A sealed order that says where a lost HQ returns, given in every other turn."""
    asks = any(order == o.Standing(mode=o.Mode.ASK) for _, order in briefing.standing)
    early = state.tracks.phase is Phase.MISSION and state.tracks.turn % 2 == 0
    due = reconstitution.due(state, briefing.view.side)
    if not (asks and early and due) or briefing.sealed:
        return []
    hex_ = reconstitution.subordinate_hexes(state, due[0])[0]
    return [o.Next(o.Moment.BOOKKEEPING), o.Restore(due[0], hex_)]


def in_short(rng: Random, order: Order) -> Order:
    """An order, or at random its short form, whose meaning depends on its place in the mail."""
    match order:
        case o.Move(route=route) if route.by_air and route.goal and one_in(rng, 2):
            return o.Fly(order.group, Route(how=route.how, goal=route.goal), order.share)
        case o.Work(Task.BUILD, bridge=bridge, unit=None) if bridge:
            return o.Build(bridge)
        case o.Work(Task.DIG, unit=None):
            return o.AtHex(Topic.DIG, order.hex)
        case o.Work(Task.LAY | Task.LAY_DUMMY, hex_, unit=None) if hex_:
            return o.Lay(hex_, dummy=order.task is Task.LAY_DUMMY)
    return order
