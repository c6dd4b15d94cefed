"""Reminding a player who is awaited, and acting when his time runs out."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.clocks.clocks import Clocks
from pbem.clocks.control import Expiry
from pbem.config import Config
from pbem.referee.context import Context
from pbem.referee.games import timekeeping
from pbem.referee.games.open_game import OpenGame, end_game
from pbem.referee.games.status import status_notice
from pbem.referee.games.unreachable import bounced_at, is_stuck, tell_moderators
from pbem.referee.seats import seats_of
from pbem.referee.sweeping import sweep
from pbem.referee.uptime import read_until, reading_interval
from pbem.reports.letters import Notice, Report
from pbem.results import Ending, awarded
from pbem.store.database import Database, game_lane
from pbem.store.tables import (
    ClockRow,
    GameRow,
    InboxRow,
    InboxState,
    OutboxRow,
    OutboxState,
    Priority,
    Seat,
    Task,
    now,
)

_AFTER_BOUNCE = timedelta(days=3)
_LONGEST_QUIET = timedelta(hours=1)
_MOST_TRIES = 4
"""How often one question is sent to an address that bounces."""


def watch_clocks(database: Database, config: Config) -> None:
    """Send the reminders that are due, and act on the deadlines that have passed."""
    with database.reading() as db:
        games, read = _games_to_watch(db), read_until(db)

    def see_to(game_id: int) -> None:
        with database.transaction_if_free(game_lane(game_id)) as db:
            if db and read and not _has_unread_mail(db, game_id, read):
                _watch(Context(db, config), db.get_one(GameRow, game_id), read)

    sweep(games, see_to)


def _games_to_watch(db: Session) -> Sequence[int]:
    """The live games in which something may be due, or whose mail has bounced."""
    quiet = select(ClockRow.game_id).join(Seat, col(Seat.id) == ClockRow.seat_id)
    quiet = quiet.where(col(ClockRow.quiet_until) > now(), col(Seat.bounced).is_(None))
    quiet = quiet.where(col(ClockRow.bounced_at).is_(None))
    live = col(GameRow.awaited).is_not(None) & col(GameRow.hold).is_(None)
    return db.exec(select(GameRow.id).where(col(GameRow.id).not_in(quiet), live)).all()


def judge_arrival(open_game: OpenGame, seat: Seat) -> None:
    """Forfeit the game if this mail came after that deadline. Other lateness is forgiven."""
    clocks = timekeeping.clocks_of(open_game.db, seat.game_id)
    if _expiry(open_game.db, seat, clocks, open_game.context.time) is Expiry.FORFEIT:
        _forfeit(open_game, seat)


def _watch(context: Context, row: GameRow, read: datetime) -> None:
    """Do what one game's clock calls for. All mail up to the time `read` has been handled."""
    seat = next((seat for seat in seats_of(context.db, row.id) if seat.side is row.awaited), None)
    if row.hold or seat is None or seat.address is None or _is_delegated(context.db, seat):
        return
    if timekeeping.clock_row(context.db, row.id).seat_id is None:
        timekeeping.follow_play(context, row.id, seat, row.turn)
    clocks = timekeeping.clocks_of(context.db, row.id)
    expiry = _expiry(context.db, seat, clocks, read)
    if expiry and expiry is not Expiry.WAIT:
        _expire(context, row, seat, expiry)
        return
    mails = timekeeping.mails_about(context.db, seat, seat.question)
    if not clocks.running(seat.side):
        _ask_again(context, row, seat, mails)
        return
    if _see_to_unreached(context, row, seat, clocks, mails):
        return
    due, deadline = clocks.next_reminder(seat.side), None if expiry else clocks.deadline(seat.side)
    last_chance = deadline is not None and deadline < read + reading_interval(context.db)
    if due and (due <= read or (last_chance and clocks.may_remind(seat.side, context.time))):
        timekeeping.change_clocks(
            context.db, row.id, lambda clocks: clocks.reminded(seat.side, context.time)
        )
        reminder = status_notice(context.db, seat, "reminder")
        # One that may save the game must not wait behind the day's answers.
        priority = Priority.REMINDER if clocks.control.expiry is Expiry.WAIT else Priority.REPORT
        context.mail_seat(seat, reminder, None, priority=priority)
    else:
        next_look = min(filter(None, (due, deadline, context.time + _LONGEST_QUIET)))
        timekeeping.clock_row(context.db, row.id).quiet_until = next_look


