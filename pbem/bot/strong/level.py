"""The strong player's table of moves, and how far ahead it writes them."""

from engine.briefing import Briefing
from engine.decisions import Topic
from engine.forces import Side
from engine.interpreting.aim_and_retreat import in_touch
from engine.orders import Mode, Standing
from engine.rules.missions import ready_formations
from engine.visibility.assumed import assume
from pbem.bot.mail_draft import MailDraft
from pbem.bot.planner import Level
from pbem.bot.strong import activations, defence, deployment, pact_plan


def _foresees(briefing: Briefing, draft: MailDraft) -> bool:
    """Whether a move can be sealed now. Near an unmoved enemy, only the Pact's first one can."""
    state, side = draft.state, draft.side
    if not draft.asks(Topic.ACTIVATE) or not ready_formations(assume(briefing.view), side.enemy):
        return True
    if side is Side.PACT and all(
        state.formation(f).side is not side for f in state.tracks.activated
    ):
        return True
    ready = ready_formations(state, side)
    return not any(in_touch(state, side, id_) for id_ in ready)


STRONG = Level(
    {
        Topic.PLACE: deployment.deploy,
        Topic.MARCH: activations.march_on,
        Topic.PLAN: pact_plan.plan,
        Topic.MISSION: activations.finish_activation,
        Topic.MOVE: activations.resume,
        Topic.REDEPLOY: activations.redeploy,
    },
    defence.bridges_to_blow,
    _foresees,
    standing=(Standing(topic=Topic.REACT, mode=Mode.AUTO),),
)
