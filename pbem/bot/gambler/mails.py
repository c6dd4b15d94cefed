"""A whole random mail: the present answer, and sometimes sealed blocks."""

from random import Random

from engine.advice.options import options
from engine.briefing import Briefing, Question
from engine.clerk.kinds import CONTINUE, END
from engine.decisions import Activity, Topic
from engine.hexes import distance
from engine.orders import (
    ALL,
    Activate,
    Area,
    AtHex,
    Blow,
    Build,
    Cancel,
    Group,
    Order,
    Place,
    Plan,
    Stop,
    Word,
)
from engine.rules import setup
from engine.rules.steps import spare_counters
from engine.sight import assume
from pbem.bot.draft import DRAFTED, Draft
from pbem.bot.gambler import missions, picks, steps
from pbem.bot.gambler.picks import one_in, some

_PLOTS = (*[Activity.HASTY] * 3, *[Activity.ASSAULT] * 2, *[Activity.MARCH] * 2, Activity.RESERVE)


def any_mail(briefing: Briefing, rng: Random) -> list[Order]:
    """It never changes standing orders, so that they go on deciding what is asked."""
    asked = briefing.question
    assert asked is not None
    if briefing.held and one_in(rng, 2):
        return [CONTINUE]
    if asked.decision.topic not in DRAFTED:
        return steps.answer(rng, assume(briefing.view), asked)
    draft = Draft(briefing.view)
    _write_move(draft, rng)
    while draft.orders and not draft.asks(Topic.MISSION) and one_in(rng, 3) and draft.wait():
        draft.seal()
        _write_move(draft, rng)
    if briefing.sealed and one_in(rng, 5):
        draft.orders.append(Cancel(moment=rng.choice(briefing.sealed).moment))
    return draft.orders


def _write_move(draft: Draft, rng: Random) -> None:
    assert draft.decision is not None
    asked = options(draft.state, draft.decision)
    match topic := draft.decision.topic:
        case Topic.BLOW:
            _blow(draft, rng, asked)
        case Topic.PLACE:
            _deploy(draft, rng)
        case Topic.BUILD:
            for bridge in some(rng, asked.bridges):
                draft.attempt(Build(bridge))
        case Topic.DIG:
            for hex_ in some(rng, asked.hexes, 9):
                draft.attempt(AtHex(topic, hex_))
        case Topic.PLAN:
            _plan(draft, rng, asked)
        case Topic.MARCH:
            missions.form_arrivals(draft, rng)
            missions.travels(draft, rng, topic, Activity.MARCH, 9)
        case Topic.REDEPLOY:
            missions.travels(draft, rng, topic, Activity.RESERVE, 3)
            for hex_ in some(rng, asked.hexes) if asked.hexes and one_in(rng, 2) else ():
                draft.attempt(AtHex(Topic.DIG, hex_))
        case Topic.ACTIVATE if one_in(rng, 12):
            draft.attempt(Word("pass"))
        case Topic.ACTIVATE:
            draft.attempt(Activate(rng.choice(asked.names)))
            if one_in(rng, 6):
                draft.orders.append(Stop((picks.condition(rng, draft.state),) * rng.randrange(2)))
            missions.activation(draft, rng)
        case Topic.MOVE:
            attack, units = draft.state.current, missions.free_units(draft)
            missions.go_in(draft, rng, (), attack.activity, units, attack.objective, attack.bridge)
        case Topic.MISSION:
            missions.activation(draft, rng)
    draft.finish(topic)


def _blow(draft: Draft, rng: Random, asked: Question) -> None:
    if asked.bridges:
        first, last = rng.choice(asked.bridges), rng.choice(asked.bridges)
        blows = [Blow(), Blow(tuple(some(rng, asked.bridges))), Blow(stretches=((first, last),))]
        draft.attempt(*rng.sample(blows, rng.randrange(2)))


def _plan(draft: Draft, rng: Random, asked: Question) -> None:
    for regiment in some(rng, asked.names, 2 * len(asked.names)):
        draft.attempt(Plan(Group((regiment,)), rng.choice([*_PLOTS, Activity.RESERVE, None])))
    if one_in(rng, 4):
        draft.attempt(Plan(Group((ALL,)), Activity.MARCH))


def _deploy(draft: Draft, rng: Random) -> None:
    """Some counters by hand, close to where the enemy is or will come from; the rest as offered."""
    scenario = draft.state.scenario
    theirs = [
        c.zones[0].hexes for c in scenario.contingents if c.side is not draft.side and not c.by_air
    ]
    for waiting in some(rng, setup.undeployed(draft.state), 8):
        zone = sorted(rng.choice(scenario.contingents[waiting.contingent].zones).hexes)
        enemy = rng.choice(sorted(rng.choice(theirs or [scenario.area])))
        area = Area((min(some(rng, zone, 60), key=lambda hex_: distance(hex_, enemy)),))
        formation = Group((scenario.forces.pools[waiting.pool].formation.id,))
        for id_ in spare_counters(draft.state, waiting.pool)[:1]:
            one = Group((id_,))
            places = [
                Place(one, area),
                Place(one, area, steps=rng.randint(1, waiting.steps)),
                Place(one, area, dummy=True),
                Place(formation, area, near=True),
            ]
            draft.attempt(rng.choice(places))
    if not draft.attempt(Place(), END):
        draft.orders.clear()
