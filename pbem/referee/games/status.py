"""What one player may be told of his game's terms, clocks, offers and ending."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, col, select

from pbem.clocks.clocks import GRACE
from pbem.clocks.spans import Span
from pbem.clocks.times import show_duration, show_moment
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.offers import open_offers
from pbem.referee.games.terms import terms_in_words, terms_of
from pbem.referee.games.timekeeping import clock_row, clocks_of
from pbem.referee.people import zone_of
from pbem.reports.game_status import ClockStatus, Finish, GameStatus, News, OpenOffer, Period
from pbem.reports.letters import Notice
from pbem.results import Result
from pbem.store.tables import EndingRow, NoteRow, Priority, Seat, now

_NOTICED = timedelta(hours=1)
"""The shortest delay of a player's mail that his report mentions."""


def game_status(db: Session, seat: Seat, news: Sequence[News] = ()) -> GameStatus:
    with db.no_autoflush:
        zone = zone_of(db, seat.address)
        return GameStatus(
            side=seat.side,
            terms=terms_in_words(terms_of(db, seat.game_id)),
            clock=_clock_status(db, seat, zone),
            offers=tuple(
                OpenOffer(offer.kind.value, offer.seat_id == seat.id, _to_come(offer.until, zone))
                for offer in open_offers(db, seat, now())
            ),
            notes=tuple(note.text for note in notes_of(db, seat)),
            finish=_finish(db.get(EndingRow, seat.game_id)),
            news=tuple(news),
        )


def status_notice(db: Session, seat: Seat, name: str, **facts: object) -> Notice:
    """A notice that shows the seat's game status, beside these facts."""
    return Notice(name, facts={"affairs": game_status(db, seat), **facts})


def send_news(
    context: Context, seat: Seat, news: Sequence[News], in_reply_to: InReplyTo | None
) -> None:
    """Mail a seat news without a report. The opponent's chat uses up none of his answers."""
    notice = Notice("news", facts={"affairs": game_status(context.db, seat, news)})
    priority = None if in_reply_to else Priority.REMINDER
    context.mail_seat(seat, notice, in_reply_to, priority=priority)


def notes_of(db: Session, seat: Seat) -> Sequence[NoteRow]:
    notes = select(NoteRow).where(NoteRow.seat_id == seat.id)
    return db.exec(notes.order_by(col(NoteRow.id))).all()


def period_in(span: Span, zone: ZoneInfo) -> Period:
    return Period(show_moment(span.start, zone), show_moment(span.end, zone))


def _clock_status(db: Session, seat: Seat, zone: ZoneInfo) -> ClockStatus:
    kept, clocks, side = clock_row(db, seat.game_id), clocks_of(db, seat.game_id), seat.side
    time, awaited = now(), kept.seat_id == seat.id
    if awaited:  # If the mail server has yet to accept his report, the true deadline is later.
        clocks = clocks.start(side, time)
    deadline, left = clocks.deadline(side), clocks.left(side, time)
    grace = clocks.grace_left(side)
    return ClockStatus(
        awaited=awaited,
        deadline=show_moment(deadline, zone) if deadline else None,
        left=None if left is None else show_duration(left),
        overdue=deadline is not None and deadline <= time,
        paused=clocks.paused is not None,
        paused_until=_to_come(kept.paused_until, zone),
        leave=tuple(period_in(span, zone) for span in clocks.leave_ahead(side, time)),
        leave_left=clocks.leave_left(side),
        opponent_away_until=_to_come(clocks.away_until(side.enemy, time), zone),
        grace_left=show_duration(grace) if left is not None and grace <= GRACE - _NOTICED else None,
    )


def _to_come(moment: datetime | None, zone: ZoneInfo) -> str | None:
    return show_moment(moment, zone) if moment and moment > now() else None


def _finish(ending: EndingRow | None) -> Finish | None:
    if ending is None:
        return None
    result = Result.model_validate_json(ending.result)
    return Finish(result.ending.value, result.winner, result.level, ending.reason)
