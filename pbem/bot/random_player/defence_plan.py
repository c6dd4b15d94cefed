"""Random lines of a defence plan."""

from random import Random

from engine import orders as o
from engine.briefing import Briefing
from engine.hexes import distance
from engine.orders import ALL, Intent
from engine.policies import plan
from engine.state import State
from pbem.bot.random_player import order_parts
from pbem.bot.random_player.order_parts import one_in

_MOST_LINES = 6
_NEAREST = 4
"""The number of stacks, nearest the enemy, that a line may be about."""


def plan_lines(rng: Random, state: State, briefing: Briefing) -> list[o.Order]:
    """Perhaps a few lines about the stacks most likely to be attacked, or the end of the plan."""
    side = briefing.view.side
    own, enemies = state.on_map(side), state.hexes_held(side.enemy)
    if not (own and enemies and one_in(rng, 5)):
        return []
    if len(plan.lines(briefing.standing)) >= _MOST_LINES:
        return [o.Standing(o.Defence(Intent.RELEASE))]
    front = sorted(state.hexes_held(side), key=lambda h: (min(distance(h, e) for e in enemies), h))
    lines: list[o.Order] = []
    for intent in rng.sample([each for each in Intent if each is not Intent.RELEASE], 2):
        places = (o.Area((rng.choice(front[:_NEAREST]),), radius=rng.choice((0, 2, 30))),)
        guns = [unit.id for unit in own if unit.kind.artillery] or [rng.choice(own).id]
        name = rng.choice(guns) if intent is Intent.KEEP else rng.choice([ALL, rng.choice(own).id])
        group = o.Group((name,)) if intent in (Intent.KEEP, Intent.RESERVE) else None
        back = intent is Intent.KEEP and one_in(rng, 2)
        conditions = (order_parts.condition(rng, state),) if one_in(rng, 5) else ()
        line = o.Defence(intent, group, () if back else places)
        lines.append(o.Standing(line, conditions=conditions))
    return lines
