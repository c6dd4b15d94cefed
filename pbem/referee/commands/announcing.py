"""What the commands between two players share."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from sqlmodel import func, select

from pbem.clocks.spans import Span
from pbem.referee.commands.call import Call
from pbem.referee.commands.reader import Refused
from pbem.referee.game_status import period_in, send_news
from pbem.referee.journal import log_entry
from pbem.referee.open_game import OpenGame
from pbem.referee.people import name_of, zone_of
from pbem.referee.seats import seats_of
from pbem.reports.affairs import News
from pbem.store.tables.conduct import LogEntry

_MOST_A_DAY = 50


def live_sitting(call: Call) -> OpenGame:
    if call.sitting is None:
        raise Refused("The game is on hold", "Its clocks have stopped meanwhile.")
    if call.sitting.game.awaited is None:
        raise Refused("The game is over")
    return call.sitting


def check_not_pestering(call: Call) -> None:
    lately = select(func.count()).where(
        LogEntry.game_id == call.seat.game_id,
        LogEntry.role == call.seat.side.value,
        LogEntry.at > call.post.time - timedelta(days=1),
    )
    if call.post.db.exec(lately).one() >= _MOST_A_DAY:
        raise Refused(
            f"Your opponent has had {_MOST_A_DAY} messages from you today", "Try again tomorrow."
        )


def announce(call: Call, act: str, text: str = "", span: Span | None = None) -> None:
    """Log what the player has said or done, and tell both players."""
    post, role, name = call.post, call.seat.side.value, name_of(call.post.db, call.seat.address)
    utc = span and period_in(span, ZoneInfo("UTC"))
    detail = f"from {utc.start} to {utc.end}" if utc else ""
    if call.sitting:
        call.sitting.log(role, act, name=name, detail=detail, text=text)
    else:
        log_entry(post, call.seat.game_id, role, act, name=name, detail=detail, text=text)
    for seat in seats_of(post.db, call.seat.game_id):
        period = period_in(span, zone_of(post.db, seat.address)) if span else None
        tell(call, News(act, seat.id == call.seat.id, text, period))


def tell(call: Call, news: News) -> None:
    """To the player if the news is his own, and otherwise to his opponent."""
    side = call.seat.side if news.mine else call.seat.side.enemy
    prompt = call.prompt if news.mine else None
    if call.sitting:
        call.sitting.tell(side, news, prompt)
    else:
        seat = next(s for s in seats_of(call.post.db, call.seat.game_id) if s.side is side)
        send_news(call.post, seat, [news], prompt)
