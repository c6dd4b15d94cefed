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
from pbem.mail.addresses import new_token, plain_address
from pbem.referee.post import Post
from pbem.referee.sitting import Sitting, resume
from pbem.store.data_files import keep_file
from pbem.store.database import Database
from pbem.store.tables import GameRow, Seat, Task

COMPUTER = "bot"
"""In place of an address."""

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")
_SEED_BYTES = 32


def start_game(
    database: Database,
    config: Config,
    name: str,
    files: ScenarioFiles,
    players: Mapping[Side, str],
    seed_number: int | None = None,
) -> None:
    """Create a game, with its first reports in the outbox. Raises Failure."""
    if not _NAME.fullmatch(name):
        raise Failure(f"{name!r} cannot name a game: use up to 40 of a-z, 0-9, '.', '_' and '-'")
    addresses = {side: _address(config, side, players[side]) for side in Side}
    scenario, seed = load_scenario(files), _seed(seed_number)
    game = Game.start(scenario, seed)
    with database.transaction() as db:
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
            saved=game.save(),
            turn=game.turn,
            awaited=game.awaited,
        )
        db.add(row)
        db.flush()
        db.add_all(
            Seat(game_id=row.id, side=side, address=address, token=new_token())
            for side, address in addresses.items()
        )
        sitting = Sitting(Post(db, config), row, scenario, game)
        sitting.begin()
        sitting.close()


def find_game(db: Session, name: str) -> GameRow | None:
    return db.exec(select(GameRow).where(func.lower(GameRow.name) == name.lower())).first()


def release_held_games(database: Database, config: Config) -> list[str]:
    """Give each held game another chance, since this may be another version. Returns names."""
    released = []
    with database.transaction() as db:
        for row in db.exec(select(GameRow).where(col(GameRow.held).is_not(None))).all():
            with suppress(CannotResume):
                _release(Sitting(Post(db, config), row, *resume(db, row)))
                released.append(row.name)
    return released


def _release(sitting: Sitting) -> None:
    sitting.row.held = None
    for seat in sitting.seats.values():
        for task in sitting.db.exec(select(Task).where(Task.seat_id == seat.id, ~col(Task.done))):
            task.attempts = 0
        # Orders that came while the game was held did not run, so ask again.
        if seat.address and seat.side is sitting.game.awaited:
            sitting.call(seat)
    sitting.close()


def _address(config: Config, side: Side, text: str) -> str | None:
    if text.lower() == COMPUTER:
        return None
    try:
        address = plain_address(text)
    except ValueError as error:
        raise Failure(f"--{side}: {error}, nor {COMPUTER}") from error
    if address == config.address:
        raise Failure(f"--{side}: {address} is the referee's own address; a player needs another")
    return address


def _seed(number: int | None) -> bytes:
    if number is None:
        return secrets.token_bytes(_SEED_BYTES)
    return hashlib.sha256(str(number).encode()).digest()
