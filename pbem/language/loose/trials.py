"""Tries a mail's orders by the rules, finds each attack's approach, and mends what it can."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from engine import orders as o
from engine.briefing import Problem, Verdict
from engine.decisions import Activity, Topic
from engine.order_queue import line_roles
from engine.phrases import listed
from engine.state import State
from pbem.language.loose.arranging import Entry
from pbem.language.loose.progress import with_verb

Test = Callable[[Sequence[o.Line]], Verdict]
"""Rehearses lines on the sender's view. All calls for one mail share one budget of work."""

_MOST_TRIALS = 40
_RESUMING = (line_roles.CONTINUE, line_roles.SKIP)


@dataclass(frozen=True)
class Trial:
    """Some orders, and what their rehearsal found. Problems count lines from 1 in `entries`."""

    entries: list[Entry]
    lines: tuple[o.Line, ...]
    verdict: Verdict

    @property
    def wastes(self) -> list[Problem]:
        """The warnings of plain waste. Held lines were accepted once, and are not asked about."""
        held = {n for n, line in enumerate(self.lines, 1) if line.order in _RESUMING}
        return [each for each in self.verdict.warnings if each.wasteful and each.line not in held]

    @property
    def badness(self) -> tuple[int, int]:
        return len(self.verdict.errors), len(self.wastes)

    def as_typed(self, problem: Problem) -> Problem:
        """A problem with the number of the line that the player typed."""
        return replace(problem, line=problem.line and self.entries[problem.line - 1].number)


