"""The Pact's roster for a turn."""

from engine.decisions import Activity
from engine.orders import Group, Plan
from engine.rules import leads, planning
from pbem.bot.draft import Draft
from pbem.bot.easy.fights import Fight, fights_for


def plan(draft: Draft) -> None:
    """Points go to the best attacks in reach, and what is left to marches that are not free."""
    state = draft.state
    waiting = [id_ for id_ in planning.regiments(state) if id_ not in state.plan]

    def best(activity: Activity) -> dict[str, Fight]:
        found = {id_: fights_for(state, leads.unused(state, id_), activity) for id_ in waiting}
        return {id_: fights[0] for id_, fights in found.items() if fights}

    hasty, close = best(Activity.HASTY), best(Activity.ASSAULT)
    aims = [(state.formation(id_).division, fight.objective) for id_, fight in close.items()]
    together = {id_ for id_, aim in zip(close, aims, strict=True) if aims.count(aim) > 1}
    for id_ in sorted(hasty, key=lambda id_: -hasty[id_].worth):
        draft.attempt(Plan(Group((id_,)), Activity.ASSAULT if id_ in together else Activity.HASTY))
    for id_ in waiting:
        if id_ not in draft.state.plan:
            draft.attempt(Plan(Group((id_,)), Activity.MARCH))
