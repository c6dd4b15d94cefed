"""A whole random mail: the present answer, and sometimes sealed blocks."""

from itertools import takewhile
from random import Random

from engine import orders as o
from engine.advice.options import options
from engine.briefing import Briefing, Question
from engine.decisions import Activity, Task, Topic
from engine.hexes import distance, hexside, neighbours
from engine.order_queue.line_roles import CONTINUE, END, SKIP
from engine.orders import Group, Order
from engine.rules import bridges, deployment
from engine.rules.advanced import engineers
from engine.rules.counters import spare_counters
from engine.state import State, Unit
from engine.visibility.assumed import assume
from pbem.bot.activations import attachable
from pbem.bot.mail_draft import DRAFTED, MailDraft
from pbem.bot.random_player import mission_answers, missions, order_parts, standing_orders, strikes
from pbem.bot.random_player.defence_plan import plan_lines
from pbem.bot.random_player.order_parts import one_in, some

_BUSY_TURN = 3
_PLOTS = (*[Activity.HASTY] * 3, *[Activity.ASSAULT] * 2, *[Activity.MARCH] * 2, Activity.RESERVE)


def any_mail(briefing: Briefing, rng: Random) -> list[Order]:
    state = assume(briefing.view)
    orders = _play_orders(briefing, state, rng)
    if not orders:
        return []
    present = list(takewhile(lambda order: not isinstance(order, o.Next), orders))
    standing = standing_orders.standing(rng, state, briefing, present)
    standing = standing or standing_orders.rare_questions(state, briefing)
    standing += standing_orders.lasting(rng, state, briefing)
    standing += plan_lines(rng, state, briefing)
    orders += standing_orders.sealed_returns(state, briefing)
    return [*(standing_orders.in_short(rng, order) for order in orders), *standing]


def _play_orders(briefing: Briefing, state: State, rng: Random) -> list[Order]:
    asked = briefing.question
    assert asked is not None
    if (replies := [word for word in (CONTINUE, SKIP) if word in asked.quick]) and one_in(rng, 2):
        return [rng.choice(replies)]
    if asked.decision.topic not in DRAFTED:
        return mission_answers.answer(rng, state, asked)
    draft = MailDraft(briefing.view)
    _write_move(draft, rng)
    while draft.orders and not draft.asks(Topic.MISSION) and _goes_on(draft, rng):
        draft.seal()
        _write_move(draft, rng)
    if briefing.sealed and one_in(rng, 5):
        draft.orders.append(o.Cancel(moment=rng.choice(briefing.sealed).moment))
    return draft.orders


def _goes_on(draft: MailDraft, rng: Random) -> bool:
    """Whether to seal another move. Engineers follow reserve moves, or they would seldom work."""
    reserves = any(o.topic_of(order) is Topic.REDEPLOY for order in draft.orders[-1:])
    if one_in(rng, 3):
        return draft.wait() is not None
    return reserves and draft.wait() is Topic.ENGINEER


def _write_move(draft: MailDraft, rng: Random) -> None:
    assert draft.decision is not None
    asked = options(draft.state, draft.decision)
    match topic := draft.decision.topic:
        case Topic.BLOW:
            _blow(draft, rng, asked)
        case Topic.PLACE:
            _deploy(draft, rng)
        case Topic.BUILD:
            for bridge in some(rng, asked.bridges):
                draft.attempt(o.Build(bridge))
        case Topic.DIG:
            for hex_ in some(rng, asked.hexes, 9):
                draft.attempt(o.AtHex(topic, hex_))
        case Topic.LAY:
            _lay_mines(draft, rng)
        case Topic.STRIKE:
            strikes.before_play(draft, rng)
        case Topic.ENGINEER:
            _engineer_jobs(draft, rng)
        case Topic.PLAN:
            _plan(draft, rng, asked)
        case Topic.MARCH:
            missions.form_arrivals(draft, rng)
            missions.travels(draft, rng, topic, Activity.MARCH, 9)
        case Topic.REDEPLOY:
            missions.travels(draft, rng, topic, Activity.RESERVE, 3)
            for hex_ in some(rng, asked.hexes) if asked.hexes and one_in(rng, 2) else ():
                draft.attempt(o.AtHex(Topic.DIG, hex_))
        case Topic.ACTIVATE if _passes(rng, draft.state):
            draft.attempt(o.Word("pass"))
        case Topic.ACTIVATE:
            attached = rng.choice([None, *attachable(draft.state, draft.side) * 2])
            draft.attempt(o.Activate(rng.choice(asked.names), attached))
            if one_in(rng, 6):
                condition = order_parts.condition(rng, draft.state)
                draft.orders.append(o.Stop((condition,) * rng.randrange(2)))
            missions.activation(draft, rng)
        case Topic.MOVE:
            attack, units = draft.state.current, missions.free_units(draft)
            missions.go_in(draft, rng, (), attack.activity, units, attack.objective, attack.bridge)
        case Topic.MISSION:
            missions.activation(draft, rng)
    draft.finish(topic)


