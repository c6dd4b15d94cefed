"""Plays an archived game's answers through the rules, and compares each step with the record."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest
from typing import Any

from engine.forces import Side
from engine.game import CannotResume, Game
from engine.orders import IllegalOrder
from engine.record import Answered, Happened, Snapshot
from engine.replay import QUEUE_EVENTS, ReplayedGame
from engine.scenario import Scenario
from engine.state import State
from engine.visibility import sight
from engine.work import Budget, OverBudget, charged_to, spend
from pbem.archive import format as fmt
from pbem.archive.errors import BadArchive
from pbem.archive.limits import REPLAYING, TRUST
from pbem.archive.moments import typed
from pbem.archive.outcomes import Outcome
from pbem.archive.positions import Position, final_points, plain, truth_of
from pbem.results import Ending, played

_AN_ANSWER = 400
"""The work of an answer, beyond what the rules count themselves."""
_QUEUE_KINDS = tuple(type_.kind for type_ in QUEUE_EVENTS)
_WORDING = "reason"
"""The key that is not compared: why a line stopped, which a later version may word better."""
_MOST_QUOTED = 80


class Replay:
    """A game that is being played again. Each method returns the difference it finds, or None.

    They raise BadArchive if the game takes more work than its size allows.
    """

    def __init__(self, archive: fmt.GameArchive, scenario: Scenario, seed: bytes) -> None:
        self._archive, self._scenario, self._seed = archive, scenario, seed
        chemical = archive.header.chemical and scenario.advanced
        version = next(step.rules_version for step in archive.steps if isinstance(step, fmt.Played))
        self._game = ReplayedGame.begin(scenario, seed, version, chemical=chemical)
        self._snapshots: list[State] = []
        self._floor = 0
        self._budget = Budget(REPLAYING.of(archive.packed) if archive.packed else None)

    def take(self, step: fmt.Step, recorded: Outcome | None) -> str | None:
        if isinstance(step, fmt.DiceJump):
            self._floor = max(self._floor, step.to)
            self._seed = bytes.fromhex(step.seed) if step.seed else self._seed
            self._game.skip_dice(self._floor)
        if recorded is None or not isinstance(step, fmt.Played):
            return None
        self._game.go_on_with(self._seed, step.rules_version)
        with self._counting_work():
            if refusal := self._intervene(step) or self._answer(step.answers):
                return refusal
        record = self._game.take_record()
        record.events = self._with_queue_events(record.events, step.events)
        self._snapshots += [snapshot.state for snapshot in record.snapshots]
        return first_difference(recorded, Outcome.of(record, self._game), self._scenario)

    @contextmanager
    def _counting_work(self) -> Iterator[None]:
        try:
            with charged_to(self._budget):
                yield
        except OverBudget:
            raise BadArchive(
                f"{self._archive.header.name} takes too much work to replay: the limit for a game "
                f"of its size is {self._budget.limit:,} units; {TRUST}"
            ) from None

    def _intervene(self, step: fmt.Played) -> str | None:
        """Do what a moderator did at the start of this step, if he did anything."""
        if isinstance(step, fmt.Rollback):
            if not step.snapshot or step.snapshot > len(self._snapshots):
                return f"it goes back to snapshot {step.snapshot}, and there is no such snapshot"
            self._game.rewind(self._snapshots[step.snapshot - 1])
        elif isinstance(step, fmt.Corrected):
            try:
                self._game.correct(step.corrections)
            except IllegalOrder as error:
                return f"the rules refuse it: {error.reason}"
        return None

    def _answer(self, answers: Sequence[fmt.Json]) -> str | None:
        for number, answer in enumerate(answers, 1):
            spend(_AN_ANSWER)
            if self._game.pending is None:
                return f"answer {number} comes after the end of the game"
            try:
                self._game.give(typed(Answered, answer, self._scenario).answer)
            except IllegalOrder as error:
                return f"the rules refuse answer {number}: {error.reason[:200]!a}"
            except OverBudget:
                raise
            except Exception:  # The rules take for granted that units and hexes exist.
                return f"answer {number} is not one that the referee could have recorded"
        return None

    def _with_queue_events(
        self, of_rules: Sequence[Happened], recorded: Sequence[fmt.Happening]
    ) -> list[Happened]:
        """Put the order queue's events among the rules' events, where the record has them."""
        events = list(of_rules)
        for place, held in enumerate(recorded):
            if held.full and held.full.get("kind") in _QUEUE_KINDS:
                with suppress(ValueError, KeyError):  # one that is left out shows as a difference
                    event = typed(Happened, held.model_dump(), self._scenario).full
                    nato, pact = (sight.witness(self._game.state, event, side) for side in Side)
                    events.insert(place, Happened(event, nato, pact))
        return events

    def finish(self) -> str | None:
        """Compare what the archive says of the game as a whole."""
        header, scenario = self._archive.header, self._scenario
        held = {"scenario": header.scenario, "title": header.title, "chemical": header.chemical}
        chemical = self._game.state.tracks.chemical
        made = {"scenario": scenario.id, "title": scenario.title, "chemical": chemical}
        return _difference(held, made) or self._result(header.result) or self._saved()

    def _result(self, held: fmt.Result | None) -> str | None:
        truth, made = truth_of(self._game), None
        if held and held.how != Ending.PLAYED:
            made = held.model_copy(update={"points": final_points(truth)})
        elif truth.pending is None:
            result = played(truth.score, self._scenario.victory, self._archive.header.handicap)
            made = fmt.Result.of(result, final_points(truth))
        ours, theirs = (each and each.model_dump(mode="json") for each in (held, made))
        return _difference(ours, theirs, "/result")

    def _saved(self) -> str | None:
        try:
            with self._counting_work():
                loaded = Game.load(self._scenario, self._seed, json.dumps(self._archive.saved))
        except CannotResume as error:
            return f"saved.json cannot be played on: {error}"
        found = _difference(self._at_rest(loaded), self._at_rest(self._game))
        return found and f"in saved.json, {found}"

    def _at_rest(self, game: Game) -> fmt.Json:
        """A saved game, less its waiting orders and notes for reports, which no replay gives."""
        game.skip_dice(self._floor)
        saved: fmt.Json = json.loads(game.save())
        return saved | dict.fromkeys(("desks", "unreported", "invited", "notebooks"))


def first_difference(recorded: Outcome, replayed: Outcome, scenario: Scenario) -> str | None:
    """Say where a recorded step first differs from its replay, if it does."""

    def dumped(models: Sequence[Any]) -> list[fmt.Json]:
        return [model.model_dump() for model in models]

    series: list[tuple[str, type | None, Sequence[fmt.Json], Sequence[fmt.Json]]] = [
        ("answer {}", Answered, recorded.answers, replayed.answers),
        ("roll {}", None, dumped(recorded.rolls), dumped(replayed.rolls)),
        ("event {}", Happened, dumped(recorded.events), dumped(replayed.events)),
        ("snapshot {}", Snapshot, recorded.snapshots, replayed.snapshots),
        ("the position", Position, [recorded.position], [replayed.position]),
    ]
    for label, type_, ours, theirs in series:
        for number, (held, made) in enumerate(zip_longest(ours, theirs), 1):
            if held != made and (found := _difference(_renewed(type_, held, scenario), made)):
                return f"in {label.format(number)}, {found}"
    return None


def _renewed(type_: type | None, value: fmt.Json | None, scenario: Scenario) -> fmt.Json | None:
    """Rewrite a recorded value as this version would, with the fields added since."""
    try:
        return plain(typed(type_, value, scenario)) if type_ and value else value
    except (ValueError, KeyError):
        return value


def _difference(held: Any, made: Any, path: str = "") -> str | None:
    if held == made:
        return None
    if isinstance(held, dict) and isinstance(made, dict):
        pairs = [(key, held.get(key), made.get(key)) for key in made | held if key != _WORDING]
    elif isinstance(held, list) and isinstance(made, list) and len(held) == len(made):
        pairs = [(str(n), *pair) for n, pair in enumerate(zip(held, made, strict=True))]
    else:
        where = f" for {_quoted(path[1:])}" if path else ""
        return f"the archive has {_quoted(held)}{where}, and the replay gives {_quoted(made)}"
    found = (_difference(ours, theirs, f"{path}/{key}") for key, ours, theirs in pairs)
    return next(filter(None, found), None)


def _quoted(value: Any) -> str:
    text = "nothing" if value is None else json.dumps(value)
    return text if len(text) <= _MOST_QUOTED else f"{text[:_MOST_QUOTED]}..."
