"""Starting games."""

import hashlib
import secrets
from collections.abc import Mapping

from sqlmodel import Session

from engine.forces import Side
from engine.game import RULES_VERSION, Game
from engine.loading.files import ScenarioFiles
from engine.loading.scenario import load_scenario
from pbem.catalog import check_has_gas
from pbem.config import Config
from pbem.failure import Failure
from pbem.mail.addresses import is_own, plain_address
from pbem.referee.context import Context
from pbem.referee.games.names import check_name, find_game
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.terms import USUAL_TERMS, Terms
from pbem.referee.people import secret, secret_token
from pbem.store.data_files import keep_file
from pbem.store.database import Database, game_lane
from pbem.store.memos import restores
from pbem.store.tables import GameRow, Seat, TermsRow

COMPUTER, EASY = "bot", "easy"
"""The words that stand in place of an address for the computer, and for its easy level."""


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
    """Create a game in a transaction of its own."""
    with database.transaction(game_lane(None)) as db:
        create_game(Context(db, config), name, files, players, terms, seed_number)


def create_game(
    context: Context,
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
    addresses = {side: seat_address(context.config, side, players[side]) for side in Side}
    occasion = f"{name} {list(addresses.values())} {asked_by or secrets.token_hex()}"
    # What is made again after a restore must not get dice that the lost database has shown.
    occasion += "".join(restores(context.db)[-1:])
    scenario, seed = load_scenario(files), _seed(context.db, occasion, seed_number)
    if terms.chemical:
        check_has_gas(scenario)
    db, game = context.db, Game.start(scenario, seed, chemical=terms.chemical)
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
    open_game = OpenGame(context, row, scenario, game)
    open_game.begin()
    open_game.close()
    return row


def seat_address(config: Config, side: Side, text: str) -> str | None:
    """The checked address for a seat, or None for the computer."""
    if text.lower() in (COMPUTER, EASY):
        return None
    try:
        address = plain_address(text)
    except ValueError as error:
        raise Failure(f"--{side}: {error}, nor {COMPUTER} or {EASY}") from error
    if is_own(address, config.address):
        raise Failure(f"--{side}: {address} is the referee's own address", "a player needs another")
    return address


def seat_level(text: str) -> str | None:
    return EASY if text.lower() == EASY else None


def _seed(db: Session, occasion: str, number: int | None) -> bytes:
    return secret(db, f"seed {occasion}") if number is None else numbered_seed(number)


def numbered_seed(number: int) -> bytes:
    return hashlib.sha256(str(number).encode()).digest()
