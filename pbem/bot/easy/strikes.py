"""The easy player's Strike Segment: what no attack needs is fired at the enemy and his roads."""

from collections.abc import Collection, Sequence

from engine.decisions import Bombardment
from engine.hexes import Hex
from engine.interpreting import air
from engine.judgement.firepower import reaches
from engine.orders import Group, Strike
from engine.rules.advanced import batteries, helicopters, strikes
from engine.rules.night import point_cost
from pbem.bot.helicopter_moves import helicopter_for
from pbem.bot.mail_draft import MailDraft
from pbem.bot.strikes import (
    air_point_in_hand,
    battery,
    by_appeal,
    interdict,
    release_gas,
    roads_ahead,
    scatter_mines,
    threatened,
)

_TARGETS_WEIGHED = 3
_WORTH_GUNS = 0.4
_WORTH_A_SORTIE = 0.8
"""The least mean kills for which a strike is made."""


def strike_segment(draft: MailDraft, objectives: Collection[Hex]) -> None:
    """Write the strikes. `objectives` are the hexes that this activation may attack."""
    state = draft.state
    if not strikes.segment_open(state):
        return
    targets, pressed = by_appeal(state, draft.side), threatened(state, draft.side)
    roads = roads_ahead(state, draft.side)
    if state.tracks.chemical:
        release_gas(draft, [*targets, *roads])
    _call_aircraft(draft, sorted(targets, key=lambda hex_: hex_ not in objectives))
    needed = {*objectives, *pressed}
    spare = [g.id for g in batteries.available(state) if not any(reaches(g, h) for h in needed)]
    scatter_mines(draft, spare, roads)
    _shell(draft, spare, targets)
    interdict(draft, spare, roads)
    _send_helicopters(draft, targets, kept=bool(objectives) + bool(pressed))


def _kills(draft: MailDraft, strike: Bombardment) -> float:
    return air.strike_odds(draft.state, draft.side, strike, {}).kills


def _unstruck(draft: MailDraft, targets: Sequence[Hex]) -> list[Hex]:
    return [h for h in targets if h not in draft.state.tracks.struck and draft.state.stack(h)]


def _call_aircraft(draft: MailDraft, targets: Sequence[Hex]) -> None:
    cost = point_cost(draft.state)
    for hex_ in _unstruck(draft, targets)[:_TARGETS_WEIGHED]:
        if not air_point_in_hand(draft.state):
            return
        if _kills(draft, Bombardment(hex_, air_points=cost)) >= _WORTH_A_SORTIE:
            draft.attempt(Strike(hex_, air=True))


def _shell(draft: MailDraft, spare: list[str], targets: Sequence[Hex]) -> None:
    for hex_ in _unstruck(draft, targets):
        guns = battery(draft.state, spare, hex_)
        if guns and _kills(draft, Bombardment(hex_, guns)) >= _WORTH_GUNS:
            draft.attempt(Strike(hex_, Group(guns)))


def _send_helicopters(draft: MailDraft, targets: Sequence[Hex], kept: int) -> None:
    for id_ in helicopters.attackers(draft.state, draft.side)[kept:]:
        for hex_ in _unstruck(draft, targets)[:_TARGETS_WEIGHED]:
            worth = _kills(draft, Bombardment(hex_, helicopter=id_)) >= _WORTH_A_SORTIE
            sortie = helicopter_for(draft.state, id_, hex_) if worth else None
            if sortie and draft.attempt(Strike(hex_, helicopter=id_), sortie):
                break
