"""Starting games, and letting held ones go on."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from contextlib import suppress

from sqlmodel import Session, col, func, select

from engine.forces import Side
from engine.game import RULES_VERSION, CannotResume, Game
from engine.loading.files import ScenarioFiles
from engine.loading.scenario import load_scenario
from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address
from pbem.referee.people import secret, secret_token
from pbem.referee.post import Post
from pbem.referee.sitting import Sitting, resume
from pbem.referee.terms import USUAL_TERMS, Terms
from pbem.reports.letters import Notice
from pbem.store.data_files import keep_file
from pbem.store.database import Database, game_lane
from pbem.store.tables import GameRow, Hold, Seat, Task, TermsRow

COMPUTER, EASY = "bot", "easy"
"""In place of an address: the computer, and the computer at its easy level."""

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")


def start_game(
    database: Database,
    config: Config,
    name: str,
    files: ScenarioFiles,
    players: Mapping[Side, str],
    seed_number: int | None = None,
    *,
    terms: Terms = USUAL_TERMS,
) -> None:
    with database.transaction(game_lane(None)) as db:
        create_game(Post(db, config), name, files, players, terms, seed_number)


def create_game(
    post: Post,
    name: str,
    files: ScenarioFiles,
    players: Mapping[Side, str],
    terms: Terms = USUAL_TERMS,
    seed_number: int | None = None,
    *,
    asked_by: str | None = None,
) -> GameRow:
    """Create a game, with its first reports in the outbox. Raises Failure.

    With the Message-ID that it was `asked_by`, a restore makes the same seed and tokens again.
    """
    check_name(name)
    addresses = {side: seat_address(post.config, side, players[side]) for side in Side}
    occasion = f"{name} {list(addresses.values())} {asked_by or secrets.token_hex()}"
    scenario, seed = load_scenario(files), _seed(post.db, occasion, seed_number)
    if terms.chemical and not scenario.advanced:
        raise Failure(f"--chemical needs an Advanced scenario, and {scenario.id} is a Standard one")
    db, game = post.db, Game.start(scenario, seed, chemical=terms.chemical)
    if find_game(db, name):
        raise Failure(f"there is already a game called {name}: choose another name")
    row = GameRow(
        name=name,
        scenario_id=scenario.id,
        scenario_file=keep_file(db, files.scenario),
        map_file=keep_file(db, files.map),
        forces_file=keep_file(db, files.forces),
        rules_version=RULES_VERSION,
        seed=seed,
        guessable=seed_number is not None,
        chemical=terms.chemical,
        saved=game.save(),
        turn=game.turn,
        awaited=game.awaited,
    )
    db.add(row)
    db.flush()
    db.add(TermsRow(game_id=row.id, terms=terms.model_dump_json()))
    db.add_all(
        Seat(
            game_id=row.id,
            side=side,
            address=address,
            level=seat_level(players[side]),
            token=secret_token(db, f"seat {side} {occasion}"),
            key=secret(db, f"key {side} {occasion}"),
        )
        for side, address in addresses.items()
    )
    sitting = Sitting(post, row, scenario, game)
    sitting.begin()
    sitting.close()
    return row


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Failure(f"{name!r} cannot name a game: use up to 40 of a-z, 0-9, '.', '_' and '-'")


def find_game(db: Session, name: str) -> GameRow | None:
    """In any letter case. The exact name is tried first, since only that has an index."""
    exact = db.exec(select(GameRow).where(GameRow.name == name)).first()
    return exact or db.exec(select(GameRow).where(func.lower(GameRow.name) == name.lower())).first()


def game_called(db: Session, name: str) -> GameRow:
    row = find_game(db, name) if _NAME.fullmatch(name) else None
    if row is None:
        raise Failure(f"there is no game called {name!r}: `pbem game list` shows them all")
    return row


def release_held_games(database: Database, config: Config) -> list[str]:
    """Give each game that a fault stopped another chance: this may be another version."""
    with database.reading() as db:
        names = db.exec(select(GameRow.name).where(GameRow.hold == Hold.FAULT)).all()
    released = []
    for name in names:
        with suppress(NotReleased):
            release(database, config, name)
            released.append(name)
    return released


class NotReleased(Failure):
    pass


def release(database: Database, config: Config, name: str) -> None:
    """Let a held game go on from where it stands."""
    with database.reading() as db:
        game_id = game_called(db, name).id
    with database.transaction(game_lane(game_id)) as db:
        row = db.get_one(GameRow, game_id)
        if row.hold is None:
            raise NotReleased(f"{row.name} is not held, so there is nothing to resume")
        try:
            _release(Sitting(Post(db, config), row, *resume(db, row)))
        except CannotResume as error:
            raise NotReleased(f"this version of pbem cannot play {row.name}: {error}") from error


def _release(sitting: Sitting) -> None:
    row = sitting.row
    went_back = row.hold is Hold.RESTORE
    row.hold = row.hold_reason = None
    if went_back:
        row.restored_at = None
    for seat in sitting.seats.values():
        for task in sitting.db.exec(select(Task).where(Task.seat_id == seat.id, ~col(Task.done))):
            task.attempts = 0
        if went_back:
            sitting.post.send(seat, Notice("game_resumed"), None)
        # Orders that came while the game was held did not run, so ask again.
        if seat.address and (went_back or seat.side is sitting.game.awaited):
            sitting.call(seat)
    sitting.close()


def seat_address(config: Config, side: Side, text: str) -> str | None:
    if text.lower() in (COMPUTER, EASY):
        return None
    try:
        address = plain_address(text)
    except ValueError as error:
        raise Failure(f"--{side}: {error}, nor {COMPUTER} or {EASY}") from error
    if is_own(address, config.address):
        raise Failure(f"--{side}: {address} is the referee's own address; a player needs another")
    return address


def seat_level(text: str) -> str | None:
    return EASY if text.lower() == EASY else None


def _seed(db: Session, occasion: str, number: int | None) -> bytes:
    return secret(db, f"seed {occasion}") if number is None else numbered_seed(number)


def numbered_seed(number: int) -> bytes:
    return hashlib.sha256(str(number).encode()).digest()
