"""A game that is played again from its recorded answers, to check an archive."""

from typing import Self

from engine.decisions import Answer
from engine.events import AnsweredFor, AnsweredWithReason, Lapsed, LastingHalted, Stopped, Unsealed
from engine.forces import Side
from engine.game import RULES_VERSION, Game, secrets_of
from engine.public_state import UNMARKED_RULES
from engine.rules.sequence import new_state
from engine.scenario import Scenario
from engine.work import Budget

SAME_RULES_SINCE = 1
"""The oldest `RULES_VERSION` whose games replay. `State.rules_before` keeps them doing so."""

QUEUE_EVENTS = (AnsweredFor, AnsweredWithReason, Lapsed, LastingHalted, Stopped, Unsealed)
"""The events that the order queue logs. No rule logs them, so a replay does not."""


class ReplayedGame(Game):
    """A game that runs only the rules and the dice: no orders, defaults or route finding."""

    @classmethod
    def begin(cls, scenario: Scenario, seed: bytes, version: int, *, chemical: bool) -> Self:
        """Start a game as that version of the rules did."""
        state = new_state(scenario, chemical=chemical, secrets=_secrets(seed, version))
        return cls.from_position(state, seed, state.secrets, _rules(version))

    def go_on_with(self, seed: bytes, version: int) -> None:
        """Use this seed and version from now on, as after a restore or an upgrade."""
        self._seed, self._rules = seed, _rules(version)
        self._secrets = self.state.secrets = _secrets(seed, version)

    def give(self, answer: Answer) -> None:
        """Answer the pending decision. Raises IllegalOrder unless the rules allow the answer."""
        self._take(answer)

    def _run(self, checks: dict[Side, Budget] | None = None) -> None:
        """Answer nothing by itself, since every answer is in the record."""


def _rules(version: int) -> int:
    """The rules that replay a version's games. One that is not known is tried by today's."""
    known = SAME_RULES_SINCE <= version <= RULES_VERSION
    return max(version, UNMARKED_RULES) if known else RULES_VERSION


def _secrets(seed: bytes, version: int) -> dict[Side, str]:
    """The sides' secrets. Version 1 had none, and shared out helicopter steps evenly."""
    return {} if version == 1 else secrets_of(seed)
