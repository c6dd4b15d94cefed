"""Writing the mails of the easy and the strong player: one move, and sealed ones to follow."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from random import Random

from engine.advice.options import options
from engine.briefing import Briefing
from engine.decisions import Topic
from engine.interpreting.deployment import offered_bridges, offered_positions
from engine.order_queue import best_case
from engine.order_queue.line_roles import CONTINUE, opens_attack, strikes
from engine.orders import Activate, AtHex, Blow, Build, Decline, Moment, Next, Order
from engine.policies.questions import question
from engine.public_state import Phase
from engine.rules.missions import ready_formations
from pbem.bot import engineering
from pbem.bot.activations import ALL_GUNS, next_formation, open_activation
from pbem.bot.demolition import Demolisher
from pbem.bot.mail_draft import DRAFTED, MailDraft


@dataclass(frozen=True)
class Level:
    """What sets one level of play apart from another."""

    moves: Mapping[Topic, Callable[[MailDraft, Random], None]]
    """How it writes each kind of move that is not routine."""
    bridges_to_blow: Demolisher
    foresees: Callable[[Briefing, MailDraft], bool] = lambda *_: True
    """Whether it can already write the move that a draft has reached."""
    standing: tuple[Order, ...] = ()
    """The standing orders that it gives in a seat that has none."""


def present_answer(level: Level, briefing: Briefing, rng: Random) -> list[Order]:
    """The answer to the present question alone, up to the end of an activation.

    Reserve moves bring the engineers' orders with them.
    """
    return _orders(level, briefing, rng, sealing=False)


def whole_mail(level: Level, briefing: Briefing, rng: Random) -> list[Order]:
    """A mail with as many moves as can be foreseen. Earlier sealed and held lines stay."""
    if _goes_on(briefing):
        return [CONTINUE]
    orders = _orders(level, briefing, rng, sealing=not _sealed_formations(briefing))
    return orders if briefing.standing else [*level.standing, *orders]


def invited_mail(level: Level, briefing: Briefing, rng: Random) -> list[Order]:
    """The answer to any question, with all else that the report invites and nothing more.

    It stops at a formation that the report advises leaving undecided.
    """
    invited, turn = briefing.invitation, briefing.view.tracks.turn
    if invited is None:
        if briefing.question is None:
            return []
        return [CONTINUE] if _goes_on(briefing) else present_answer(level, briefing, rng)
    draft = MailDraft(briefing.view)
    uninvited = set(ready_formations(draft.state, draft.side)) - set(invited.formations)
    # Once the enemy has moved everything, to be asked about the reserves costs no wait.
    last_word = briefing.question and not ready_formations(draft.state, draft.side.enemy)
    reserves = invited.reserves and not last_word
    if briefing.question:
        _write_move(level, draft, rng, later=uninvited)
    else:
        best_case.finish_step(draft.state, draft.side, objective_holds=True)
    draft.state.tracks.activated |= uninvited
    topics = {Topic.ACTIVATE, *[Topic.REDEPLOY, Topic.ENGINEER] * reserves}
    reserves_written = False
    while (topic := draft.wait()) in topics and draft.state.tracks.turn == turn:
        if topic is Topic.ACTIVATE and next_formation(draft) in invited.best_left:
            return [*draft.orders, *invited.defence] if draft.orders else []
        if topic is Topic.ENGINEER and not reserves_written:
            _decline_reserves(draft)
        if draft.orders:
            draft.seal()
        _write_move(level, draft, rng)
        reserves_written |= topic is not Topic.ACTIVATE
    if reserves and not reserves_written and topic is not None:
        _decline_reserves(draft)
    return [*draft.orders, *invited.defence]


def _decline_reserves(draft: MailDraft) -> None:
    """Keep the report's `redeploy none`, although the draft foresees no such question."""
    draft.orders += [Next(Moment.RESERVE)] * bool(draft.orders) + [Decline(Topic.REDEPLOY)]


def _goes_on(briefing: Briefing) -> bool:
    """Whether to run held lines as they are, since none of them is an attack or a strike."""
    asked = briefing.question
    held = asked and asked.decision.topic is Topic.MISSION and asked.offered == (CONTINUE,)
    return bool(held) and not any(opens_attack(each) or strikes(each) for each in briefing.held)


def _sealed_formations(briefing: Briefing) -> set[str]:
    blocks = (block for block in briefing.sealed if block.turn == briefing.view.tracks.turn)
    return {o.formation for block in blocks for o in block.orders if isinstance(o, Activate)}


def _orders(level: Level, briefing: Briefing, rng: Random, *, sealing: bool) -> list[Order]:
    asked = briefing.question
    assert asked is not None
    topic = asked.decision.topic
    if topic is Topic.SUPPORT:
        return [ALL_GUNS]
    if topic not in DRAFTED:
        return list(asked.offered)
    draft = MailDraft(briefing.view)
    _write_move(level, draft, rng, later=_sealed_formations(briefing))
    if not sealing and topic is Topic.REDEPLOY and draft.wait() is Topic.ENGINEER:
        draft.seal()
        _write_move(level, draft, rng)
    while (
        sealing
        and _worth_sealing(briefing, draft.wait(), draft)
        and level.foresees(briefing, draft)
    ):
        draft.seal()
        _write_move(level, draft, rng)
    return draft.orders


def _worth_sealing(briefing: Briefing, topic: Topic | None, draft: MailDraft) -> bool:
    """Whether to seal a move: one of this set-up or turn, or a plan once the enemy is done."""
    then, now = draft.state.tracks, briefing.view.tracks
    if topic is None:
        return False
    if now.phase is Phase.SETUP:
        return then.phase is Phase.SETUP
    if then.turn == now.turn:
        return True
    enemy_done = not ready_formations(MailDraft(briefing.view).state, draft.side.enemy)
    return topic is Topic.PLAN and then.turn == now.turn + 1 and enemy_done


def _write_move(level: Level, draft: MailDraft, rng: Random, later: Collection[str] = ()) -> None:
    state, decision = draft.state, draft.decision
    assert decision is not None
    match decision.topic:
        case topic if topic in level.moves:
            level.moves[topic](draft, rng)
        case Topic.ACTIVATE:
            open_activation(draft, later)
            level.moves[Topic.MISSION](draft, rng)
        case Topic.BLOW:
            if chosen := level.bridges_to_blow(state, draft.side, options(state, decision).bridges):
                draft.attempt(Blow(chosen))
        case Topic.PLACE | Topic.LAY | Topic.STRIKE:
            draft.attempt(*question(state, decision, rng).offered)
        case Topic.BUILD:
            draft.attempt(*map(Build, offered_bridges(state, draft.side)))
        case Topic.DIG:
            for hex_ in offered_positions(state, draft.side):
                draft.attempt(AtHex(Topic.DIG, hex_))
        case Topic.ENGINEER:
            engineering.write_jobs(draft)
    draft.finish(decision.topic)