def _passes(rng: Random, state: State) -> bool:
    """Whether to pass. That is likely after a few activations, to keep large scenarios quick."""
    return one_in(rng, 12) if len(state.tracks.activated) < _BUSY_TURN else not one_in(rng, 4)


def _blow(draft: MailDraft, rng: Random, asked: Question) -> None:
    if asked.bridges:
        first, last = rng.choice(asked.bridges), rng.choice(asked.bridges)
        blows = [
            o.Blow(),
            o.Blow(tuple(some(rng, asked.bridges))),
            o.Blow(stretches=((first, last),)),
        ]
        draft.attempt(*rng.sample(blows, rng.randrange(2)))


def _plan(draft: MailDraft, rng: Random, asked: Question) -> None:
    for regiment in some(rng, asked.names, 2 * len(asked.names)):
        draft.attempt(o.Plan(Group((regiment,)), rng.choice([*_PLOTS, Activity.RESERVE, None])))
    if one_in(rng, 4):
        draft.attempt(o.Plan(Group((o.ALL,)), Activity.MARCH))
    fliers = {unit.formation.id for unit in draft.state.on_map(draft.side) if unit.kind.airmobile}
    for regiment in sorted(fliers.intersection(asked.names)):
        if one_in(rng, 2):  # so that it may react by air
            draft.attempt(o.Plan(Group((regiment,)), Activity.RESERVE))


def _deploy(draft: MailDraft, rng: Random) -> None:
    """Place some counters near the enemy or his entry, and the rest as the referee offers."""
    scenario = draft.state.scenario
    theirs = [
        c.zones[0].hexes for c in scenario.contingents if c.side is not draft.side and not c.by_air
    ]
    for waiting in some(rng, deployment.undeployed(draft.state), 8):
        zone = sorted(rng.choice(scenario.contingents[waiting.contingent].zones).hexes)
        enemy = rng.choice(sorted(rng.choice(theirs or [scenario.area])))
        area = o.Area((min(some(rng, zone, 60), key=lambda hex_: distance(hex_, enemy)),))
        formation = Group((scenario.forces.pools[waiting.pool].formation.id,))
        for id_ in spare_counters(draft.state, waiting.pool)[:1]:
            one = Group((id_,))
            places = [
                o.Place(one, area),
                o.Place(one, area, steps=rng.randint(1, waiting.steps)),
                o.Place(one, area, dummy=True),
                o.Place(formation, area, near=True),
            ]
            draft.attempt(rng.choice(places))
    if not draft.attempt(o.Place(), END):
        draft.orders.clear()


def _lay_mines(draft: MailDraft, rng: Random) -> None:
    """Lay minefields on roads, where they are likely to be met."""
    state, stage = draft.state, draft.state.stage
    assert stage.zone is not None
    roads = sorted(stage.zone.hexes.intersection(state.board.road_in))
    for hex_ in some(rng, roads, stage.count + stage.dummies):
        draft.attempt(o.Lay(hex_, dummy=one_in(rng, 2)))


def _engineer_jobs(draft: MailDraft, rng: Random) -> None:
    for engineer in engineers.eligible(draft.state, draft.side):
        if not one_in(rng, 4):
            draft.attempt(rng.choice(_works(rng, draft.state, engineer)))


def _works(rng: Random, state: State, engineer: Unit) -> list[o.Work]:
    """An engineer's possible jobs. The rare ones are repeated, to make them likelier."""
    hex_, markers, unit = engineer.at, state.markers, rng.choice([engineer.id, None])
    tasks = [Task.SWEEP] * 4 if hex_ in markers.mines else [Task.LAY, Task.LAY_DUMMY]
    tasks += [Task.UNBLOCK] * 3 if hex_ in markers.obstacles else [Task.OBSTRUCT]
    works = [o.Work(task, hex_, unit=unit) for task in (*tasks, Task.DIG)]
    for side in (hexside(hex_, other) for other in neighbours(hex_)):
        if side in state.board.river_at and bridges.intact(state, side):
            works += [o.Work(Task.DEMOLISH, bridge=side, unit=unit)] * 4
        elif side in state.board.river_at:
            works += [o.Work(Task.BUILD, bridge=side, unit=unit)] * 2
    return works