def _expiry(db: Session, seat: Seat, clocks: Clocks, time: datetime) -> Expiry | None:
    """What follows if his time has run out. None while he may await the host or the computer."""
    if (expiry := clocks.expiry(seat.side, time)) is None:
        return None
    set_aside = select(InboxRow.id).where(
        InboxRow.game_id == seat.game_id,
        InboxRow.state == InboxState.SET_ASIDE,
        col(InboxRow.task_id).is_(None),
        col(InboxRow.arrived_at) >= clocks.running_since(seat.side),
    )
    excused = db.exec(set_aside).first() or _is_delegated(db, seat)
    return None if excused else expiry


def _expire(context: Context, row: GameRow, seat: Seat, expiry: Expiry) -> None:
    if expiry is not Expiry.FORFEIT:
        timekeeping.stop_clocks(context, row.id)
        context.db.add(Task(seat_id=seat.id, question=seat.question, expiry=expiry))
        context.mail_seat(seat, Notice("time_ran_out", facts={"expiry": expiry}), None)
    elif open_game := OpenGame.open(context, row):
        _forfeit(open_game, seat)
        open_game.close()


def _forfeit(open_game: OpenGame, seat: Seat) -> None:
    result = awarded(seat.side.enemy, Ending.FORFEIT, open_game.scenario.victory.scale)
    end_game(open_game.context, open_game.row, result, "", open_game)


def _ask_again(context: Context, row: GameRow, seat: Seat, mails: Sequence[OutboxRow]) -> None:
    """Send a report unless one is waiting, since only a report starts a stopped clock."""
    mail_id = timekeeping.clock_row(context.db, row.id).mail_id
    reports = (mail for mail in mails if mail.topic == Report.kind and mail.id > mail_id)
    if not any(mail.state is OutboxState.WAITING for mail in reports):
        _send_report(context, row, seat)


def _see_to_unreached(
    context: Context, row: GameRow, seat: Seat, clocks: Clocks, mails: Sequence[OutboxRow]
) -> bool:
    """Tell the moderators, and repeat a report that failed. Returns whether one was sent."""
    since, kept = clocks.running_since(seat.side), timekeeping.clock_row(context.db, row.id)
    bounced, stuck = bounced_at(kept, seat, mails), any(map(is_stuck, mails))
    reports = [mail for mail in mails if mail.topic == Report.kind]
    failed = bool(reports) and reports[-1].state is OutboxState.FAILED
    if not (bounced or stuck or failed):
        return False
    timekeeping.store_clocks(context.db, row.id)
    kept.bounced_at = bounced if seat.bounced else None
    if since and (seat.bounced or stuck):
        tell_moderators(context, seat, since, clocks.grace_left(seat.side))
    if not reports or any(mail.state is OutboxState.WAITING for mail in reports):
        return False
    last = reports[-1].created_at
    if seat.bounced and bounced:
        again = len(reports) < _MOST_TRIES and max(last, bounced) <= context.time - _AFTER_BOUNCE
    else:
        again = failed or (bounced is not None and last < seat.heard_at)
    if again:
        _send_report(context, row, seat)
    return again


def _send_report(context: Context, row: GameRow, seat: Seat) -> None:
    if open_game := OpenGame.open(context, row):
        if seat.last_report_question == seat.question:
            open_game.resend(seat, None)
        else:
            open_game.send_report(seat)
        open_game.close()


def _has_unread_mail(db: Session, game_id: int, read: datetime) -> bool:
    """Whether mail waits for this game, or waits unsorted and may turn out to be for it."""
    unsorted = col(InboxRow.game_id).is_(None) & (col(InboxRow.arrived_at) <= read)
    waiting = select(InboxRow.id).where(
        InboxRow.state == InboxState.WAITING, (col(InboxRow.game_id) == game_id) | unsorted
    )
    return db.exec(waiting).first() is not None


def _is_delegated(db: Session, seat: Seat) -> bool:
    """Whether the computer has yet to answer a question for this seat."""
    tasks = select(Task.id).where(Task.seat_id == seat.id, ~col(Task.done))
    return db.exec(tasks).first() is not None
