"""The checks and announcements shared by the commands that both players hear of."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlmodel import func, select

from pbem.clocks.spans import Span
from pbem.failure import Failure
from pbem.referee.commands.callers import SeatCall
from pbem.referee.games.game_log import CHAT, log_entry
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.status import period_in, send_news
from pbem.referee.people import name_of, zone_of
from pbem.referee.seats import seats_of
from pbem.reports.game_status import News
from pbem.store.tables import LogEntry

_MOST_A_DAY = 50


def live_game(call: SeatCall) -> OpenGame:
    """The seat's game. The command is refused if that is held or over."""
    if call.open_game is None:
        raise Failure("the game is on hold", "its clocks have stopped meanwhile")
    if call.open_game.game.awaited is None:
        raise Failure("the game is over")
    return call.open_game


def check_not_pestering(call: SeatCall) -> None:
    lately = select(func.count()).where(
        LogEntry.game_id == call.seat.game_id,
        LogEntry.role == call.seat.side.value,
        LogEntry.at > call.context.time - timedelta(days=1),
    )
    if call.context.db.exec(lately).one() >= _MOST_A_DAY:
        raise Failure(
            f"your opponent has had {_MOST_A_DAY} messages from you today", "try again tomorrow"
        )


def announce(call: SeatCall, act: str, text: str = "", span: Span | None = None) -> None:
    """Log what the player has said or done, and tell both players."""
    context, role, name = (
        call.context,
        call.seat.side.value,
        name_of(call.context.db, call.seat.address),
    )
    utc = span and period_in(span, ZoneInfo("UTC"))
    detail = f"from {utc.start} to {utc.end}" if utc else ""
    if call.open_game:
        call.open_game.log(role, act, name=name, detail=detail, text=text)
    else:
        log_entry(context, call.seat.game_id, role, act, name=name, detail=detail, text=text)
    for seat in seats_of(context.db, call.seat.game_id):
        period = period_in(span, zone_of(context.db, seat.address)) if span else None
        tell(call, News(act, seat.id == call.seat.id, text, period))
    pass_on_reason(call)


def pass_on_reason(call: SeatCall) -> None:
    """Tell the opponent the reason that a line gives for its act, as if by `say`."""
    if call.reason:
        announce(call.giving(""), CHAT, call.reason)


def tell(call: SeatCall, news: News) -> None:
    """Send news to the player if it is his own, and otherwise to his opponent."""
    side = call.seat.side if news.mine else call.seat.side.enemy
    in_reply_to = call.in_reply_to if news.mine else None
    if call.open_game:
        call.open_game.tell(side, news, in_reply_to)
    else:
        seat = next(s for s in seats_of(call.context.db, call.seat.game_id) if s.side is side)
        send_news(call.context, seat, [news], in_reply_to)
