"""The computer player that plays to win. It writes whole moves, and seals those that follow."""

from collections.abc import Collection
from random import Random

from engine.advice.deployment import offered_bridges, offered_positions
from engine.advice.options import options
from engine.briefing import Briefing
from engine.clerk.kinds import CONTINUE, opens_attack, strikes
from engine.decisions import Topic
from engine.orders import Activate, AtHex, Blow, Build, Order
from engine.policies.questions import question
from engine.rules.missions import ready_formations
from engine.view import Phase
from pbem.bot import activations, works
from pbem.bot.demolitions import bridges_to_blow
from pbem.bot.draft import DRAFTED, Draft
from pbem.bot.fights import ALL_GUNS
from pbem.bot.plans import plan


def present_answer(briefing: Briefing, rng: Random) -> list[Order]:
    """The answer to the present question alone, up to the end of an activation.

    Reserve moves bring the engineers' orders with them.
    """
    return _orders(briefing, rng, sealing=False)


def whole_mail(briefing: Briefing, rng: Random) -> list[Order]:
    """What it wrote before is left to stand: sealed activations, and marches that a stop held."""
    asked = briefing.question
    held = asked and asked.decision.topic is Topic.MISSION and asked.offered == (CONTINUE,)
    if held and not any(opens_attack(order) or strikes(order) for order in briefing.held):
        return [CONTINUE]
    return _orders(briefing, rng, sealing=not _sealed_formations(briefing))


def _sealed_formations(briefing: Briefing) -> set[str]:
    blocks = (block for block in briefing.sealed if block.turn == briefing.view.tracks.turn)
    return {o.formation for block in blocks for o in block.orders if isinstance(o, Activate)}


def _orders(briefing: Briefing, rng: Random, *, sealing: bool) -> list[Order]:
    asked = briefing.question
    assert asked is not None
    topic = asked.decision.topic
    if topic is Topic.SUPPORT:
        return [ALL_GUNS]
    if topic not in DRAFTED:
        return list(asked.offered)
    draft = Draft(briefing.view)
    _write_move(draft, rng, later=_sealed_formations(briefing))
    if not sealing and topic is Topic.REDEPLOY and draft.wait() is Topic.ENGINEER:
        draft.seal()
        _write_move(draft, rng)
    while sealing and _worth_sealing(briefing, draft.wait(), draft):
        draft.seal()
        _write_move(draft, rng)
    return draft.orders


def _worth_sealing(briefing: Briefing, topic: Topic | None, draft: Draft) -> bool:
    """The rest of the set-up or of the turn; and the next plan, once the enemy has had his turn."""
    then, now = draft.state.tracks, briefing.view.tracks
    if topic is None:
        return False
    if now.phase is Phase.SETUP:
        return then.phase is Phase.SETUP
    if then.turn == now.turn:
        return True
    enemy_done = not ready_formations(Draft(briefing.view).state, draft.side.enemy)
    return topic is Topic.PLAN and then.turn == now.turn + 1 and enemy_done


def _write_move(draft: Draft, rng: Random, later: Collection[str] = ()) -> None:
    state, decision = draft.state, draft.decision
    assert decision is not None
    match decision.topic:
        case Topic.BLOW:
            if chosen := bridges_to_blow(state, draft.side, options(state, decision).bridges):
                draft.attempt(Blow(chosen))
        case Topic.PLACE | Topic.LAY | Topic.STRIKE:
            draft.attempt(*question(state, decision, rng).offered)
        case Topic.BUILD:
            draft.attempt(*map(Build, offered_bridges(state, draft.side)))
        case Topic.DIG:
            for hex_ in offered_positions(state, draft.side):
                draft.attempt(AtHex(Topic.DIG, hex_))
        case Topic.MARCH:
            activations.form_arrivals(draft)
            activations.march_everyone(draft, rng)
        case Topic.ENGINEER:
            works.engineering(draft)
        case Topic.PLAN:
            plan(draft)
        case Topic.ACTIVATE:
            activations.activate(draft, rng, later)
        case Topic.MISSION:
            activations.carry_on(draft, rng)
        case Topic.MOVE:
            activations.finish_attack(draft, rng)
            activations.carry_on(draft, rng)
    draft.finish(decision.topic)
