"""The Pact's roster for a turn: each command point goes where it gains the most."""

from random import Random

from engine.decisions import Activity
from engine.hexes import Hex
from engine.orders import Group, Plan
from engine.rules import leads, planning
from engine.state import State
from pbem.bot.draft import Draft
from pbem.bot.objectives import fights
from pbem.bot.strong.fights import Fight, Planner
from pbem.bot.strong.outlook import Outlook
from pbem.bot.strong.parties import Party, parties_of

_WORTH_A_POINT = 0.3


def plan(draft: Draft, _: Random) -> None:
    state = draft.state
    outlook = Outlook(state, draft.side)
    waiting = [id_ for id_ in planning.regiments(state) if id_ not in state.plan]
    parties = {id_: party for id_ in waiting if (party := _in_action(outlook, state, id_))}
    marches = {party: party.best_move(Activity.MARCH) for party in parties.values()}
    otherwise = {party: march.value for party, march in marches.items() if march}
    if state.night:  # a march costs half as much as an attack
        otherwise = {p: (value + p.value(p.units[0].at)) / 2 for p, value in otherwise.items()}
    _plot_attacks(draft, outlook, otherwise)
    gains = {
        party: move.value - value
        for party, value in otherwise.items()
        if (move := party.best_move(Activity.HASTY))
    }
    for party in sorted(gains, key=lambda party: -gains[party]):
        if gains[party] > _WORTH_A_POINT:
            _plot(draft, [party], Activity.HASTY)
    for id_ in waiting:
        party = parties.get(id_)
        march = marches[party] if party else None
        if party and march and not state.night:
            if march.hex == party.start and not march.exits:
                _plot(draft, [party], Activity.RESERVE)
            elif gains.get(party, 0) > -_WORTH_A_POINT:
                _plot(draft, [party], Activity.HASTY)  # in case a target comes
        if id_ not in draft.state.plan:
            draft.attempt(Plan(Group((id_,)), Activity.MARCH))


def _in_action(outlook: Outlook, state: State, regiment: str) -> Party | None:
    """Its largest party, if that has anything near to attack."""
    parties = parties_of(
        unit for unit in leads.unused(state, regiment) if unit.hex and fights(unit)
    )
    if not parties or regiment in state.tracks.shattered:
        return None
    party = Party(outlook, state, max(parties, key=lambda units: sum(u.steps for u in units)), ())
    return party if outlook.has_targets(party.units[0].at) else None


def _plot_attacks(draft: Draft, outlook: Outlook, otherwise: dict[Party, float]) -> None:
    """The best for its points first. Each takes its regiments, guns and objective from the rest."""
    state, left = outlook.state, dict(otherwise)
    taken: set[Hex] = set()
    spent: set[str] = set()
    while left:
        hasty = Planner(outlook, state, Activity.HASTY, left, spent).fights(teams=False, skip=taken)
        options: list[tuple[Fight, Activity]] = [(fight, Activity.HASTY) for fight in hasty]
        for division in dict.fromkeys(party.units[0].formation.division for party in left):
            team = {p: v for p, v in left.items() if p.units[0].formation.division == division}
            if len(team) > 1:
                planner = Planner(outlook, state, Activity.ASSAULT, team, spent)
                joint = (f for f in planner.fights(teams=True, skip=taken) if len(f.posts) > 1)
                options += [(fight, Activity.ASSAULT) for fight in joint]
        options.sort(key=lambda option: -option[0].gain / len(option[0].posts) ** 0.5)
        for fight, activity in options:
            team_ = [post.party for post in fight.posts]
            if all(party in left for party in team_):
                if _plot(draft, team_, activity):
                    taken |= {fight.objective} if fight.cleared > 0.3 else set()
                    spent.update(gun.id for gun in fight.guns)
                    left = {party: left[party] for party in left if party not in team_}
                    break
                if len(team_) == 1:
                    del left[team_[0]]
        else:
            return


def _plot(draft: Draft, parties: list[Party], activity: Activity) -> bool:
    names = tuple(party.units[0].formation.id for party in parties)
    return draft.state.plan.keys().isdisjoint(names) and draft.attempt(Plan(Group(names), activity))
