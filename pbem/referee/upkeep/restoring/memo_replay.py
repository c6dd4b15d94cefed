"""Following the memos through a restore: each change is made again, or what it changed is held."""

from sqlmodel import Session, col, delete, func, select, update

from pbem.config import Config
from pbem.referee.context import Context
from pbem.referee.forgetting.erasing import erase
from pbem.referee.games.history import jump_dice
from pbem.referee.games.holds import hold
from pbem.referee.games.names import find_game, live_games
from pbem.referee.games.open_game import end_game
from pbem.referee.games.tournament_records import find_tournament
from pbem.referee.moderating.who_has_seen import note_seen
from pbem.referee.people import secret_token
from pbem.referee.seats import further_addresses, seats_of
from pbem.referee.tournaments.holds import hold_tournament
from pbem.referee.tournaments.progress import run_tournaments
from pbem.results import Result
from pbem.store import memos
from pbem.store.database import Database
from pbem.store.tables import InboxRow, OutboxRow, OutboxState
from pbem.store.tables.games import NOBODY, AddressRow, GameRow, Hold, Seat, Task
from pbem.store.tables.moderating import ModeratorRow, SeatOffer
from pbem.store.tables.people import PersonRow
from pbem.store.tables.restoring import MemoRow

_LOST_CHANGE = "a command or a deadline changed it after the backup, and that cannot be replayed"
_LOST_PLAYER = "a seat changed hands after the backup"
_LOST_MOVES = "The referee was restored from a backup, so the record may lack the last moves."


class MemoReplay:
    """Checks each memo against the replayed mail, and mends or holds what the replay missed.

    The replay leaves memos of its own. One that equals a memo from the mailbox proves that change.
    """

    def __init__(self, database: Database, config: Config) -> None:
        self._database, self._config = database, config
        with database.reading() as db:
            last = db.exec(select(func.max(MemoRow.id))).one() or 0
            self._accounted_for = set(db.exec(select(GameRow.id)))
        self._is_replays = (col(MemoRow.id) > last) & col(MemoRow.number).is_(None)
        self.lost_games: dict[str, memos.GameFacts] = {}
        """The games that began after the backup and were not made again, by identity."""
        self.lost_tournaments: dict[str, memos.TournamentFacts] = {}
        self.mended: set[int] = set()
        """The games that a memo has shown to differ. Even if over, their players are told."""
        self.lost_changes = 0
        """How many of the host's changes to people and the lobby are lost."""

    def follow(self, memo: memos.Memo) -> None:
        proven = self._take_proof(memo)
        if not (proven or memo.by_mail) and isinstance(
            memo.facts, memos.GameFacts | memos.TournamentFacts
        ):
            run_tournaments(self._database, self._config, memo.at)
            proven = self._take_proof(memo)
        with self._database.transaction() as db:
            if isinstance(memo.facts, memos.GameFacts) and (row := _game_of(db, memo.facts)):
                self._accounted_for.add(row.id)
            if not proven:
                self._make_good(Context(db, self._config, memo.at), memo)
            memos.mark_stored(db, memo.row())

    def finish(self, context: Context) -> None:
        """Hold each game that no memo shows: after a loss, a refused mail may have started it."""
        if self.lost_changes or self.lost_games or self.lost_tournaments:
            for row in live_games(context.db):
                if row.id not in self._accounted_for:
                    hold(context, row, Hold.RESTORE, "no memo shows that it was really started")

    def _take_proof(self, memo: memos.Memo) -> bool:
        alike = select(MemoRow).where(MemoRow.facts == memo.facts.model_dump_json())
        with self._database.transaction() as db:
            if row := db.exec(alike.where(self._is_replays)).first():
                db.delete(row)
            return row is not None

    def _make_good(self, context: Context, memo: memos.Memo) -> None:
        db = context.db
        match facts := memo.facts:
            case memos.GameFacts():
                if row := _game_of(db, facts):
                    _mend_game(context, row, facts)
                    self.mended.add(row.id)
                else:
                    self.lost_games[facts.identity] = facts
            case memos.TournamentFacts():
                if (event := find_tournament(db, facts.name)) is None:
                    self.lost_tournaments[facts.name] = facts
                elif memos.tournament_facts(db, event.name) != facts:
                    hold_tournament(event, _LOST_CHANGE)
            case memos.Forgotten():
                if address := address_book(db).get(facts.person):
                    erase(db, address)
            case memos.Moderators():
                book = address_book(db)
                db.exec(delete(ModeratorRow))
                db.add_all(ModeratorRow(address=book[one]) for one in facts.people if one in book)
                self.lost_changes += not book.keys() >= set(facts.people)
            case memos.OtherChange():
                self.lost_changes += 1
            case memos.Restore():
                for row in live_games(db):
                    jump_dice(db, row, facts.dice_floor)


def address_book(db: Session) -> dict[str, str]:
    """Every address that the database knows, by its code in memos."""
    columns = (
        PersonRow.address,
        Seat.address,
        AddressRow.address,
        ModeratorRow.address,
        InboxRow.sender,
    )
    code = memos.Signer(db).code
    known = {address for column in columns for address in db.exec(select(column).distinct())}
    return {code(address): address for address in known if address and "@" in address}


def reseat(context: Context, seat: Seat, address: str | None) -> None:
    """Take a seat from a player who had lost it. Its next report is made when play resumes."""
    db = context.db
    if seat.address:
        note_seen(db, seat.address, seat)
    for each in filter(None, (*further_addresses(db, seat), db.get(SeatOffer, seat.id))):
        db.delete(each)
    db.exec(update(Task).where(col(Task.seat_id) == seat.id).values(done=True))
    drop_letters_to(db, seat)
    seat.address, seat.mapped_turn = address, 0
    seat.bounced = seat.last_report = seat.checked = seat.owed_echo = seat.owed_reply_to = None
    _renew_token(db, seat)


def drop_letters_to(db: Session, seat: Seat) -> None:
    """Drop a seat's letters: the waiting ones, and those kept in case they must go again."""
    his = update(OutboxRow).where(col(OutboxRow.seat_id) == seat.id)
    waiting = col(OutboxRow.state) == OutboxState.WAITING
    db.exec(his.where(waiting).values(state=OutboxState.DROPPED))
    db.exec(his.values(letter=None, data=None))


def _game_of(db: Session, facts: memos.GameFacts) -> GameRow | None:
    row = find_game(db, facts.name)
    return row if row and memos.game_facts(db, row).identity == facts.identity else None


def _mend_game(context: Context, row: GameRow, facts: memos.GameFacts) -> None:
    """Put a game's players and result right by a memo, and hold it if it is still live."""
    db, ours, reason = context.db, memos.game_facts(context.db, row), _LOST_CHANGE
    for seat, own, true in zip(seats_of(db, row.id), ours.seats, facts.seats, strict=True):
        if own.player != true.player:
            reseat(context, seat, true.player and address_book(db).get(true.player, NOBODY))
            reason = _LOST_PLAYER
        elif own.token != true.token:
            _renew_token(db, seat)
    if facts.result is None:
        if row.awaited:
            hold(context, row, Hold.RESTORE, row.hold_reason or reason)
    elif ours.result != facts.result:
        reason = "" if ours.history == facts.history else _LOST_MOVES
        end_game(context, row, Result.model_validate_json(facts.result), reason)


def _renew_token(db: Session, seat: Seat) -> None:
    seat.token = secret_token(db, f"restored {seat.token}")
