"""What observers may be shown of a game, taken from its history.

It stops where both sides last got a report. So it tells nothing of a pause in a side's own move,
nor anything that a player has yet to hear.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlmodel import Session, col, select

from engine.events import Event, TurnBegan
from engine.forces import Side
from engine.loading.scenario import load_scenario
from engine.public_state import Phase
from engine.record import Happened
from engine.rules.victory import score
from engine.scenario import Scenario
from engine.serialization import from_json
from engine.view import Overview, Score
from engine.visibility import assumed, sight
from engine.visibility.observer import common_event, common_view, full_view
from pbem.archive.positions import Truth
from pbem.store.data_files import files_of
from pbem.store.tables import EntryKind, GameRow, HistoryEntry, Submission


@dataclass(frozen=True)
class Scene:
    """The position that observers are shown, and the submission that led to it."""

    view: Overview
    score: Score
    submission_id: int


def scene_of(db: Session, row: GameRow, *, secrets: bool) -> Scene:
    submission_id, truth = _last_hand_over(db, row)
    state, pending = truth.state, truth.pending
    if row.awaited is None:  # It may have ended by resignation, which is no step of play.
        state.tracks.phase, pending = Phase.OVER, None
    views = {side: sight.view(state, side, pending) for side in Side}
    view = full_view(views) if secrets else common_view(views)
    return Scene(view, score(assumed.assume(view) if pending else state), submission_id)


def story_of(
    db: Session, row: GameRow, scene: Scene, after: int, turns: int
) -> tuple[tuple[Event, ...], bool]:
    """The events from that submission to the scene, but of the last `turns` at most.

    With them, whether they begin where the position was rolled back or corrected.
    """
    scenario, events = scene.view.scenario, list[Event]()
    for submission in _backwards(db, row):
        if submission.id <= after:
            break
        if submission.id > scene.submission_id:
            continue
        for data in reversed(_entries(db, submission, EntryKind.EVENT)):
            it = from_json(Happened, data, scenario)
            if event := it.full if scene.view.secrets else common_event(it.full, it.nato, it.pact):
                events.insert(0, event)
            if isinstance(event, TurnBegan) and not (turns := turns - 1):
                return tuple(events), False
        if submission.side is None:
            return tuple(events), not _is_start(db, submission)
    return tuple(events), False


def _last_hand_over(db: Session, row: GameRow) -> tuple[int, Truth]:
    """The position when the move last passed, or play began, ended or was changed by hand."""
    positions = _positions(db, row, load_scenario(files_of(db, row)))
    submission, truth = next(positions)
    while row.awaited and submission.side:
        earlier, before = next(positions)
        if _awaited(before) is not _awaited(truth):
            break
        submission, truth = earlier, before
    return submission.id, truth


def _awaited(truth: Truth) -> Side | None:
    return truth.pending.side if truth.pending else None


def _positions(db: Session, row: GameRow, scenario: Scenario) -> Iterator[tuple[Submission, Truth]]:
    for submission in _backwards(db, row):
        (data,) = _entries(db, submission, EntryKind.POSITION)
        yield submission, from_json(Truth, data, scenario)


def _backwards(db: Session, row: GameRow) -> list[Submission]:
    steps = select(Submission).where(Submission.game_id == row.id)
    return [step for step in db.exec(steps.order_by(-col(Submission.id))) if not step.dice_jump]


def _is_start(db: Session, submission: Submission) -> bool:
    earlier = (Submission.game_id == submission.game_id, Submission.id < submission.id)
    return db.exec(select(Submission.id).where(*earlier).limit(1)).first() is None


def _entries(db: Session, submission: Submission, kind: EntryKind) -> list[str]:
    which = (HistoryEntry.submission_id == submission.id, HistoryEntry.kind == kind)
    return list(db.exec(select(HistoryEntry.data).where(*which).order_by(col(HistoryEntry.id))))
