"""How each game ended, when its secrets may be shown, and the seed that its players are owed."""

from sqlmodel import Session, col, select

from engine.dice import commitment
from pbem.config import Config
from pbem.referee.context import Context
from pbem.referee.games.offers import drop_offers
from pbem.referee.games.timekeeping import follow_play
from pbem.referee.seats import seats_of
from pbem.referee.sweeping import sweep
from pbem.reports.letters import Notice
from pbem.results import Result
from pbem.store.database import Database, game_lane
from pbem.store.tables import BoardRow, EndingRow, GameRow, Seat, Task, storable

DRAW = "draw"


def result_of(db: Session, game_id: int) -> Result | None:
    """A game's result, or None while it is being played."""
    ending = db.get(EndingRow, game_id)
    return Result.model_validate_json(ending.result) if ending else None


def record_ending(context: Context, row: GameRow, result: Result, reason: str) -> None:
    """Store a game's ending. Callers want `end_game`, which also tells the players."""
    db = context.db
    follow_play(context, row.id, None, row.turn)
    row.awaited, row.result = None, result.winner or DRAW
    drop_offers(db, row.id)
    for task in db.exec(select(Task).join(Seat).where(Seat.game_id == row.id, ~col(Task.done))):
        task.done = True
    ending = EndingRow(
        game_id=row.id,
        result=result.model_dump_json(),
        reason=storable(reason),
        at=context.time,
        seed_owed=open_seed(db, row) is None,
    )
    db.merge(ending)
    db.flush()


def undo_ending(db: Session, row: GameRow) -> None:
    row.result = None
    if ending := db.get(EndingRow, row.id):
        db.delete(ending)
        db.flush()


def open_seed(db: Session, row: GameRow) -> str | None:
    """A game's seed in hex, or None while it is a secret."""
    return row.seed.hex() if secrets_open(db, row) else None


def seed_facts(db: Session, row: GameRow) -> dict[str, str | None]:
    return {"seed": open_seed(db, row), "seed_hash": commitment(row.seed)}


def send_owed_seeds(database: Database, config: Config) -> None:
    """Mail the seed to players whose game ended while its mirrored game was still on."""
    with database.reading() as db:
        owing = select(GameRow).join(EndingRow).where(col(EndingRow.seed_owed))
        games = [row.id for row in db.exec(owing).all() if open_seed(db, row)]

    def send(game_id: int) -> None:
        with database.transaction(game_lane(game_id)) as db:
            row, ending = db.get_one(GameRow, game_id), db.get(EndingRow, game_id)
            if ending and ending.seed_owed and open_seed(db, row):
                ending.seed_owed = False
                notice = Notice("seed", facts=seed_facts(db, row))
                for seat in seats_of(db, game_id):
                    Context(db, config).mail_seat(seat, notice, None)

    sweep(games, send)


def mirror_of(db: Session, game_id: int) -> int | None:
    """The other game of a tournament's mirrored pair, in which the sides are swapped."""
    board = db.get(BoardRow, game_id)
    return board.mirror_id if board else None


def secrets_open(db: Session, game: GameRow) -> bool:
    """Whether a game's seed, archive and both views may be shown. Once true, it stays so."""
    if game.awaited is not None:
        return False
    mirror = mirror_of(db, game.id)
    return mirror is None or db.get_one(GameRow, mirror).awaited is None
