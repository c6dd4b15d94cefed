"""The defaults for a defender: reaction, guns and retreat, each where it gains the most."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.advice import odds
from engine.advice.fight import GunChoice, Prospects, choose_guns
from engine.board import Terrain
from engine.decisions import Activity, Decision, Topic
from engine.forces import Side
from engine.hexes import Hex, hexside, neighbours
from engine.interpreting.aim_and_retreat import Stand
from engine.interpreting.losses import survivors
from engine.interpreting.moves import may_move
from engine.interpreting.travel import reaction_cost
from engine.judgement.firepower import fire_in
from engine.judgement.position import COMMAND_POINT, Judgement
from engine.orders import AtHex, Direct, Group, Move, Share
from engine.phrases import counted, listed
from engine.policies.choice import Choice, about
from engine.rules import command_points, reaction
from engine.rules.bridges import intact
from engine.rules.counters import spare_counters
from engine.rules.procedure import allowed
from engine.rules.stacking import STACKING_LIMIT, may_stack
from engine.state import State, Unit, ids, total_steps

_WORTH_REACTING = 0.3
"""The points that a reaction must gain to be made."""
_GROUPS_WEIGHED = 6
_GUNS_NAMED = 2


class Reaction(NamedTuple):
    """One way to meet an attack, with what it is likely to come to."""

    orders: tuple[Move, ...]
    state: State
    """The position once it is made and paid for. No gun is declared in it."""
    guns: GunChoice
    """The guns that the default would then fire."""
    price: float
    """What it uses up: command points, the units' turn, and the hexes that they leave."""

    @property
    def prospects(self) -> Prospects:
        return self.guns.prospects

    @property
    def worth(self) -> float:
        return self.guns.worth - self.price


def react(judgement: Judgement, decision: Decision, spared: Collection[str]) -> Choice:
    """The reaction that gains most, if it gains more than the reserves are worth where they are."""
    none, *others = reactions(judgement, decision, spared)
    if not others:
        return Choice()
    best = max(others, key=lambda each: each.worth)
    before, after = none.prospects, best.prospects
    least = _WORTH_REACTING * judgement.scale
    if best.worth > none.worth + least:
        reason = f"with them, {_outlook(after)}; without, {_outlook(before)}"
        return Choice(best.orders, reason)
    reason = f"with reserves, {_outlook(after)}; without, {_outlook(before)}"
    if best.guns.worth > none.guns.worth + least:
        reason += "; they are worth more unused, where they are"
    return Choice(reason=reason)


def _outlook(prospects: Prospects) -> str:
    kills, losses = round(prospects.kills, 1), round(prospects.losses, 1)
    return f"{prospects.holds:.0%} to hold, killing {kills:g} for {losses:g}"


def reactions(
    judgement: Judgement, decision: Decision, spared: Collection[str] = ()
) -> list[Reaction]:
    """No reaction, and then each sensible one: single stacks, and against an assault ever more."""
    state = judgement.state
    none = _weighed(judgement, (), state.copy(), 0, spared)
    groups = _groups(state, decision, spared)
    tried = ((_joined(judgement, none, group, spared), group) for group in groups)
    alone = [(found, group) for found, group in tried if found]
    found = [none, *(each for each, _ in alone)]
    if state.current.activity is Activity.ASSAULT and alone:
        (joint, _), *rest = sorted(alone, key=lambda pair: -pair[0].worth)
        for _, group in rest:
            if larger := _joined(judgement, joint, group, spared):
                found.append(joint := larger)
    return found


def _groups(state: State, decision: Decision, spared: Collection[str]) -> list[tuple[str, ...]]:
    """The stacks that could react, the nearest first; and the infantry or the rest of each."""
    stacks: dict[Hex, list[Unit]] = {}
    for unit in reaction.apparent_reactors(state, or_by_air=False):
        if unit.steps and not unit.kind.hq and unit.id not in spared:
            stacks.setdefault(unit.at, []).extend([unit] * may_move(state, decision, unit))
    costs = {start: reaction_cost(state, stack) for start, stack in stacks.items() if stack}
    nearest = sorted((cost, start) for start, cost in costs.items() if cost is not None)
    whole = [stacks[start] for _, start in nearest]
    parts = [[u for u in stack if u.kind.infantry is it] for stack in whole for it in (True, False)]
    return list(dict.fromkeys(ids(group) for group in whole + parts if group))[:_GROUPS_WEIGHED]


def _joined(
    judgement: Judgement, earlier: Reaction, group: Sequence[str], spared: Collection[str]
) -> Reaction | None:
    """A reaction with one more group in it; None if that may not come, or finds no room."""
    before, position = earlier.state, earlier.state.copy()
    units, objective = position.surviving(list(group)), position.current.objective
    assert objective is not None
    start = units[0].at
    if not (allowed(reaction.check_reactors, position, units) and (sent := _send(position, units))):
        return None
    position.current.reacted_from.append(start)
    there = position.stack(objective)
    price = judgement.turn_worth([replace(before.units[u.id], steps=u.steps) for u in there])
    for unit in there:  # 12.24
        unit.used = True
    points = sum(position.tracks.spent.values()) - sum(before.tracks.spent.values())
    price += COMMAND_POINT * judgement.scale * points
    left = survivors(before.stack(start), {unit.id: unit.steps for unit in there})
    price += judgement.post_worth(before.stack(start), start) - judgement.post_worth(left, start)
    price += judgement.cost_of_leaving(start, left)
    return _weighed(judgement, (*earlier.orders, *sent), position, earlier.price + price, spared)


