"""An archived game, put into the database."""

import json
from collections.abc import Mapping, Sequence

from sqlmodel import Session

from engine.forces import Side
from engine.game import RULES_VERSION, CannotResume
from pbem.archive.fingerprints import links
from pbem.archive.format import DiceJump, GameArchive, Json, Orders, Played, Step
from pbem.archive.moments import moments
from pbem.archive.outcomes import Outcome, unpacked
from pbem.archive.verify import SIDE_NAMES, verify
from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.addresses import new_token
from pbem.referee.endings import DRAW
from pbem.referee.games import check_name, find_game, seat_address
from pbem.referee.post import Post
from pbem.referee.sitting import Sitting, resume
from pbem.reports.letters import Notice
from pbem.store.data_files import keep_file
from pbem.store.database import Database
from pbem.store.tables import (
    NOBODY,
    EntryKind,
    GameRow,
    HistoryEntry,
    Seat,
    Submission,
    storable,
)


def import_game(
    database: Database,
    config: Config,
    game: GameArchive,
    name: str,
    players: Mapping[Side, str | None],
) -> None:
    """All or nothing. If the game is unfinished its players get a report. Raises Failure."""
    if side := game.header.only:
        raise Failure(f"this is only {SIDE_NAMES[side]}'s history: ask the host for the whole game")
    check_name(name)
    addresses = {side: _address(config, game, side, players[side]) for side in Side}
    with database.reading() as db:
        _check_free(db, name)
    if difference := verify(game).difference:
        raise Failure(f"{game.header.name} does not verify, so it is not imported: {difference}")
    *_, last = moments(game)
    if last.position.full is None:
        raise Failure(f"{game.header.name} lacks its last position: get another copy")
    fingerprints = {side: [link for _, link in links(game, side)][-1] for side in Side}
    with database.transaction() as db:
        _check_free(db, name)
        row = _game_row(db, game, name)
        row.turn, pending = last.position.full.state.tracks.turn, last.position.full.pending
        row.awaited = pending.side if pending and not game.header.result else None
        db.add(row)
        db.flush()
        for side, address in addresses.items():
            seat = Seat(game_id=row.id, side=side, address=address, token=new_token())
            seat.fingerprint = fingerprints[side]
            db.add(seat)
        for step, outcome in unpacked(game.steps):
            _keep_step(db, row, step, outcome)
        _seat_players(Post(db, config), row)


def _check_free(db: Session, name: str) -> None:
    if find_game(db, name):
        raise Failure(f"there is already a game called {name}: give this one another with --name")


def _address(config: Config, game: GameArchive, side: Side, given: str | None) -> str | None:
    if given:
        return seat_address(config, side, given)
    if game.header.player(side).computer:
        return None
    if game.header.result:
        return NOBODY
    raise Failure(f"an archive holds no addresses: say who plays {SIDE_NAMES[side]} with --{side}")


def _game_row(db: Session, game: GameArchive, name: str) -> GameRow:
    header, start, result = game.header, game.steps[0], game.header.result
    assert isinstance(start, Played) and header.seed
    return GameRow(
        name=name,
        scenario_id=header.scenario,
        scenario_file=keep_file(db, game.files.scenario),
        map_file=keep_file(db, game.files.map),
        forces_file=keep_file(db, game.files.forces),
        rules_version=start.rules_version,
        seed=bytes.fromhex(header.seed),
        guessable=header.guessable,
        chemical=header.chemical,
        saved=json.dumps(game.saved),
        result=(result.winner or DRAW) if result else None,
        created_at=start.at,
    )


def _keep_step(db: Session, row: GameRow, step: Step, outcome: Outcome | None) -> None:
    submission = Submission(
        game_id=row.id,
        side=None,
        by_computer=False,
        text="",
        rules_version=step.rules_version if isinstance(step, Played) else RULES_VERSION,
        created_at=step.at,
    )
    match step:
        case Orders():
            submission.side, submission.text = step.side, storable(step.text or "")
            submission.by_computer, submission.overtaken = step.by_computer, step.overtaken
        case DiceJump():
            submission.dice_jump, row.dice_floor = step.to, max(row.dice_floor, step.to)
    db.add(submission)
    db.flush()
    if outcome:
        db.add_all(
            HistoryEntry(submission_id=submission.id, kind=kind, data=json.dumps(value))
            for kind, values in _entries(outcome).items()
            for value in values
        )


def _entries(outcome: Outcome) -> dict[EntryKind, Sequence[Json]]:
    return {
        EntryKind.ANSWER: outcome.answers,
        EntryKind.ROLL: [roll.model_dump() for roll in outcome.rolls],
        EntryKind.EVENT: [event.model_dump() for event in outcome.events],
        EntryKind.SNAPSHOT: outcome.snapshots,
        EntryKind.POSITION: [outcome.position["full"]],
    }


def _seat_players(post: Post, row: GameRow) -> None:
    """The sitting is not closed, so the saved game stays just as it was exported."""
    if row.awaited is None:
        return
    try:
        sitting = Sitting(post, row, *resume(post.db, row))
    except CannotResume as error:
        raise Failure(f"this version of pbem cannot play {row.name} on: {error}") from error
    for seat in sitting.seats.values():
        post.send(seat, Notice("game_moved"), None)
        sitting.call(seat)
