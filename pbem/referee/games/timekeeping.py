"""Starting and stopping a game's clocks.

The sender never locks a game, so a clock is started afterwards, from the time in the outbox.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, func, select

from engine.forces import Side
from pbem.clocks.clocks import Clocks
from pbem.clocks.control import Expiry
from pbem.clocks.spans import Span
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.offers import drop_offers
from pbem.referee.games.terms import terms_of
from pbem.referee.games.unreachable import is_stuck, unreached
from pbem.referee.uptime import outages
from pbem.reports.letters import Report
from pbem.store.tables import ClockRow, GameRow, NoteRow, OutboxRow, OutboxState, Seat, now

_PROMPT_ANSWER = timedelta(minutes=10)
"""The longest wait for the referee's answer that is charged to a player's clock."""
_MOST_WAITS = 3
"""How many waits are given back for one question, lest daily chat stop a clock under cron."""


def clocks_of(db: Session, game_id: int) -> Clocks:
    """A game's clocks as they are now. Nothing is stored. Show a side only its own clock."""
    with db.no_autoflush:
        return _caught_up(db, clock_row(db, game_id))[0]


def clock_row(db: Session, game_id: int) -> ClockRow:
    """A game's stored clocks, or a new row that is not yet added to the session."""
    return db.get(ClockRow, game_id) or ClockRow(
        game_id=game_id, clocks=Clocks(control=terms_of(db, game_id).clock).model_dump_json()
    )


def change_clocks(db: Session, game_id: int, change: Callable[[Clocks], Clocks]) -> ClockRow:
    """Bring a game's clocks up to date, apply a change, and store them."""
    with db.no_autoflush:
        kept = clock_row(db, game_id)
        clocks, mail_id = _caught_up(db, kept)
    kept.clocks, kept.mail_id = change(clocks).model_dump_json(), mail_id
    kept.quiet_until = None
    if kept not in db:
        db.add(kept)
        db.flush()
    return kept


def store_clocks(db: Session, game_id: int) -> None:
    """Store what the outbox now shows, before the outbox changes."""
    change_clocks(db, game_id, lambda clocks: clocks)


def follow_play(context: Context, game_id: int, awaited: Seat | None, turn: int) -> None:
    """Stop the clock of a question that is no longer asked, and add the turn's increment."""
    asked = (awaited.id, awaited.question) if awaited else (None, 0)
    with context.db.no_autoflush:
        kept = clock_row(context.db, game_id)
    if (kept.seat_id, kept.question) != asked:
        kept = stop_clocks(context, game_id)
        kept.seat_id, kept.question = asked
        kept.bounced_at = None
    change_clocks(context.db, game_id, lambda clocks: clocks.begin_turn(turn, context.time))


def stop_clocks(context: Context, game_id: int) -> ClockRow:
    """Stop the running clock until the mail server accepts another report."""

    def stop(clocks: Clocks) -> Clocks:
        for side in filter(clocks.running, Side):
            late = clocks.expiry(side, context.time) in (Expiry.STANDING, Expiry.COMPUTER)
            clocks = (
                clocks.moved_for(side, context.time) if late else clocks.stop(side, context.time)
            )
        return clocks

    kept = change_clocks(context.db, game_id, stop)
    gone = select(func.max(OutboxRow.id)).where(
        OutboxRow.seat_id == kept.seat_id, OutboxRow.state != OutboxState.WAITING
    )
    if kept.seat_id is not None:
        with context.db.no_autoflush:
            kept.mail_id = max(kept.mail_id, context.db.exec(gone).one() or 0)
    return kept


def note_bounce(context: Context, seat: Seat) -> None:
    """Start an awaited player's time of grace, which runs until he writes."""
    kept = clock_row(context.db, seat.game_id)
    if kept.seat_id == seat.id:
        kept.bounced_at = kept.bounced_at or context.time


def stop_until_resent(context: Context, seat: Seat, mail: OutboxRow) -> None:
    """Stop the clock for a report that came back unsent, unless a later one has gone."""
    later = select(OutboxRow.id).where(
        about_question(seat, seat.question),
        OutboxRow.topic == Report.kind,
        OutboxRow.id > mail.id,
        col(OutboxRow.sent_at).is_not(None),
    )
    asks = (mail.topic, mail.recipient, mail.question) == (Report.kind, seat.address, seat.question)
    running = clocks_of(context.db, seat.game_id).running(seat.side)
    if asks and running and context.db.exec(later).first() is None:
        stop_clocks(context, seat.game_id).mail_id = mail.id - 1


def pause_game(context: Context, row: GameRow) -> None:
    """Stop the clocks and take no orders until `resume_game`. Raises Failure."""
    _check_live(row)
    change_clocks(context.db, row.id, lambda clocks: clocks.pause(context.time))


