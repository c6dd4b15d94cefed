"""The Pact's plan for a turn: each command point goes where it gains the most."""

from random import Random

from engine.decisions import Activity
from engine.hexes import Hex
from engine.judgement.objectives import frontline
from engine.judgement.position import Judgement
from engine.orders import Group, Plan
from engine.rules import leads, planning
from engine.state import State, total_steps
from pbem.bot.mail_draft import MailDraft
from pbem.bot.strong.attacks import AttackPlanner
from pbem.bot.strong.stack_moves import MovingStack, stacks_of

_WORTH_A_POINT = 0.3


def plan(draft: MailDraft, _: Random) -> None:
    state = draft.state
    judgement = Judgement(state, draft.side)
    waiting = [id_ for id_ in planning.regiments(state) if id_ not in state.plan]
    stacks = {id_: stack for id_ in waiting if (stack := _in_action(judgement, state, id_))}
    marches = {stack: stack.best_move(Activity.MARCH) for stack in stacks.values()}
    otherwise = {stack: march.value for stack, march in marches.items() if march}
    if state.night:  # a march costs half as much as an attack
        otherwise = {p: (value + p.value(p.units[0].at)) / 2 for p, value in otherwise.items()}
    _plot_attacks(draft, judgement, otherwise)
    gains = {
        stack: move.value - value
        for stack, value in otherwise.items()
        if (move := stack.best_move(Activity.HASTY))
    }
    for stack in sorted(gains, key=lambda stack: -gains[stack]):
        if gains[stack] > _WORTH_A_POINT:
            _plot(draft, [stack], Activity.HASTY)
    for id_ in waiting:
        stack = stacks.get(id_)
        march = marches[stack] if stack else None
        if stack and march and not state.night:
            if march.hex == stack.start and not march.exits:
                _plot(draft, [stack], Activity.RESERVE)
            elif gains.get(stack, 0) > -_WORTH_A_POINT:
                _plot(draft, [stack], Activity.HASTY)  # in case a target comes
        if id_ not in draft.state.plan:
            draft.attempt(Plan(Group((id_,)), Activity.MARCH))


def _in_action(judgement: Judgement, state: State, regiment: str) -> MovingStack | None:
    """A regiment's largest stack, if that has anything near to attack."""
    stacks = stacks_of(
        unit for unit in leads.unused(state, regiment) if unit.hex and frontline(unit)
    )
    if not stacks or regiment in state.tracks.shattered:
        return None
    stack = MovingStack(judgement, state, max(stacks, key=total_steps), ())
    return stack if judgement.has_targets(stack.units[0].at) else None


def _plot_attacks(
    draft: MailDraft, judgement: Judgement, otherwise: dict[MovingStack, float]
) -> None:
    """Plot attacks, the best for its cost first. No two share a regiment, gun or objective."""
    state, left = judgement.state, dict(otherwise)
    taken: set[Hex] = set()
    spent: set[str] = set()
    while left:
        planner = AttackPlanner(judgement, state, Activity.HASTY, left, spent)
        options = [(each, Activity.HASTY) for each in planner.candidates(teams=False, skip=taken)]
        for division in dict.fromkeys(stack.units[0].formation.division for stack in left):
            team = {p: v for p, v in left.items() if p.units[0].formation.division == division}
            if len(team) > 1:
                planner = AttackPlanner(judgement, state, Activity.ASSAULT, team, spent)
                joint = (f for f in planner.candidates(teams=True, skip=taken) if len(f.team) > 1)
                options += [(option, Activity.ASSAULT) for option in joint]
        options.sort(key=lambda pair: -pair[0].gain / len(pair[0].team) ** 0.5)
        for option, activity in options:
            team_ = [member.stack for member in option.team]
            if all(stack in left for stack in team_):
                if _plot(draft, team_, activity):
                    taken |= {option.objective} if option.cleared > 0.3 else set()
                    spent.update(gun.id for gun in option.guns)
                    left = {stack: left[stack] for stack in left if stack not in team_}
                    break
                if len(team_) == 1:
                    del left[team_[0]]
        else:
            return


def _plot(draft: MailDraft, stacks: list[MovingStack], activity: Activity) -> bool:
    names = tuple(stack.units[0].formation.id for stack in stacks)
    return draft.state.plan.keys().isdisjoint(names) and draft.attempt(Plan(Group(names), activity))
