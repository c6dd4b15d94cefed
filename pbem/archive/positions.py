"""How things stand after a step: in truth, and as each side sees it."""

import json
from dataclasses import dataclass

from engine.decisions import Decision
from engine.forces import Side
from engine.game import Game
from engine.public_state import Phase
from engine.rules.victory import score
from engine.serialization import to_json
from engine.state import State
from engine.view import Score, View
from engine.visibility import assumed, sight
from pbem.archive.format import Json


@dataclass(frozen=True)
class Truth:
    state: State
    pending: Decision | None
    score: Score


@dataclass(frozen=True)
class Seen:
    view: View
    score: Score


@dataclass(frozen=True)
class Position:
    """The true position and each side's view. One side's history has only that side's part."""

    full: Truth | None = None
    nato: Seen | None = None
    pact: Seen | None = None

    def seen_by(self, side: Side) -> Seen | None:
        return self.nato if side is Side.NATO else self.pact


def truth_of(game: Game) -> Truth:
    return Truth(game.state.copy(), game.pending, score(game.state))


def position_of(truth: Truth) -> Position:
    state, pending = truth.state, truth.pending
    views = (sight.view(state, side, pending) for side in (Side.NATO, Side.PACT))
    nato, pact = (Seen(v, score(assumed.assume(v)) if pending else truth.score) for v in views)
    return Position(truth, nato, pact)


def final_points(truth: Truth) -> dict[Side, int]:
    """The points if the game ended here, with the awards that are secret until then."""
    if truth.pending is None:
        return truth.score.totals
    state = truth.state.copy()
    state.tracks.phase = Phase.OVER
    return score(state).totals


def plain(thing: object) -> Json:
    """One of the engine's values as plain JSON."""
    value: Json = json.loads(to_json(thing))
    return value
