"""Reminding a player who is awaited, and acting when his time runs out."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from pbem.clocks.clocks import Clocks
from pbem.clocks.control import Expiry
from pbem.config import Config
from pbem.referee.game_status import notice_of_affairs
from pbem.referee.open_game import OpenGame, end_game
from pbem.referee.post import Post
from pbem.referee.seats import seats_of
from pbem.referee.sweeping import sweep
from pbem.referee.timekeeping import (
    about_question,
    change_clocks,
    clock_row,
    clocks_of,
    follow_play,
    stop_clocks,
)
from pbem.referee.uptime import read_until
from pbem.reports.letters import Notice, Report
from pbem.results import Ending, awarded
from pbem.store.database import Database, game_lane
from pbem.store.tables.columns import now
from pbem.store.tables.conduct import ClockRow
from pbem.store.tables.games import GameRow, Seat, Task
from pbem.store.tables.mail import InboxRow, InboxState, OutboxRow, OutboxState, Priority

_AFTER_BOUNCE = timedelta(days=3)
_LONGEST_QUIET = timedelta(hours=1)
_MOST_TRIES = 4
"""To get one question to an address that bounces."""


def watch_clocks(database: Database, config: Config) -> None:
    """A fault in one game is raised only after the others have been seen to."""
    with database.reading() as db:
        games, read = _games_to_watch(db), read_until(db)

    def see_to(game_id: int) -> None:
        with database.transaction_if_free(game_lane(game_id)) as db:
            if db and read and not _has_unread_mail(db, game_id, read):
                _watch(Post(db, config), db.get_one(GameRow, game_id), read)

    sweep(games, see_to)


def _games_to_watch(db: Session) -> Sequence[int]:
    """The live ones, less those in which nothing can be due. A bounce may stop a clock."""
    quiet = select(ClockRow.game_id).join(Seat, col(Seat.id) == ClockRow.seat_id)
    quiet = quiet.where(col(ClockRow.quiet_until) > now(), col(Seat.bounced).is_(None))
    live = col(GameRow.awaited).is_not(None) & col(GameRow.hold).is_(None)
    return db.exec(select(GameRow.id).where(col(GameRow.id).not_in(quiet), live)).all()


def judge_arrival(sitting: OpenGame, seat: Seat) -> None:
    """A mail that came too late cannot save a game from forfeit. Any other lateness is forgiven."""
    clocks = clocks_of(sitting.db, seat.game_id)
    if _expiry(sitting.db, seat, clocks, sitting.post.time) is Expiry.FORFEIT:
        _forfeit(sitting, seat)


def _watch(post: Post, row: GameRow, read: datetime) -> None:
    """`read` is the time up to which all mail has been handled."""
    seat = next((seat for seat in seats_of(post.db, row.id) if seat.side is row.awaited), None)
    if row.hold or seat is None or seat.address is None or _is_delegated(post.db, seat):
        return
    if clock_row(post.db, row.id).seat_id is None:
        follow_play(post, row.id, seat, row.turn)
    clocks = clocks_of(post.db, row.id)
    expiry = _expiry(post.db, seat, clocks, read)
    if not clocks.running(seat.side):
        _ask_again(post, row, seat)
    elif expiry and expiry is not Expiry.WAIT:
        _expire(post, row, seat, expiry)
    elif (due := clocks.next_reminder(seat.side)) and due <= read:
        change_clocks(post.db, row.id, lambda clocks: clocks.reminded(seat.side, post.time))
        reminder = notice_of_affairs(post.db, seat, "reminder")
        # One that may save the game must not wait behind the day's answers.
        pressing = clocks.control.expiry is not Expiry.WAIT
        post.to_seat(
            seat, reminder, None, priority=Priority.REPORT if pressing else Priority.REMINDER
        )
    else:
        deadline = None if expiry else clocks.deadline(seat.side)
        next_look = min(filter(None, (due, deadline, post.time + _LONGEST_QUIET)))
        clock_row(post.db, row.id).quiet_until = next_look


def _expiry(db: Session, seat: Seat, clocks: Clocks, time: datetime) -> Expiry | None:
    """None as long as he may be waiting for the referee."""
    if (expiry := clocks.expiry(seat.side, time)) is None:
        return None
    unanswered = select(OutboxRow.id).where(
        about_question(seat, seat.question),
        col(OutboxRow.is_answer),
        OutboxRow.state == OutboxState.WAITING,
    )
    set_aside = select(InboxRow.id).where(
        InboxRow.game_id == seat.game_id,
        InboxRow.state == InboxState.SET_ASIDE,
        col(InboxRow.task_id).is_(None),
        col(InboxRow.arrived_at) >= clocks.running_since(seat.side),
    )
    excused = db.exec(unanswered).first() or db.exec(set_aside).first() or _is_delegated(db, seat)
    return None if excused else expiry


def _expire(post: Post, row: GameRow, seat: Seat, expiry: Expiry) -> None:
    if expiry is not Expiry.FORFEIT:
        stop_clocks(post, row.id)
        post.db.add(Task(seat_id=seat.id, question=seat.question, expiry=expiry))
        post.to_seat(seat, Notice("time_ran_out", facts={"expiry": expiry}), None)
    elif sitting := OpenGame.open(post, row):
        _forfeit(sitting, seat)
        sitting.close()


def _forfeit(sitting: OpenGame, seat: Seat) -> None:
    result = awarded(seat.side.enemy, Ending.FORFEIT, sitting.scenario.victory.scale)
    end_game(sitting.post, sitting.row, result, "", sitting)


def _ask_again(post: Post, row: GameRow, seat: Seat) -> None:
    """A clock that a bounce has stopped starts only with another report."""
    db = post.db
    reports = about_question(seat, seat.question) & (col(OutboxRow.topic) == Report.kind)
    alive = (col(OutboxRow.state) == OutboxState.WAITING) | col(OutboxRow.sent_at).is_not(None)
    under_way = select(OutboxRow.id).where(
        reports, OutboxRow.id > clock_row(db, row.id).mail_id, alive
    )
    if db.exec(under_way).first():
        return
    if seat.bounced:
        tries = db.exec(select(func.count(col(OutboxRow.id))).where(reports)).one()
        lately = select(OutboxRow.id).where(
            about_question(seat, seat.question), OutboxRow.created_at > post.time - _AFTER_BOUNCE
        )
        if tries >= _MOST_TRIES or db.exec(lately).first():
            return
    if sitting := OpenGame.open(post, row):
        if seat.last_report_question == seat.question:
            sitting.resend(seat, None)
        else:
            sitting.call(seat)
        sitting.close()


def _has_unread_mail(db: Session, game_id: int, read: datetime) -> bool:
    """Mail that seems to be for no game may turn out to be for this one."""
    unsorted = col(InboxRow.game_id).is_(None) & (col(InboxRow.arrived_at) <= read)
    waiting = select(InboxRow.id).where(
        InboxRow.state == InboxState.WAITING, (col(InboxRow.game_id) == game_id) | unsorted
    )
    return db.exec(waiting).first() is not None


def _is_delegated(db: Session, seat: Seat) -> bool:
    tasks = select(Task.id).where(Task.seat_id == seat.id, ~col(Task.done))
    return db.exec(tasks).first() is not None
