"""Decides how many steps go on the next counter, where a player leaves that to the referee.

The number of counters is no secret, since the enemy will see them. Their steps are.
"""

from collections.abc import Callable

from engine.forces import MAX_STEPS, Pool, Side
from engine.rules.intelligence import free_dummies
from engine.shares import halve, share_out
from engine.state import State, Unit, total_steps
from engine.view import Waiting
from engine.work import spend

_FEWEST_TO_HIDE = 3
"""The fewest steps worth hiding. Two counters that share fewer can only have one each."""


def may_halve(state: State, pool: Pool, steps: int) -> bool:
    """Whether steps that one counter could carry should go on two, to hide their number.

    The Pact's guns stay whole, since it may call only one counter in defence (13.63). Counters
    that another contingent will need are left for it.
    """
    contingents = sum(pool.id in contingent.steps for contingent in state.scenario.contingents)
    pact_guns = pool.kind.artillery and pool.formation.side is Side.PACT
    return steps >= _FEWEST_TO_HIDE and not pact_guns and len(pool.counters) >= 2 * contingents


def next_share(
    state: State,
    waiting: Waiting,
    filled: list[Unit],
    spare: int,
    usual: Callable[[int], int] = lambda _: 1,
    *,
    dummies: bool = False,
    together: bool = False,
) -> int | None:
    """The steps for the next of `spare` counters, by the side's secret; None if none is due.

    `filled` are the counters that have had their share already, and `usual` tells how many counters
    so many steps would take if there were nothing to hide. If the player has filled some in his
    own way, what he has left is shared out afresh. With `dummies` a share may be 0, but one dummy
    marker is always left for the player. `together` says that the counters will move as one stack.
    """
    pool = state.scenario.forces.pools[waiting.pool]
    side, occasion = pool.formation.side, f"{waiting.contingent} {pool.id}"
    spend(20 * (len(filled) + 1))
    for start in range(len(filled) + 1):
        begun = tuple(unit.steps for unit in filled[start:])
        steps, room = total_steps(filled[start:]) + waiting.steps, len(begun) + spare
        needed = max(usual(steps), -(-steps // MAX_STEPS))
        halved = needed == 1 and not start and may_halve(state, pool, steps)
        counters = min(2 if halved else needed, room)
        if not counters <= steps <= counters * MAX_STEPS:
            continue
        dummy = dummies and halved and free_dummies(state, side) + begun.count(0) > 1
        if together and halved and counters == 2:
            shares = halve(state.secrets[side], occasion, steps)
        else:
            shares = share_out(state.secrets[side], occasion, steps, counters, dummy=dummy)
        if shares[: len(begun)] == begun and shares != begun:
            return shares[len(begun)]
    return min(waiting.steps, MAX_STEPS) or None
