"""The commands to ask for a take-back, and to grant or refuse one."""

from collections.abc import Callable
from functools import partial

from pbem.failure import Failure
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import Action, Command, passes, trimmed
from pbem.referee.games.open_game import OpenGame
from pbem.referee.moderating import takebacks
from pbem.store.tables import Seat, TakebackRow

_REASON = "[because REASON]"


def _ask(call: SeatCall, rest: str) -> Action:
    open_game, reason = _read(call, rest)
    point = takebacks.point_for(open_game, call.seat)
    return partial(takebacks.ask, open_game, call.seat, point, reason)


def _answer(
    answer: Callable[[OpenGame, Seat, TakebackRow, str], None], call: SeatCall, rest: str
) -> Action:
    open_game, reason = _read(call, rest)
    return partial(answer, open_game, call.seat, _request(call, rest), reason)


def _read(call: SeatCall, rest: str) -> tuple[OpenGame, str]:
    if trimmed(rest):
        raise Failure("only `because` and a reason may follow", "put orders on other lines")
    if call.open_game is None:
        raise Failure("the game is held", "write again once it goes on")
    return call.open_game, call.reason


def _request(call: SeatCall, rest: str) -> TakebackRow:
    return takebacks.request_to(_read(call, rest)[0], call.seat)


COMMANDS: tuple[Command[SeatCall], ...] = (
    Command(
        "ask takeback",
        _REASON,
        "takeback",
        "Asks to go back to before your last move: to the start of the activation, phase or "
        "set-up stage in which you made it. The dice will be new. The computer grants it at once, "
        "and the game is then not rated.",
        _ask,
        alone=True,
        single=True,
        wraps=True,
    ),
    Command(
        "grant takeback",
        _REASON,
        "takeback",
        "Grants your opponent's request. Your own moves since that point are undone too.",
        partial(_answer, takebacks.grant),
        fits=passes(_request),
        final=True,
        alone=True,
        single=True,
        wraps=True,
    ),
    Command(
        "refuse takeback",
        _REASON,
        "takeback",
        "Refuses it. It also lapses when your opponent next moves or is asked to.",
        partial(_answer, takebacks.refuse),
        fits=passes(_request),
        single=True,
        wraps=True,
    ),
)
