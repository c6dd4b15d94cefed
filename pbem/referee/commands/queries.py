"""What a player may ask about his game: `status`, `map`, `send archive` and the like."""

from functools import partial

from engine.advice.cover import cover
from engine.advice.reach import reach
from engine.advice.threats import threats
from engine.briefing import Problem
from engine.orders import IllegalOrder
from engine.view import View
from pbem.language.reading import Reading
from pbem.language.requests import Overlay, Request, Resend, SendPad, ShowMap, ShowReach, Status
from pbem.referee.commands.announcing import tell
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.table import MOST_COMMANDS, Action, Command, Query, Table
from pbem.referee.games.endings import secrets_open
from pbem.reports.game_status import News
from pbem.reports.letters import MapReply, Notice, PadReply, ReachReply

_WORK_OF_A_PICTURE = 120_000


def _status(call: SeatCall, _: View, __: Status) -> Action:
    return lambda: call.answer(call.game.position(call.seat))


def _resend(call: SeatCall, _: View, __: Resend) -> Action:
    return partial(call.game.resend, call.seat, call.in_reply_to)


def _map(call: SeatCall, view: View, request: ShowMap) -> Action:
    if request.overlay is Overlay.THREATS:
        return partial(call.answer, MapReply(view, None, threats=threats(view)))
    if request.overlay is Overlay.COVER:
        return partial(call.answer, MapReply(view, None, cover=cover(view)))
    if request.hex is not None and request.hex not in view.scenario.area:
        raise IllegalOrder(
            None, f"{request.hex} is outside the play area", "`map` alone shows all of it."
        )
    return partial(call.answer, MapReply(view, request.hex))


def _reach(call: SeatCall, view: View, request: ShowReach) -> Action:
    return partial(call.answer, ReachReply(reach(view, request.unit)))


def _pad(call: SeatCall, _: View, request: SendPad) -> Action:
    def send() -> None:
        if request.always is not None:
            call.seat.pad_always = request.always
        call.answer(PadReply(call.game.game.briefing(call.seat.side), request.always))

    return send


def _set_length(call: SeatCall, *, full: bool) -> None:
    """Set the length of a seat's reports. If no new one is coming, he has his last again."""
    seat = call.seat
    seat.full_reports = full
    if call.open_game and full and seat.last_report and seat.last_report_question == seat.question:
        call.game.resend(seat, call.in_reply_to)
    else:
        tell(call, News("reports full" if full else "reports short", mine=True))


def _send_archive(call: SeatCall) -> None:
    is_open = secrets_open(call.context.db, call.context.game_of(call.seat))
    call.answer(Notice("archive", facts={"only": None if is_open else call.seat.side}))


COMMANDS: Table[SeatCall] = (
    Query("resend", Resend, _resend, rank=-1, once=True),
    Query("map", ShowMap, _map),
    Query("reach", ShowReach, _reach),
    Query("pad", SendPad, _pad, rank=1, once=True),
    Query("status", Status, _status, rank=2, once=True),
    Command(
        "send archive",
        "",
        "archive",
        "Sends the game as a zip file, with a log that anyone can read. While the game goes on it "
        "holds only your own orders and what you saw.",
        lambda call, _: partial(_send_archive, call),
    ),
    Command(
        "reports full",
        "",
        "reports",
        "Puts both sides' forces, the bridges, the score and each fight's sums in every report of "
        "this game, so that you can play without the pictures. Your last report comes again so.",
        lambda call, _: partial(_set_length, call, full=True),
        single=True,
    ),
    Command(
        "reports short",
        "",
        "reports",
        "Goes back to reports that give only the question, the news, the pictures and the units "
        "that can act. `status` has the rest.",
        lambda call, _: partial(_set_length, call, full=False),
        single=True,
    ),
)


class MailQueries:
    """The different queries of one mail, in the order in which they are answered."""

    def __init__(self, reading: Reading, table: Table[SeatCall]) -> None:
        queries = {each.request: each for each in table if isinstance(each, Query)}
        found: dict[object, tuple[Query[SeatCall], Request, int]] = {}
        for line, request in reading.requests:
            if query := queries.get(type(request)):
                key = query if query.once else request
                # `pad` does not undo a `pad always` above it.
                if key not in found or request != SendPad():
                    found[key] = query, request, line
        self._found = sorted(found.values(), key=lambda each: each[0].rank)

    @property
    def counted_lines(self) -> list[int]:
        """The lines that count towards the most commands in a mail."""
        return [line for query, _, line in self._found if not query.once]

    @property
    def work(self) -> int:
        """What drawing the answers takes from the mail's budget of work."""
        drawn = [query.once for query, _, _ in self._found if query.draws]
        return _WORK_OF_A_PICTURE * (min(drawn.count(False), MOST_COMMANDS) + drawn.count(True))

    def prepare(
        self, call: SeatCall, view: View, *, with_status: bool = True
    ) -> tuple[list[Action], tuple[Problem, ...]]:
        """The actions that send the answers, and why any query has none."""
        actions, problems = [], []
        for query, request, line in self._found:
            try:
                if with_status or not isinstance(request, Status):
                    actions.append(query.prepare(call, view, request))
            except IllegalOrder as error:
                problems.append(Problem(line, error.reason, error.rule, error.advice, error.fix))
        return actions, tuple(problems)
