"""The default for retreat: fall back to save steps, but hold what matters while anyone can."""

from engine.decisions import Decision
from engine.hexes import hexside, neighbours
from engine.interpreting import losses, tactics
from engine.rules.bridges import intact
from engine.state import State

_WORTH_RETREATING = 0.5
"""The mean steps that a retreat must save to be made."""


def should_retreat(state: State, decision: Decision) -> bool:
    hex_, targets = decision.hex, decision.targets
    assert hex_ is not None
    vital = (
        hex_ in state.board.city_hexes
        or hex_ in state.markers.positions
        or any(intact(state, hexside(hex_, other)) for other in neighbours(hex_))
    )
    if vital and losses.most_kills(targets, decision.hits) < sum(t.steps for t in targets):
        return False
    return tactics.best_retreat(state, decision)[1] >= _WORTH_RETREATING