def _send(position: State, units: list[Unit]) -> list[Move]:
    """Put as much of a stack as fits into the objective, strongest first, and pay for it."""
    objective = position.current.objective
    assert objective is not None
    if units[0].side is Side.NATO:
        charges = command_points.nato_costs(position, units, Activity.REACTION)
        for _, source in next(command_points.settlements(position, Side.NATO, charges)):
            position.tracks.spent[source] = position.tracks.spent.get(source, 0) + 1
    terrain, orders = position.board.terrain[objective], []
    for unit in sorted(units, key=lambda unit: (-fire_in(unit.kind, terrain), unit.id)):
        there = position.stack(objective)
        room = STACKING_LIMIT - total_steps(there)
        share = Share(room) if room < unit.steps else None
        if room <= 0 or (share and not spare_counters(position, unit.counter.pool)):
            continue
        unit.steps = min(unit.steps, room)
        if may_stack([*there, unit]):
            unit.hex = objective
            orders.append(Move(Topic.REACT, Group((unit.id,)), share=share))
    return orders


def _weighed(
    judgement: Judgement,
    orders: tuple[Move, ...],
    position: State,
    price: float,
    spared: Collection[str],
) -> Reaction:
    return Reaction(orders, position, choose_guns(judgement, supported(position), spared), price)


def supported(state: State) -> State:
    """A copy in which the attacker has called every gun that looks able to support him."""
    trial = state.copy()
    if objective := trial.current.objective:
        odds.assume_support(trial, objective)
    return trial


def guns(judgement: Judgement, spared: Collection[str]) -> Choice:
    """Fire the guns that gain more now than they are worth for the attacks still to come."""
    chosen = choose_guns(judgement, judgement.state, spared)
    orders = tuple(Direct(Topic.GUNS, Group((a.unit,)), a.target, hq=a.hq) for a in chosen.aims)
    reasons = [f"about {about(chosen.kills, 'more kill')}"] * bool(orders)
    if chosen.kept:
        reasons.append(_why_kept(judgement, chosen))
    return Choice(orders, "; ".join(reasons))


def _why_kept(judgement: Judgement, chosen: GunChoice) -> str:
    kept = chosen.kept
    names = listed(ids(list(kept))) if len(kept) <= _GUNS_NAMED else counted(len(kept), "gun")
    if chosen.aims and chosen.only_one:
        return "only one gun may fire"
    if not chosen.withheld:
        return f"{names} would add almost nothing"
    firing = [aim.unit for aim in chosen.aims]
    wanted = [gun for gun in kept if judgement.kept_for_defence(gun, firing)]
    coming = {enemy for gun in wanted for enemy in judgement.attackers_near(gun.at, gun.kind.range)}
    if coming:
        return f"{names} kept, as {counted(len(coming), 'enemy stack')} can still attack"
    if any(judgement.gun_worth(gun, firing) for gun in kept):
        return f"{names} kept for your own move"
    return f"{names} would add almost nothing"


def retreat(judgement: Judgement, decision: Decision) -> Choice:
    """Retreat if the steps saved are worth more than the hex, its cover and the stack's turn."""
    hex_, hits = decision.hex, decision.hits
    assert hex_ is not None
    stand = Stand(judgement, judgement.state, hex_)
    staying, leaving = stand.staying(hits), stand.leaving(hits)
    if (saved := staying.lost - leaving.lost) <= 0:
        return Choice(reason="a retreat would save no step")
    if stand.best(hits) == leaving:
        lost_anyway = "" if staying.hex else ", and the hex was lost anyway"
        reason = f"it saves {about(saved, 'step')}{lost_anyway}"
        return Choice((AtHex(Topic.RETREAT, leaving.hex),), reason)
    if staying.hex is None:
        return Choice(reason="little of the stack would have got away")
    kept = [_what_it_is(judgement.state, hex_)]
    kept += ["the stack's turn"] * bool(judgement.turn_worth(stand.stack))
    reason = f"a retreat would save {about(saved, 'step')}; keeping {listed(kept)} is worth more"
    return Choice(reason=reason)


def _what_it_is(state: State, hex_: Hex) -> str:
    if (terrain := state.board.terrain[hex_]) in (Terrain.CITY, Terrain.TOWN):
        return f"the {terrain}"
    if any(intact(state, hexside(hex_, near)) for near in neighbours(hex_)):
        return "the bridge"
    return "the position" if hex_ in state.markers.positions else "this ground"
