"""Settles what a player's mail means, and whether it is accepted, proposed or refused."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine import orders as o
from engine.briefing import Problem, Verdict
from engine.decisions import ATTACK_STEPS
from engine.view import View
from engine.visibility.assumed import assume
from pbem.language.loose.arranging import Entry, arranged
from pbem.language.loose.lines import LineReader, Said
from pbem.language.loose.progress import About, Progress, Stay
from pbem.language.loose.trials import Test, Trial, Trials
from pbem.language.names import Names
from pbem.language.reading import Reading, Written
from pbem.language.requests import Auto, Check, Confirm
from pbem.language.writer import write_order


@dataclass(frozen=True)
class Understanding:
    """What a mail is taken to say. With errors it is refused; else it runs unless `proposed`."""

    orders: Reading
    """The orders as they are run and stored: in the standard form, with the typed text beside."""
    written: tuple[Written, ...]
    """The lines as typed, each with its standard form if that differs."""
    verdict: Verdict
    proposed: bool
    corrected: tuple[str, ...]
    """The mail's orders, put right as far as they can be, for the player to edit."""


class MailReader:
    """Reads one mail on its sender's view. `proposal` says whether orders wait for `confirm`."""

    def __init__(self, text: str, view: View, *, proposal: bool = False) -> None:
        self._view, self._state, self._board = view, assume(view), view.scenario.board
        names = Names(self._board, view.scenario.forces)
        self._found = LineReader(names, self._progress(), proposal=proposal).read(text)

    def _progress(self) -> Progress:
        return Progress(self._state, self._view.side, self._view.decision)

    @property
    def reading(self) -> Reading:
        """The mail as it reads before the rules are asked. Its errors are only those of limits."""
        found = self._found
        steps = ((said.number, step) for said in found.said for step in said.readings[0])
        lines = tuple(o.Line(step, n) for n, step in steps if not isinstance(step, Stay | About))
        return Reading(tuple(found.written), lines, tuple(found.requests), tuple(found.limits))

    @property
    def faults(self) -> list[Problem]:
        """What is wrong with the lines that have no reading."""
        return self._found.faults

    @property
    def has_orders(self) -> bool:
        """Whether there is anything for `settle` to judge. A mistyped query is simply answered."""
        found = self._found
        acts = any(isinstance(request, Auto | Confirm) for _, request in found.requests)
        return bool(found.said or found.unread or (found.doubts and (acts or not found.requests)))

    def settle(self, test: Test) -> Understanding:
        """Choose among the readings by trying them. A legal mail in standard form is kept."""
        found, trials = self._found, Trials(test, self._state)
        if found.all_standard:
            trial = trials.run([Entry(*each) for each in found.standard.items()])
            if not (trial.verdict.errors or trial.wastes):
                return self._understanding(trial, [], [])
        doubts = list(found.doubts)
        trial, more = self._best(trials, doubts)
        trial, mended = trials.mended(trial)
        return self._understanding(trial, doubts + more, mended)

    def _try(self, trials: Trials, choices: Sequence[int]) -> tuple[Trial, list[Problem]]:
        pairs = zip(self._found.said, choices, strict=True)
        steps = [(said.number, step) for said, at in pairs for step in said.readings[at]]
        entries, doubts = arranged(steps, self._progress())
        return trials.run(entries), doubts

    def _best(self, trials: Trials, doubts: list[Problem]) -> tuple[Trial, list[Problem]]:
        """The trial of the best readings. An order that has several as good adds to `doubts`."""
        choices = [0] * len(self._found.said)
        best = self._try(trials, choices)
        for index, said in enumerate(self._found.said):
            others = [] if trials.used_up else range(1, min(len(said.readings), _MOST_READINGS))
            tried = [best] + [
                self._try(trials, [*choices[:index], at, *choices[index + 1 :]]) for at in others
            ]
            least = min(trial.badness for trial, _ in tried)
            good = [at for at, (trial, _) in enumerate(tried) if trial.badness == least]
            choices[index], best = good[0], tried[good[0]]
            rivals = [*good[1:], *range(len(tried), len(said.readings))]
            failed = any(best[0].as_typed(p).line == said.number for p in best[0].verdict.errors)
            if rivals and (not failed or len(said.readings) > len(tried)):
                doubts.append(_several_meanings(said, rivals))
        return best

    def _understanding(
        self, trial: Trial, doubts: list[Problem], mended: list[Problem]
    ) -> Understanding:
        found = self._found
        errors = [*found.faults, *map(trial.as_typed, self._own_faults(trial))]
        left_to_computer = any(isinstance(request, Auto) for _, request in found.requests)
        if self.has_orders and not (trial.entries or errors or left_to_computer):
            errors, doubts = doubts or [_NOTHING_TO_DO], []
        if errors:
            errors, mended = errors + mended, []
        warnings = [*doubts, *mended, *map(trial.as_typed, trial.verdict.warnings)]
        standard: dict[int, list[o.Order]] = {}
        for number, order in trial.entries:
            standard.setdefault(number, []).append(order)
        reworded = {
            number: tuple(write_order(order, self._board) for order in orders)
            for number, orders in standard.items()
            if orders != [found.standard.get(number)]
        }
        written = tuple(replace(w, standard=reworded.get(w.number, ())) for w in found.written)
        return Understanding(
            Reading(tuple(self._stored(trial, set(reworded))), trial.lines),
            written,
            Verdict(tuple(sorted(errors, key=_by_line)), tuple(warnings)),
            proposed=not errors and bool(doubts or mended or trial.wastes),
            corrected=self._corrected(trial, as_remarks=not errors),
        )

    def _own_faults(self, trial: Trial) -> Iterator[Problem]:
        """The trial's errors, less those that may only follow from a line that has no reading."""
        first = min(self._found.unread, default=None)
        for problem in trial.verdict.errors:
            entry = trial.entries[problem.line - 1] if problem.line else None
            if first is None or not self._found.faults or (entry and entry.number < first):
                yield problem
            elif entry and o.topic_of(entry.order) not in ATTACK_STEPS:
                yield from [problem] * (problem.rule not in _OF_A_MISSING_LINE)

    def _stored(self, trial: Trial, reworded: set[int]) -> Iterator[Written]:
        typed = {line.number: line.text for line in self._found.written}
        for at, (number, order) in enumerate(trial.entries, 1):
            if number not in reworded:
                yield Written(at, typed[number])
            else:
                beside = f"  # {typed.pop(number)}" if number in typed else ""
                yield Written(at, write_order(order, self._board) + beside)

    def _corrected(self, trial: Trial, *, as_remarks: bool) -> tuple[str, ...]:
        """The standard form of every line, and as they were typed the lines that have none."""
        found = self._found
        asking = {n for n, request in found.requests if not isinstance(request, Check | Confirm)}
        lines = [
            (entry.number, write_order(entry.order, self._board))
            for entry in trial.entries
            if as_remarks or entry.number not in found.unread or _is_implied(entry)
        ]
        for line in found.written:
            if line.number in found.unread | asking:
                at = sum(number <= line.number for number, _ in lines)
                hidden = as_remarks and line.number in found.unread
                lines.insert(at, (line.number, "# " * hidden + line.text))
        return tuple(text for _, text in lines)


_MOST_READINGS = 4
_OF_A_MISSING_LINE = frozenset({"4.13", "4.46", "19.12", "19.25"})
"""The rules that a line breaks when an `activate`, `plan`, `place` or `form` above it is unread."""
_NOTHING_TO_DO = Problem(
    None,
    "These lines give no order, and do not answer the question",
    advice="`status` repeats the question.",
)


def _by_line(problem: Problem) -> tuple[bool, int]:
    return problem.line is None, problem.line or 0


def _is_implied(entry: Entry) -> bool:
    return isinstance(entry.order, o.Activate)


def _several_meanings(said: Said, rivals: Sequence[int]) -> Problem:
    firsts = (said.readings[at][0] for at in rivals[:_MOST_READINGS])
    return Problem(
        said.number,
        "This has more than one meaning here",
        advice="It could also be:",
        fix=tuple(step for step in firsts if not isinstance(step, Stay | About)),
    )