def resume_game(context: Context, row: GameRow) -> None:
    change_clocks(context.db, row.id, lambda clocks: clocks.resume(context.time))


def pause_until(context: Context, game_id: int, end: datetime) -> None:
    """Stop the clocks until `end`, as the players have agreed. They may go on playing."""
    pause = Span(start=context.time, end=end)
    kept = change_clocks(context.db, game_id, lambda clocks: clocks.credit(pause))
    kept.paused_until = max(end, kept.paused_until or end)


def extend_clock(context: Context, row: GameRow, side: Side, time: timedelta) -> None:
    _check_live(row)
    change_clocks(context.db, row.id, lambda clocks: clocks.extend(side, time, context.time))


def fresh_clock(context: Context, seat: Seat) -> None:
    """Reset a seat's clock for a new player, and drop the old one's notes and offers."""
    if clocks_of(context.db, seat.game_id).running(seat.side):
        stop_clocks(context, seat.game_id).bounced_at = None
    change_clocks(context.db, seat.game_id, lambda clocks: clocks.replace(seat.side, context.time))
    context.db.exec(delete(NoteRow).where(col(NoteRow.seat_id) == seat.id))
    drop_offers(context.db, seat.game_id)


def about_question(seat: Seat, question: int) -> ColumnElement[bool]:
    """The condition for mails sent to a seat's present address during that question."""
    mail_seat = (col(OutboxRow.seat_id) == seat.id) & (col(OutboxRow.recipient) == seat.address)
    return mail_seat & (col(OutboxRow.question) == question)


def mails_about(db: Session, seat: Seat, question: int) -> Sequence[OutboxRow]:
    mails = select(OutboxRow).where(about_question(seat, question))
    return db.exec(mails.order_by(col(OutboxRow.id))).all()


def _check_live(row: GameRow) -> None:
    if row.awaited is None:
        raise Failure(f"{row.name} is over, so its clocks have stopped for good")


def _caught_up(db: Session, kept: ClockRow) -> tuple[Clocks, int]:
    """The clocks after what the outbox and the outages show, and the new `mail_id`."""
    clocks, mail_id = Clocks.model_validate_json(kept.clocks), kept.mail_id
    if kept.seat_id is None or db.get_one(GameRow, kept.game_id).hold:
        return clocks, mail_id
    seat = db.get_one(Seat, kept.seat_id)
    mails = mails_about(db, seat, kept.question)
    for mail in (mail for mail in mails if mail.id > kept.mail_id):
        if not clocks.running(seat.side) and (asked := _asked_at(seat, mail)):
            clocks, mail_id = clocks.start(seat.side, asked), mail.id
        elif clocks.running(seat.side) and _was_never_sent(mail):
            clocks = _excused(db, clocks, kept, seat, mails)
            clocks, mail_id = clocks.stop(seat.side, mail.created_at), mail.id
    return _excused(db, clocks, kept, seat, mails), mail_id


def _asked_at(seat: Seat, mail: OutboxRow) -> datetime | None:
    """When a mail started the clock, if it is a report that went or that his address refuses."""
    if mail.topic != Report.kind:
        return None
    if (mail.state is OutboxState.FAILED and seat.bounced) or is_stuck(mail):
        return mail.put_off_at
    return None if mail.state is OutboxState.WAITING else mail.sent_at


def _was_never_sent(mail: OutboxRow) -> bool:
    """Whether the host dropped this mail unsent. The clock then waits for a new report."""
    return mail.state is OutboxState.DROPPED and not mail.sent_at and not mail.repeats


def _excused(
    db: Session, clocks: Clocks, kept: ClockRow, seat: Seat, mails: Sequence[OutboxRow]
) -> Clocks:
    """The clocks with all the time given back that the awaited player could not use."""
    if (since := clocks.running_since(seat.side)) is None:
        return clocks
    waits: list[Span] = []
    for wait in filter(None, map(_wait_for, mails)):
        if wait.end > since and not (waits and wait.start < waits[-1].end):
            waits.append(wait)
    clocks = clocks.credit(*outages(db, since), *waits[:_MOST_WAITS])
    return clocks.unreachable(seat.side, *unreached(kept, seat, mails))


def _wait_for(mail: OutboxRow) -> Span | None:
    """How long the referee took to try an answer, if that was long."""
    untried = now() if mail.state is OutboxState.WAITING else mail.created_at
    wait = Span(start=mail.created_at, end=mail.put_off_at or mail.sent_at or untried)
    return wait if mail.is_answer and not mail.repeats and wait.length > _PROMPT_ANSWER else None
