"""Runs the rules' procedures one after another, and holds the decision that they wait on."""

from collections.abc import Callable

from engine.decisions import Answer, Decision
from engine.public_state import Phase
from engine.rules.procedure import Play, Procedure
from engine.rules.sequence import play_on


class Runner:
    """A game's procedures in progress, played up to the `pending` decision."""

    def __init__(self, play: Play, on_quiet: Callable[[], None] = lambda: None) -> None:
        """Play up to the first decision. `on_quiet` is called at each point between missions."""
        self.play = play
        self._procedure = _whole_game(play, on_quiet)
        self.pending: Decision | None = next(self._procedure, None)

    def answer(self, answer: Answer) -> None:
        """Give an answer that has passed `legality.check`, and play up to the next decision."""
        try:
            self.pending = self._procedure.send(answer)
        except StopIteration:
            self.pending = None


def _whole_game(play: Play, on_quiet: Callable[[], None]) -> Procedure[None]:
    """Every procedure in turn. As a method it would keep its runner alive, in a cycle."""
    state = play.state
    while state.tracks.phase is not Phase.OVER:
        yield from play_on(play)
        if not (state.mission and state.mission.activity.attack):
            on_quiet()
