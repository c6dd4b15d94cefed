"""The easy player's table of moves, and its plan for the Pact's turn."""

from random import Random

from engine.decisions import Activity, Topic
from engine.orders import Group, Plan
from engine.rules import leads, planning
from pbem.bot.activations import form_arrivals
from pbem.bot.demolition import bridges_to_blow
from pbem.bot.easy.activations import finish_activation, finish_attack, march_everyone
from pbem.bot.easy.attacks import AttackOption, attacks_for
from pbem.bot.mail_draft import MailDraft
from pbem.bot.planner import Level


def plan(draft: MailDraft) -> None:
    """Plot the best attacks in reach, and spend the points that are left on marches."""
    state = draft.state
    waiting = [id_ for id_ in planning.regiments(state) if id_ not in state.plan]

    def best(activity: Activity) -> dict[str, AttackOption]:
        found = {id_: attacks_for(state, leads.unused(state, id_), activity) for id_ in waiting}
        return {id_: options[0] for id_, options in found.items() if options}

    hasty, close = best(Activity.HASTY), best(Activity.ASSAULT)
    aims = [(state.formation(id_).division, option.objective) for id_, option in close.items()]
    together = {id_ for id_, aim in zip(close, aims, strict=True) if aims.count(aim) > 1}
    for id_ in sorted(hasty, key=lambda id_: -hasty[id_].worth):
        draft.attempt(Plan(Group((id_,)), Activity.ASSAULT if id_ in together else Activity.HASTY))
    for id_ in waiting:
        if id_ not in draft.state.plan:
            draft.attempt(Plan(Group((id_,)), Activity.MARCH))


def _march_on(draft: MailDraft, rng: Random) -> None:
    form_arrivals(draft)
    march_everyone(draft, rng)


def _resume(draft: MailDraft, rng: Random) -> None:
    finish_attack(draft, rng)
    finish_activation(draft, rng)


EASY = Level(
    {
        Topic.MARCH: _march_on,
        Topic.PLAN: lambda draft, _: plan(draft),
        Topic.MISSION: finish_activation,
        Topic.MOVE: _resume,
    },
    bridges_to_blow,
)
