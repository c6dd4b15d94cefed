"""The points to which a game can go back, described only by what both sides can see."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import Session, col, exists, select

from engine.forces import Side
from engine.phrases import SIDE
from engine.public_state import Phase
from engine.record import Snapshot
from engine.scenario import Scenario
from engine.serialization import from_json
from engine.state import State
from pbem.failure import Failure
from pbem.store.tables import EntryKind, HistoryEntry, InterventionRow, Submission


@dataclass(frozen=True)
class Checkpoint:
    """A point to which a game can go back."""

    number: int
    """The number of its snapshot."""
    words: str
    undone: bool = False
    """Whether a rollback has left it off the present line of play."""


class _Corrected:
    pass


_Step = Checkpoint | Side | _Corrected
"""One step in a line of play. A Side stands for a mail of that side which moved play on."""


class Checkpoints:
    """All the checkpoints of one game, read from its history."""

    def __init__(self, db: Session, game_id: int, scenario: Scenario) -> None:
        self._db, self._scenario = db, scenario
        self._entries: dict[int, int] = {}
        self._lines: dict[int, list[_Step]] = {}
        """How play came to each checkpoint, ending with it."""
        self._tracks: dict[int, dict[str, Any]] = {}
        self._line: list[_Step] = []
        self._count = 0
        for submission, played, intervention in _submissions(db, game_id):
            self._follow(submission, played, intervention)

    def all(self) -> list[Checkpoint]:
        present = {step.number for step in self._line if isinstance(step, Checkpoint)}
        return [replace(self.numbered(n), undone=n not in present) for n in self._lines]

    def numbered(self, number: int) -> Checkpoint:
        if number not in self._lines:
            raise Failure(
                f"there is no checkpoint {number}", "list the checkpoints, and choose one"
            )
        checkpoint = self._lines[number][-1]
        assert isinstance(checkpoint, Checkpoint)
        return checkpoint

    def before_last_move(self, side: Side) -> Checkpoint:
        moved = False
        for step in reversed(self._line):
            if isinstance(step, _Corrected):
                raise Failure("that would undo a moderator's correction", "ask him to roll back")
            if moved and isinstance(step, Checkpoint):
                return step
            moved |= step is side
        raise Failure("you have made no move that can be taken back")

    def state(self, checkpoint: Checkpoint) -> State:
        data = self._db.get_one(HistoryEntry, self._entries[checkpoint.number]).data
        return from_json(Snapshot, data, self._scenario).state

    def _follow(self, submission: Submission, played: bool, by: InterventionRow | None) -> None:
        entries, corrected = _snapshots(self._db, submission), False
        if by and by.snapshot:
            self._line = list(self._lines[by.snapshot])
            self._count, entries = self._count + 1, entries[1:]  # The first repeats that one.
        elif by:
            self._line.append(_Corrected())
            corrected = True
        elif submission.side and played:
            self._line.append(submission.side)
        snapshots = [json.loads(entry.data) for entry in entries]
        for entry, snapshot, after in zip(entries, snapshots, [*snapshots[1:], None], strict=False):
            self._count += 1
            tracks = snapshot["state"]["tracks"]
            if tracks["phase"] == Phase.OVER or (after and after["answers"] == snapshot["answers"]):
                continue  # Nobody is asked anything before the next.
            words = self._words(tracks) + (", with a correction" if corrected else "")
            self._line.append(Checkpoint(self._count, words))
            self._entries[self._count], self._tracks[self._count] = entry.id, tracks
            self._lines[self._count] = list(self._line)

    def _words(self, tracks: dict[str, Any]) -> str:
        phase = tracks["phase"]
        if phase == Phase.SETUP:
            stage = self._scenario.stages[tracks["stage"]]
            return f"set-up, before {SIDE[stage.side]}'s {stage.kind} stage"
        name = "Bookkeeping" if phase == Phase.DECONTAMINATION else phase.capitalize()
        when = f"turn {tracks['turn']}, {name} Phase"
        if phase == Phase.MISSION and tracks["activated"]:
            return f"{when}, after the activation of {self._last_activated(tracks)}"
        if phase in (Phase.RESERVE, Phase.ENGINEERING):
            to_act = tracks["to_act"]
            return f"{when}, " + (f"before {SIDE[to_act[0]]} acts" if to_act else "at its end")
        return f"{when}, at its start"

    def _last_activated(self, tracks: dict[str, Any]) -> str:
        activated = set(tracks["activated"])
        earlier = (
            self._tracks[s.number] for s in reversed(self._line) if isinstance(s, Checkpoint)
        )
        this_turn = (set(each["activated"]) for each in earlier if each["turn"] == tracks["turn"])
        before = next((each for each in this_turn if each < activated), set())
        return " and ".join(sorted(activated - before))


def _submissions(
    db: Session, game_id: int
) -> Iterator[tuple[Submission, bool, InterventionRow | None]]:
    answered = exists().where(
        col(HistoryEntry.submission_id) == Submission.id, col(HistoryEntry.kind) == EntryKind.ANSWER
    )
    rows = select(Submission, answered, InterventionRow).select_from(Submission)
    rows = rows.outerjoin(InterventionRow).where(Submission.game_id == game_id)
    return iter(db.exec(rows.order_by(col(Submission.id))).all())


def _snapshots(db: Session, submission: Submission) -> Sequence[HistoryEntry]:
    entries = select(HistoryEntry).where(
        HistoryEntry.submission_id == submission.id, HistoryEntry.kind == EntryKind.SNAPSHOT
    )
    return db.exec(entries.order_by(col(HistoryEntry.id))).all()