class Trials:
    """The rehearsals of one mail."""

    def __init__(self, test: Test, state: State) -> None:
        self._test, self._state = test, state
        self._count = 0

    @property
    def used_up(self) -> bool:
        return self._count >= _MOST_TRIALS

    def run(self, entries: list[Entry]) -> Trial:
        """Rehearse the orders, with moves added to each attack that was written without any."""
        lines = tuple(o.Line(entry.order, number) for number, entry in enumerate(entries, 1))
        self._count += 1
        trial = Trial(entries, lines, self._test(lines) if lines else Verdict())
        for warning in () if self.used_up else trial.verdict.warnings:
            at = warning.line or 0
            attack = line_roles.bare(entries[at - 1].order)
            if isinstance(attack, o.Attack) and not _moves_of(entries, at):
                named = set(attack.group.names)
                wanted = named | self._left_out_whole(named, warning.fix)
                moves = [
                    Entry(entries[at - 1].number, move)
                    for move in warning.fix
                    if isinstance(move, o.Move)
                    if warning.wasteful or wanted.issuperset(move.group.names)
                ]
                if moves:
                    whole = self.run([*entries[:at], *moves, *entries[at:]])
                    left = named.difference(*(o.names_in(move.order) for move in moves))
                    return self._wasting(whole, at, left)
        return trial

    def _left_out_whole(self, named: set[str], moves: Sequence[o.Order]) -> set[str]:
        """The counters of each named formation that can fire only if these moves are made."""
        moving = {name for move in moves for name in o.names_in(move)}
        fighters = [u for u in self._state.units.values() if not (u.kind.hq or u.kind.artillery)]
        members = ({unit.id for unit in fighters if unit.formation.id == name} for name in named)
        return {id_ for ids in members if ids <= moving for id_ in ids}

    def _wasting(self, trial: Trial, line: int, unmoved: set[str]) -> Trial:
        """Count it as waste if a counter that an attack lists is left with no way to fire."""
        counters = self._state.scenario.forces.counters
        left = sorted(name for name in unmoved if name in counters)
        warnings = [
            replace(each, wasteful=True)
            if left and (each.line, each.rule) == (line, "11.22")
            else each
            for each in trial.verdict.warnings
        ]
        if guns := [name for name in left if counters[name].kind.artillery]:
            reason = f"{listed(guns)} would stay behind, and not fire"
            advice = "Guns fire from a distance by a `support` line."
            warnings.append(Problem(line, reason, advice=advice, wasteful=True))
        return replace(trial, verdict=replace(trial.verdict, warnings=tuple(warnings)))

    def mended(self, trial: Trial) -> tuple[Trial, list[Problem]]:
        """The trial with every fault put right that can be, and the faults that were."""
        faults: list[Problem] = []
        hopeless: set[Problem] = set()
        while not self.used_up:
            left = (*trial.verdict.errors, *trial.wastes)
            problem = next((p for p in left if trial.as_typed(p) not in hopeless), None)
            if problem is None:
                break
            typed = trial.as_typed(problem)
            hopeless.add(typed)
            for entries, new in self._cures(trial, problem):
                again = self.run(entries)
                left = (*again.verdict.errors, *again.wastes)
                same = any(again.as_typed(p) == typed for p in left)
                wrong = [again.entries[p.line - 1] for p in again.verdict.errors if p.line]
                if not same and not any(entry in wrong for entry in new[:1]):
                    faults.append(replace(typed, advice="", fix=()))
                    trial = again
                    break
        return trial, faults

    def _cures(self, trial: Trial, problem: Problem) -> Iterator[tuple[list[Entry], list[Entry]]]:
        """Ways to mend a problem: each as all the orders, and those of them that are new."""
        entries, at = trial.entries, problem.line
        if at is None:
            new = [Entry(entries[0].number, order) for order in problem.fix]
            yield from [(new + entries, new)] if new else ()
            return
        number, order = entries[at - 1]
        if problem.wasteful:
            moves = _moves_of(entries, at) if line_roles.opens_attack(order) else []
            yield from [([e for i, e in enumerate(entries) if i not in moves], [])] if moves else ()
            return
        for orders in self._replacements(order, problem):
            new = [Entry(number, each) for each in orders]
            yield [*entries[: at - 1], *new, *entries[at:]], new

    def _replacements(self, order: o.Order, problem: Problem) -> Iterator[Sequence[o.Order]]:
        fix, forces = problem.fix, self._state.scenario.forces
        if isinstance(order, o.Move) and problem.rule in ("9.1", "9.21"):
            fix = ()
        if isinstance(order, o.Move) and len(fix) == 1 and isinstance(fix[0], o.Move):
            others = tuple(name for name in order.group.names if name not in fix[0].group.names)
            if any(name not in forces.counters for name in others):
                fix = ()
            elif others:
                fix = (*fix, replace(order, group=o.Group(others)))
        if fix:
            yield fix
        too_far = problem.rule == "8.2"
        if isinstance(order, o.Move) and problem.rule == "4.46" and order.verb is Topic.MARCH:
            name = order.group.names[0]
            regiment = forces.counters[name].formation.id if name in forces.counters else name
            if (plotted := self._state.plan.get(regiment)) and plotted.attack:
                yield o.Attack(plotted, order.group), with_verb(order, Topic.MOVE)
        elif isinstance(order, o.Attack) and problem.rule == "4.46":
            other = Activity.HASTY if order.activity is Activity.ASSAULT else Activity.ASSAULT
            yield (replace(order, activity=other),)
        elif isinstance(order, o.Move) and order.route.goal and (problem.fix or too_far):
            yield (replace(order, route=replace(order.route, how=o.Approaching.TOWARD)),)
        elif isinstance(order, o.Place) and order.area and not (order.near or order.dummy):
            yield (replace(order, near=True),)


def _moves_of(entries: Sequence[Entry], below: int) -> list[int]:
    """The indexes of the moves of the attack whose lines begin at this index."""
    found = []
    for at in range(below, len(entries)):
        order = line_roles.bare(entries[at].order)
        if o.topic_of(order) is Topic.MOVE or isinstance(order, o.Fly):
            found.append(at)
        elif line_roles.is_main(order):
            break
    return found
