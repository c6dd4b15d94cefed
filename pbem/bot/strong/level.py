"""The usual level's moves, and how far ahead it writes them."""

from engine.briefing import Briefing
from engine.decisions import Topic
from engine.forces import Side
from engine.orders import Mode, Standing
from engine.rules.missions import ready_formations
from engine.visibility.assumed import assume
from pbem.bot.activations import nearness
from pbem.bot.draft import Draft
from pbem.bot.planner import Level
from pbem.bot.strong import activations, demolitions, deployment, plans

_OUT_OF_TOUCH = 12
"""Hexes."""


def _foresees(briefing: Briefing, draft: Draft) -> bool:
    """Not an activation near an enemy who moves first; but for the one that follows the plan."""
    state, side = draft.state, draft.side
    if not draft.asks(Topic.ACTIVATE) or not ready_formations(assume(briefing.view), side.enemy):
        return True
    if side is Side.PACT and all(
        state.formation(f).side is not side for f in state.tracks.activated
    ):
        return True
    return all(nearness(state, side, id_) > _OUT_OF_TOUCH for id_ in ready_formations(state, side))


STRONG = Level(
    {
        Topic.PLACE: deployment.deploy,
        Topic.MARCH: activations.march_on,
        Topic.PLAN: plans.plan,
        Topic.MISSION: activations.carry_on,
        Topic.MOVE: activations.resume,
        Topic.REDEPLOY: activations.redeploy,
    },
    demolitions.bridges_to_blow,
    _foresees,
    standing=(Standing(topic=Topic.REACT, mode=Mode.AUTO),),
)
