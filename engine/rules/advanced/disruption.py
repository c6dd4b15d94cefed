"""Absorbing the hits of a fire strike (25.6)."""

from collections import Counter as Multiset
from collections.abc import Sequence

from engine.decisions import Decision, FireKind, HexChoice, Target, Topic, UnitChoice
from engine.events import Disrupted, LossesTaken
from engine.orders import IllegalOrder
from engine.rules import fire, positions
from engine.rules.fire import Losses
from engine.rules.intelligence import make_contact
from engine.rules.procedure import Play, Procedure, offer
from engine.state import State, ids


def absorbed(state: State, targets: Sequence[Target]) -> int:
    """The hits that disruption absorbs. Units already disrupted do not count (25.61, 25.65)."""
    fresh = (t for t in targets if t.steps and not state.units[t.unit].marks.disrupted)
    return max((target.defense for target in fresh), default=0)


def heaviest_losses(targets: Sequence[Target], hits: int) -> list[Losses]:
    """The sets of steps that absorb the most hits (25.62)."""
    defense = {target.unit: target.defense for target in targets}
    weighed = [
        (sum(defense[id_] * steps for id_, steps in losses.items()), losses)
        for losses in fire.legal_losses(targets, hits)
    ]
    most = max(weight for weight, _ in weighed)
    return [losses for weight, losses in weighed if weight == most]


def check_disruption(decision: Decision, spot: HexChoice) -> None:
    if spot.hex != decision.hex:
        raise IllegalOrder("25.61", f"The stack under fire is in {decision.hex}")


def check_losses(decision: Decision, units: Sequence[str]) -> None:
    ways = heaviest_losses(decision.targets, decision.hits)
    if dict(Multiset(units)) not in ways:
        example = " ".join(Multiset(ways[0]).elements()) or "none"
        raise IllegalOrder(
            "25.62",
            f"Your losses must absorb as many of the {decision.hits} hits as they can",
            f"`lose {example}` does.",
            secret=True,
        )


def absorb(play: Play, targets: tuple[Target, ...], hits: int) -> Procedure[None]:
    """Absorb a strike's hits: by disruption if the owner wishes, then by losses (25.53)."""
    state, strike = play.state, play.state.strike
    side, hex_, by_disruption = strike.side.enemy, strike.hex, 0
    stack = sorted(state.stack(hex_), key=lambda unit: unit.id)
    decision = Decision(Topic.DISRUPT, side, hex_, hits=hits, targets=targets)
    if (
        hits
        and not all(u.marks.disrupted for u in stack)
        and (yield from offer(decision, HexChoice))
    ):
        by_disruption = min(hits, absorbed(state, targets))
        for unit in stack:
            unit.used = True
            unit.fired |= unit.kind.artillery
            unit.mark(disrupted=True)
        play.log(Disrupted(side, hex_, ids(stack)))
    if strike.acquired:
        yield from fire.absorb(play, FireKind.STRIKE, targets, hits, by_disruption)
        return
    pick = None
    if hits:  # asked even if there is no choice, which only the owner can tell
        decision = Decision(Topic.LOSE, side, hex_, hits=hits - by_disruption, targets=targets)
        pick = yield from offer(decision, UnitChoice)
    losses = fire.eliminate(state, Multiset(pick.units if pick else ()), in_sight=False)
    play.log(LossesTaken(side, hex_, losses, by_disruption, acquired=False))
    play.log_all(make_contact(state))
    positions.remove_if_empty(play, side, hex_)
