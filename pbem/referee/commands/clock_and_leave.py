"""The commands to take leave, to return from it, and to see one's clock."""

from functools import partial

from pbem.clocks.clocks import Clocks
from pbem.clocks.times import read_period
from pbem.referee.commands.announcing import announce, check_not_pestering, live_game
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import Action, Command, nothing_follows, passes, trimmed
from pbem.referee.games.status import status_notice
from pbem.referee.games.timekeeping import change_clocks, clocks_of
from pbem.referee.people import zone_of


def _take(call: SeatCall, rest: str) -> Action:
    live_game(call)
    check_not_pestering(call)
    context, seat = call.context, call.seat
    leave = read_period(trimmed(rest), zone_of(context.db, seat.address), context.time)

    def booked(clocks: Clocks) -> Clocks:
        return clocks.take_leave(seat.side, leave.length, context.time, leave.start)

    def take() -> None:
        change_clocks(context.db, seat.game_id, booked)
        announce(call, "take leave", span=leave)

    booked(clocks_of(context.db, seat.game_id))
    return take


def _return(call: SeatCall, _: str) -> Action:
    live_game(call)
    context, seat = call.context, call.seat

    def ended(clocks: Clocks) -> Clocks:
        return clocks.end_leave(seat.side, context.time)

    def end() -> None:
        change_clocks(context.db, seat.game_id, ended)
        announce(call, "end leave")

    ended(clocks_of(context.db, seat.game_id))
    return end


def _show(call: SeatCall) -> None:
    call.answer(status_notice(call.context.db, call.seat, "clock"))


COMMANDS: tuple[Command[SeatCall], ...] = (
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
        fits=passes(_return),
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
        meant=nothing_follows,
        read_only=True,
    ),
)
