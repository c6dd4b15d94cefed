"""Plays an archived game again, and compares each step with the record."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from engine.forces import Side
from engine.game import RULES_VERSION, CannotResume, Game
from engine.orders import IllegalOrder
from engine.scenario import Scenario
from engine.state import State
from engine.work import Allowance, OverAllowance, allowing
from pbem.archive.differences import between, first_difference
from pbem.archive.format import (
    Corrected,
    DiceJump,
    GameArchive,
    Json,
    Orders,
    Played,
    Result,
    Rollback,
    Step,
)
from pbem.archive.limits import MOST_WORK_IN_A_STEP, REPLAYING, TRUST
from pbem.archive.outcomes import Outcome
from pbem.archive.positions import final_points, truth_of
from pbem.archive.refusal import BadArchive
from pbem.language.reader import read_orders
from pbem.results import Ending, played


class Replay:
    """Each method returns the difference that it finds, or None. Too much work is BadArchive."""

    def __init__(self, archive: GameArchive, scenario: Scenario, seed: bytes) -> None:
        self._archive, self._scenario, self._seed = archive, scenario, seed
        chemical = archive.header.chemical and scenario.advanced
        played_ = (step.rules_version for step in archive.steps if isinstance(step, Played))
        self._game = Game.start(
            scenario, seed, chemical=chemical, rules=next(played_, RULES_VERSION)
        )
        self._snapshots: list[State] = []
        self._floor = 0
        self._work = 0

    def take(self, step: Step, recorded: Outcome | None) -> str | None:
        try:
            with self._counting_work():
                if refusal := self._play(step):
                    return refusal
        except IllegalOrder as error:
            return f"the rules refuse it: {error.reason}"
        if recorded is None:
            return None
        record = self._game.take_record()
        self._snapshots += [snapshot.state for snapshot in record.snapshots]
        return first_difference(recorded, Outcome.of(record, self._game), self._scenario)

    @contextmanager
    def _counting_work(self) -> Iterator[None]:
        if self._archive.packed is None:
            yield
            return
        most = REPLAYING.of(self._archive.packed)
        given = min(MOST_WORK_IN_A_STEP, most - self._work)
        try:
            with allowing(allowance := Allowance(given)):
                yield
        except OverAllowance:
            raise BadArchive(
                f"the orders of {self._archive.header.name} take too much work: the limit is "
                f"{MOST_WORK_IN_A_STEP:,} units for a step and {most:,} for this game; {TRUST}"
            ) from None
        self._work += given - allowance.left

    def _play(self, step: Step) -> str | None:
        if isinstance(step, Played):
            self._game.play_by(step.rules_version)
        match step:
            case Orders():
                return self._submit(step)
            case Rollback(snapshot=number):
                if not number or number > len(self._snapshots):
                    return f"it goes back to snapshot {number}, and there is no such snapshot"
                self._game.rewind(self._snapshots[number - 1])
            case Corrected():
                self._game.correct(step.corrections)
            case DiceJump():
                self._floor = max(self._floor, step.to)
                if step.seed:
                    self._seed = bytes.fromhex(step.seed)
                    self._game.change_seed(self._seed)
                self._game.skip_dice(self._floor)
        return None

    def _submit(self, step: Orders) -> str | None:
        board, forces = self._scenario.board, self._scenario.forces
        reading = read_orders(step.text or "", board, forces, self._game.limits.reading)
        errors = reading.errors or (
            self._game.submit(step.side, reading.lines, overtaken=step.overtaken).verdict.errors
        )
        if not errors:
            return None
        line = next((w.text for w in reading.written if w.number == errors[0].line), None)
        what = f"line {errors[0].line}, {line[:80]!a}" if line else "these orders"
        return f"the rules refuse {what}: {errors[0].reason}"

    def finish(self) -> str | None:
        """Compare what the archive says of the game as a whole."""
        header, scenario = self._archive.header, self._scenario
        held = {"scenario": header.scenario, "title": header.title, "chemical": header.chemical}
        chemical = self._game.state.tracks.chemical
        made = {"scenario": scenario.id, "title": scenario.title, "chemical": chemical}
        return between(held, made) or self._result(header.result) or self._saved()

    def _result(self, held: Result | None) -> str | None:
        truth, made = truth_of(self._game), None
        if held and held.how != Ending.PLAYED:
            made = held.model_copy(update={"points": final_points(truth)})
        elif truth.pending is None:
            result = played(truth.score, self._scenario.victory, self._archive.header.handicap)
            made = Result.of(result, final_points(truth))
        ours, theirs = (each and each.model_dump(mode="json") for each in (held, made))
        return between(ours, theirs, "/result")

    def _saved(self) -> str | None:
        try:
            loaded = Game.load(self._scenario, self._seed, json.dumps(self._archive.saved))
        except CannotResume as error:
            return f"saved.json cannot be played on: {error}"
        found = between(self._at_rest(loaded), self._at_rest(self._game))
        return found and f"in saved.json, {found}"

    def _at_rest(self, game: Game) -> Json:
        """Which reports had gone out is no part of the history."""
        game.skip_dice(self._floor)
        for side in Side:
            game.mark_reported(side)
        saved: Json = json.loads(game.save(), object_hook=_unnumbered)
        return saved


def _unnumbered(value: Json) -> Json:
    """A waiting order remembers its line in the mail, which counted the prose too."""
    return value | {"number": 0} if "order" in value and "number" in value else value
