"""The chore that keeps tournaments going: results, dates, and the games that follow from them.

A tournament changes in the lobby's lane and a game in its own, never both in one transaction.
Each step is worked out afresh from what is stored, so a kill between two loses nothing.
"""

from datetime import UTC, datetime, timedelta

from sqlmodel import Session, col, func, select

from pbem.config import Config
from pbem.referee.context import Context
from pbem.referee.games.tournament_records import boards_of, load
from pbem.referee.sweeping import sweep
from pbem.referee.tournaments.deadlines import bids_due, round_end, warning_due
from pbem.referee.tournaments.games import action_for, end_of, make_next_match
from pbem.referee.tournaments.open_tournament import OpenTournament, uncounted
from pbem.referee.uptime import read_until, reading_interval
from pbem.store.database import Database, game_lane
from pbem.store.tables import BoardRow, GameRow, InboxRow, InboxState, TournamentRow, now
from pbem.tournaments.rounds import finished, open_bids

_LOOK_AGAIN = timedelta(minutes=10)
"""The longest wait between looks at live games: one may have been released or resumed."""
_NEVER = datetime.min.replace(tzinfo=UTC)


def run_tournaments(database: Database, config: Config, at: datetime | None = None) -> None:
    """Move on each tournament that is due, or that has a new result.

    A restore gives the time `at` which the lost database did this, with all earlier mail handled.
    """
    is_due = ~col(TournamentRow.finished) if at else col(TournamentRow.due_at) <= now()
    with database.reading() as db:
        due = set(db.exec(select(TournamentRow.id).where(is_due)))
        due |= {board.tournament_id for board, _ in db.exec(uncounted())}

    def see_to(tournament_id: int) -> None:
        while _step(database, config, tournament_id, at):
            pass

    sweep(sorted(due), see_to)


def _step(database: Database, config: Config, tournament_id: int, at: datetime | None) -> bool:
    """Move a tournament on by one step. Returns whether a game changed, so more may follow."""
    with database.transaction(game_lane(None)) as db:
        if (row := db.get(TournamentRow, tournament_id)) is None or row.held_at:
            return False
        context, read = Context(db, config, at or now()), at or _handled_until(db)
        open_tournament = OpenTournament.open(context, row)
        _keep_dates(open_tournament, read)
        open_tournament.close()
        if make_next_match(context, row, open_tournament.tournament):
            return True
        needy = [
            game.id
            for board, game in boards_of(db, row)
            if action_for(context, open_tournament.tournament, board, game, read)
        ]
        if not needy:
            row.due_at = _next_date(open_tournament)
    return sum(_tend(database, config, game_id) for game_id in needy) > 0


def _tend(database: Database, config: Config, game_id: int) -> bool:
    with database.transaction(game_lane(game_id)) as db:
        board, game = db.get_one(BoardRow, game_id), db.get_one(GameRow, game_id)
        tournament = load(db, db.get_one(TournamentRow, board.tournament_id))
        action = action_for(Context(db, config), tournament, board, game, _handled_until(db))
        if action:
            action()
        return action is not None


def _keep_dates(open_tournament: OpenTournament, read: datetime) -> None:
    db, tournament = open_tournament.db, open_tournament.tournament
    if (due := bids_due(db, tournament)) and due < read:
        open_tournament.change(event=open_bids(tournament.event))
    if (due := _warning_date(open_tournament)) and due <= read:
        playing = (n for m in tournament.event.rounds[-1].matches if not m.over for n in m.pair)
        open_tournament.change(warned=True)
        open_tournament.tell([*map(tournament.holder, playing), *tournament.moderators], "ending")
    if tournament.starts and tournament.starts <= read:
        open_tournament.change(starts=None)
        if len(tournament.event.entrants) < 2:
            open_tournament.tell(open_tournament.everyone, "too few")
        elif not finished(tournament.event):
            open_tournament.start_round()


def _warning_date(open_tournament: OpenTournament) -> datetime | None:
    """When to warn of the round's end: early enough that the referee runs in between."""
    db, tournament = open_tournament.db, open_tournament.tournament
    if (due := warning_due(db, tournament)) is None:
        return None
    return min(due, round_end(db, tournament) - reading_interval(db))


def _next_date(open_tournament: OpenTournament) -> datetime | None:
    db, tournament = open_tournament.db, open_tournament.tournament
    time = open_tournament.context.time
    live = [game for _, game in boards_of(db, open_tournament.row) if game.awaited]
    dates = [tournament.starts, bids_due(db, tournament), _warning_date(open_tournament)]
    dates += [end_of(db, tournament, game, time) for game in live]
    dates += [time + _LOOK_AGAIN] if live else []
    return min(filter(None, dates), default=None)


def _handled_until(db: Session) -> datetime:
    """The time up to which all mail is handled, and so up to which dates may be judged."""
    waiting = select(func.min(InboxRow.arrived_at)).where(InboxRow.state == InboxState.WAITING)
    read = read_until(db) or _NEVER
    return min(read, db.exec(waiting).one() or read)
