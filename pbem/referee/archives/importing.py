"""Putting an archived game into the database."""

import json
from collections.abc import Mapping

from pydantic import ValidationError
from sqlmodel import Session

from engine.forces import Side
from engine.game import CannotResume
from engine.phrases import SIDE
from pbem import results
from pbem.archive import format as fmt
from pbem.archive.fingerprints import links
from pbem.archive.moments import moments
from pbem.archive.positions import Truth
from pbem.archive.verify import verify
from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.addresses import new_token
from pbem.referee.archives.importing_steps import keep_steps
from pbem.referee.context import Context
from pbem.referee.games.endings import DRAW
from pbem.referee.games.names import check_name, find_game
from pbem.referee.games.open_game import OpenGame, resume
from pbem.referee.games.starting import seat_address, seat_level
from pbem.referee.games.terms import Terms
from pbem.reports.letters import Notice
from pbem.results import Ending
from pbem.store.data_files import keep_file
from pbem.store.database import Database, game_lane
from pbem.store.tables import NOBODY, EndingRow, GameRow, Seat, TermsRow, storable


def import_game(
    database: Database,
    config: Config,
    game: fmt.GameArchive,
    name: str,
    players: Mapping[Side, str | None],
) -> None:
    """Verify and store an archived game, all or nothing. An unfinished one sends reports."""
    if side := game.header.only:
        raise Failure(f"this is only {SIDE[side]}'s history: ask the host for the whole game")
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
    with database.transaction(game_lane(None)) as db:
        _check_free(db, name)
        row = _game_row(db, game, name, last.position.full)
        db.add(row)
        db.flush()
        for side, address in addresses.items():
            seat = Seat(game_id=row.id, side=side, address=address, token=new_token())
            seat.level = seat_level(players[side] or "")
            seat.fingerprint = fingerprints[side]
            seat.imported_name = storable(game.header.player(side).name)
            db.add(seat)
        db.add(TermsRow(game_id=row.id, terms=_terms(game.header).model_dump_json()))
        if game.header.result:
            db.add(_ending(row, game, game.header.result))
        keep_steps(db, row, game)
        _seat_players(Context(db, config), row)


def _check_free(db: Session, name: str) -> None:
    if find_game(db, name):
        raise Failure(f"there is already a game called {name}: give this one another with --name")


def _address(config: Config, game: fmt.GameArchive, side: Side, given: str | None) -> str | None:
    if given:
        return seat_address(config, side, given)
    if game.header.player(side).computer:
        return None
    if game.header.result:
        return NOBODY
    raise Failure(f"an archive holds no addresses: say who plays {SIDE[side]} with --{side}")


def _game_row(db: Session, game: fmt.GameArchive, name: str, last: Truth) -> GameRow:
    header, start, result = game.header, game.steps[0], game.header.result
    assert isinstance(start, fmt.Played) and header.seed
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
        turn=last.state.tracks.turn,
        awaited=last.pending.side if last.pending and not result else None,
        result=(result.winner or DRAW) if result else None,
        created_at=start.at,
    )


def _terms(header: fmt.Header) -> Terms:
    known = {key: value for key, value in header.terms.items() if key in Terms.model_fields}
    try:
        return Terms.model_validate(known | header.model_dump(include={"chemical", "handicap"}))
    except ValidationError as error:
        raise Failure(
            f"the terms of {header.name} are unknown to this version: upgrade pbem"
        ) from error


def _ending(row: GameRow, game: fmt.GameArchive, result: fmt.Result) -> EndingRow:
    if result.how not in list(Ending):
        raise Failure(f"this version knows no ending {result.how[:40]!a}: upgrade pbem")
    kept = results.Result(
        ending=Ending(result.how), winner=result.winner, margin=result.margin, level=result.level
    )
    ends = [step for step in game.steps if isinstance(step, fmt.Act) and step.act == "end"]
    return EndingRow(
        game_id=row.id,
        result=kept.model_dump_json(),
        reason=storable(ends[-1].text) if ends else "",
        at=(ends or game.steps)[-1].at,
        seed_owed=False,
    )


def _seat_players(context: Context, row: GameRow) -> None:
    """Send an unfinished game's reports. It is not closed, so it stays saved as it came."""
    if row.awaited is None:
        return
    try:
        open_game = OpenGame(context, row, *resume(context.db, row))
    except CannotResume as error:
        raise Failure(f"this version of pbem cannot play {row.name} on: {error}") from error
    for seat in open_game.seats.values():
        context.mail_seat(seat, Notice("game_moved"), None)
        open_game.send_report(seat)
