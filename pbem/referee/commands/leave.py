"""A player's own clock, and his leave."""

from functools import partial

from pbem.clocks.clocks import Clocks
from pbem.clocks.times import read_period
from pbem.language.cleaning import uncommented
from pbem.referee.commands.announcing import announce, check_not_pestering, live_sitting
from pbem.referee.commands.call import Call
from pbem.referee.commands.reader import Command, Errand
from pbem.referee.game_status import notice_of_affairs
from pbem.referee.people import zone_of
from pbem.referee.timekeeping import change_clocks, clocks_of


def _take(call: Call, rest: str) -> Errand:
    live_sitting(call)
    check_not_pestering(call)
    post, seat = call.post, call.seat
    leave = read_period(uncommented(rest), zone_of(post.db, seat.address), post.time)

    def booked(clocks: Clocks) -> Clocks:
        return clocks.take_leave(seat.side, leave.length, post.time, leave.start)

    def take() -> None:
        change_clocks(post.db, seat.game_id, booked)
        announce(call, "take leave", span=leave)

    booked(clocks_of(post.db, seat.game_id))
    return take


def _return(call: Call, _: str) -> Errand:
    live_sitting(call)
    post, seat = call.post, call.seat

    def ended(clocks: Clocks) -> Clocks:
        return clocks.end_leave(seat.side, post.time)

    def end() -> None:
        change_clocks(post.db, seat.game_id, ended)
        announce(call, "end leave")

    ended(clocks_of(post.db, seat.game_id))
    return end


def _show(call: Call) -> None:
    call.answer(notice_of_affairs(call.post.db, call.seat, "clock"))


COMMANDS: tuple[Command[Call], ...] = (
    Command(
        "take leave",
        "5 days | until 14 March | from 1 March to 14 March",
        "leave",
        "Stops your clock and your reminders in this game for that time, and tells your opponent. "
        "It is charged in whole days, whoever is to move. You may still play.",
        _take,
        single=True,
    ),
    Command(
        "return from leave",
        "",
        "leave",
        "Ends your leave, cancels any that is booked, and gives back the whole days not used.",
        _return,
        single=True,
    ),
    Command(
        "show clock",
        "",
        "clock",
        "Shows your deadline, your time and leave, and this game's terms. Your clock runs from "
        "when a report that asks you something is sent until your answer arrives. "
        "Nobody sees his opponent's.",
        lambda call, _: partial(_show, call),
        bare=True,
        query=True,
    ),
)
