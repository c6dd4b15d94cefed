"""The lines that bring help to an attack."""

from itertools import islice

from engine.decisions import Topic
from engine.hexes import Hex
from engine.orders import ALL, Direct, Group, Jam, Order
from engine.rules.advanced import helicopters, jamming
from engine.state import State
from pbem.bot.draft import Draft
from pbem.bot.sorties import helicopter_for

ALL_GUNS = Direct(Topic.SUPPORT, Group((ALL,)))


def with_support(
    draft: Draft, objective: Hex | None, *lines: Order, guns: Order = ALL_GUNS
) -> bool:
    """Add an attack's lines, with guns, jamming and a helicopter."""
    riders = [guns, *_advanced_support(draft.state, objective)]
    if draft.attempt(*lines, *riders):
        return True
    if not draft.allows(*lines):
        return False
    usable = [rider for rider in riders if len(riders) > 1 and draft.allows(*lines, rider)]
    return draft.attempt(*lines, *usable)


def _advanced_support(state: State, objective: Hex | None) -> list[Order]:
    side = state.active.side
    if objective is None or not state.stack(objective):
        return []
    sorties = (helicopter_for(state, id_, objective) for id_ in helicopters.attackers(state, side))
    return [*[Jam()] * bool(jamming.assets(state, side)), *islice(filter(None, sorties), 1)]
