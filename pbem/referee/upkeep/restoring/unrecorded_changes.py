"""Signs of a change that no memo records, as after a backup by a release that left none."""

from collections.abc import Iterable
from datetime import datetime

from sqlmodel import col, select

from engine.forces import Side
from pbem.clocks.control import Expiry
from pbem.mail.reading.incoming import Incoming
from pbem.referee.context import Context
from pbem.referee.games.holds import hold
from pbem.referee.games.names import live_games
from pbem.referee.games.timekeeping import clocks_of
from pbem.referee.games.tournament_records import boards_of, load
from pbem.referee.seat_secrets import derived_token
from pbem.referee.tournaments.holds import hold_tournament
from pbem.referee.upkeep.restoring.memo_replay import reseat
from pbem.store.tables.games import GameRow, Hold, Seat
from pbem.store.tables.tournaments import TournamentRow

_DATE_PASSED = "a deadline may have passed after the backup"


def overdue(context: Context, since: datetime) -> list[int]:
    """The games in which a clock may have run out between `since` and the context's time."""
    found = []
    for row in live_games(context.db):
        clocks = clocks_of(context.db, row.id)
        banks = (clocks.left(side, since) for side in Side)
        runs_out = any(left is not None and since + left < context.time for left in banks)
        if runs_out and clocks.control.expiry is not Expiry.WAIT:
            found.append(row.id)
    return found


def hold_overdue(context: Context, games: Iterable[int]) -> None:
    """Hold these games, and each tournament with a deadline before the context's time."""
    db = context.db
    rows = [db.get_one(GameRow, game_id) for game_id in games]
    for row in db.exec(select(TournamentRow).where(~col(TournamentRow.finished))).all():
        tournament = load(db, row)
        playing = [each for each in tournament.event.rounds[-1:] if not each.over]
        late = any(each.ends < context.time for each in playing)
        bidding = any(match.bidding for each in playing for match in each.matches)
        if late or bidding or (tournament.starts and tournament.starts < context.time):
            hold_tournament(row, _DATE_PASSED)
        rows += [game for _, game in boards_of(db, row) if late]
    for game in rows:
        if game.awaited:
            hold(context, game, Hold.RESTORE, _DATE_PASSED)


def heed_newcomers(context: Context, mails: Iterable[Incoming]) -> None:
    """Reseat and hold where a mail bears the token that a seat's next player would get."""
    senders = {tag.token: mail.sender for mail in mails for tag in mail.tags if mail.sender}
    for seat in context.db.exec(select(Seat)).all():
        if newcomer := senders.get(derived_token(seat, "replacement")):
            reseat(context, seat, newcomer)
            if (row := context.game_of(seat)).awaited:
                hold(context, row, Hold.RESTORE, "a seat changed hands after the backup")
