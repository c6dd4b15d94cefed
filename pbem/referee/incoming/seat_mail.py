"""Runs and answers a mail that bears a seat's token."""

from collections.abc import Sequence
from dataclasses import replace

from engine.briefing import DryRun, Problem, Verdict
from engine.orders import Line, Next
from engine.serialization import to_json
from pbem.language.loose.understanding import MailReader, Understanding
from pbem.language.reading import Reading, Written
from pbem.language.requests import Auto, Check, Confirm
from pbem.mail.reading.incoming import Incoming
from pbem.referee.commands.callers import SeatCall
from pbem.referee.commands.queries import MailQueries
from pbem.referee.commands.reader import MailCommands, read_commands
from pbem.referee.commands.registry import SEAT_COMMANDS
from pbem.referee.commands.table import Action
from pbem.referee.context import Context, InReplyTo
from pbem.referee.deadlines import judge_arrival
from pbem.referee.games.holds import announce_hold, hold, tell_of_hold
from pbem.referee.games.lessons import present_lesson
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.status import game_status
from pbem.referee.incoming.answer_limits import patient_answer
from pbem.referee.incoming.confirming import confirmed_orders
from pbem.referee.incoming.restrictions import breaches, conflicts, excess, gives_orders, line_of
from pbem.reports.letters import Body, CheckResult, Echo, Notice, Refusal
from pbem.store.tables import Hold, Seat, Task

_MOST_EMPTY_MAILS = 10
"""The most mails with no orders that are answered in a day, which ends a loop with a robot."""


_STILL_ASKED = Problem(
    None,
    "These orders are for later, and the game is waiting for your answer to its question",
    advice="Put that answer above `confirm`. `status` repeats the question.",
)


def _is_all_sealed(lines: Sequence[Line]) -> bool:
    return any(isinstance(line.order, Next) for line in lines[:1])


def overtaken_problem(line: int | None) -> Problem:
    """The problem of orders that answer an earlier question than the present one."""
    return Problem(
        line,
        "Play has moved on since the mail that you replied to",
        advice="Read this report, and reply to it.",
    )


def answer_player(
    context: Context, seat: Seat, question: int | None, mail: Incoming, in_reply_to: InReplyTo
) -> bool:
    """Run and answer a mail that replies to `question`. Returns whether it moved play on.

    Handing the question to the computer counts as moving play on.
    """
    row = context.game_of(seat)
    if row.restored_at and row.hold is not Hold.RESTORE and question is None:
        hold(
            context,
            row,
            Hold.RESTORE,
            "a player has a report that the restored database never made",
        )
        announce_hold(context, row)
        return False
    if open_game := OpenGame.open(context, row):
        judge_arrival(open_game, seat)
    call = SeatCall(context, seat, in_reply_to, open_game)
    commands = read_commands(mail, SEAT_COMMANDS, call)
    if open_game is None:
        if commands.errors:
            echo = commands.echo((), Verdict(tuple(commands.errors)))
            context.mail_seat(seat, Notice("refused", echo), in_reply_to)
        else:
            commands.run()
        tell_of_hold(context, seat, in_reply_to)
        return False
    asked = seat.question
    open_game.game.take_as_reply(seat.side, question or 0)
    exchange = PlayerMail(call, mail, commands, overtaken=question != asked)
    exchange.answer()
    open_game.close()
    return exchange.delegated or seat.question != asked


class PlayerMail:
    """One mail from a player to a game that is not held: its orders, commands and queries."""

    def __init__(
        self, call: SeatCall, mail: Incoming, commands: MailCommands, *, overtaken: bool
    ) -> None:
        self.delegated = False
        self._open_game = call.game
        self._game = call.game.game
        self._seat = call.seat
        self._call = call
        self._overtaken = overtaken
        self._commands = commands
        self._mail = mail
        view, kept = self._game.view(self._seat.side), self._seat.checked
        self._reader = MailReader(commands.rest, view, proposal=kept is not None)
        if (text := confirmed_orders(commands.rest, self._reader.reading, kept, view)) is not None:
            self._reader = MailReader(text, view)
        self._reading = self._reader.reading
        self._queries = MailQueries(self._reading, SEAT_COMMANDS)

    def answer(self) -> None:
        reading = self._reading
        self._game.charge(self._queries.work)
        acts = self._reader.has_orders or line_of(reading, Auto) or line_of(reading, Confirm)
        changes = len(self._commands.actions) > len(self._commands.read_only)
        tries_command = changes and line_of(reading, Check)
        asks = self._commands.written or any(not isinstance(r, Check) for _, r in reading.requests)
        only_asks = bool(asks) and not (acts or tries_command)
        if (self._reader.has_orders or line_of(reading, Check)) and not line_of(reading, Confirm):
            self._seat.checked = None
        if self._game.awaited is None and not only_asks:
            self._send(Notice("game_over", self._echo(Verdict())))
        elif errors := (*self._commands.errors, *self._errors()):
            self._refuse_for(errors)
        elif only_asks:
            self._inform()
        elif line_of(reading, Confirm):
            self._confirm()
        elif acts or tries_command:
            self._judge()
        elif line_of(reading, Check) and (tried := self._plan_tried()):
            self._send(CheckResult(self._echo(Verdict()), tried))
        else:
            self._say_no_orders()

    def _plan_tried(self) -> DryRun | None:
        """The player's defence plan in the likeliest attacks; None if he has no plan."""
        dry_run = self._game.dry_run(self._seat.side, ())
        return None if dry_run.defence is None else dry_run

    def _settled(self) -> Understanding:
        return self._reader.settle(self._game.tester(self._seat.side, overtaken=self._overtaken))

    def _judge(self) -> None:
        """Run the orders if they are accepted. Else say how they are read, or what is wrong."""
        read = self._settled()
        checking = line_of(self._reading, Check) is not None
        if read.verdict.errors and (self._overtaken or not checking):
            self._refuse(self._echo_of(read, read.verdict))
        elif checking or read.proposed:
            self._try_out(read, checking=checking)
        else:
            self._run(read.orders, read.written, read.verdict, auto=line_of(self._reading, Auto))

    def _refuse_for(self, errors: tuple[Problem, ...]) -> None:
        """Refuse the mail for faults outside its orders. Any in them are listed too."""
        if self._reading.errors or not self._reader.has_orders:
            self._refuse(self._echo(Verdict((*errors, *self._reader.faults))))
        else:
            read = self._settled()
            self._refuse(self._echo_of(read, Verdict((*errors, *read.verdict.errors))))

    def _errors(self) -> tuple[Problem, ...]:
        """What keeps the mail from reaching the engine."""
        if self._reading.errors:
            return self._reading.errors
        barred = breaches(self._open_game, self._reading, self._commands)
        if found := (*barred, *conflicts(self._reading), *excess(self._commands, self._queries)):
            return found
        auto = line_of(self._reading, Auto)
        confirm = None if self._game.answers_invitation else line_of(self._reading, Confirm)
        if self._overtaken and (line := auto or confirm):
            return (overtaken_problem(line),)
        if auto and self._game.awaited is not self._seat.side:
            return (Problem(auto, "It is not your move, so the computer has nothing to answer"),)
        return ()

    def _say_no_orders(self) -> None:
        context, notice = self._open_game.context, Notice("no_orders", self._echo(Verdict()))
        assert self._seat.address is not None
        if answer := patient_answer(context, self._seat.address, notice, _MOST_EMPTY_MAILS):
            self._send(answer)

    def _inform(self) -> None:
        answers, problems = self._answers()
        if problems:
            self._refuse(self._echo(Verdict(problems)))
        else:
            for action in (*self._commands.actions, *answers):
                action()

    def _try_out(self, read: Understanding, *, checking: bool) -> None:
        """Answer with the plan and its odds, and keep the orders for `confirm`."""
        lines = () if read.verdict.errors else read.orders.lines
        dry_run = self._game.dry_run(self._seat.side, lines, overtaken=self._overtaken)
        commands = self._commands
        held = [line for line in commands.written if line.number not in commands.read_only]
        if not read.verdict.errors and (lines or not checking):
            kept = [line.text for line in (*read.orders.written, *(() if checking else held))]
            self._seat.checked = "\n\n".join(kept + ["auto"] * bool(line_of(self._reading, Auto)))
        answers, problems = self._answers()
        problems += tuple(
            Problem(
                line.number,
                "A check changes nothing, so this did not run, and `confirm` will not send it",
                advice="Send it in a mail without `check`.",
            )
            for line in held
            if checking
        )
        if self._game.awaited is self._seat.side and _is_all_sealed(lines):
            problems += (_STILL_ASKED,)
        errors = read.verdict.errors or tuple(replace(e, line=None) for e in dry_run.verdict.errors)
        verdict = Verdict(errors, read.verdict.warnings + problems)
        self._send(CheckResult(self._echo_of(read, verdict), dry_run))
        for action in (*commands.read_only.values(), *answers):
            action()

    def _confirm(self) -> None:
        text, self._seat.checked = self._seat.checked, None
        if text is None:
            self._send(Notice("nothing_to_confirm", self._echo(Verdict())))
            return
        kept = read_commands(replace(self._mail, text=text), SEAT_COMMANDS, self._call)
        tried = self._open_game.read(kept.rest)
        numbers = {line.number for line in tried.lines}
        orders = Reading(tuple(w for w in tried.written if w.number in numbers), tried.lines)
        if kept.errors:
            self._refuse(kept.echo(orders.written, Verdict(tuple(kept.errors))))
            return
        self._commands.actions[:0] = kept.actions
        self._run(orders, (*orders.written, *kept.written), None, auto=line_of(tried, Auto))

    def _run(
        self,
        orders: Reading,
        written: Sequence[Written],
        known: Verdict | None,
        *,
        auto: int | None,
    ) -> None:
        """Play the orders. `known` has their warnings, if they have been tried already."""
        verdict = Verdict()
        if orders.lines:
            verdict = self._open_game.submit(self._seat, orders, overtaken=self._overtaken)
        if verdict.errors:
            errors = [replace(each, line=None) if known else each for each in verdict.errors]
            self._refuse(self._commands.echo(written, Verdict(tuple(errors))))
            return
        self._commands.run()
        answers, problems = self._answers(with_status=False)
        warnings = (known or verdict).warnings + problems
        delegating = auto is not None and self._game.awaited is self._seat.side
        if auto and not delegating:
            warnings += (Problem(auto, "Your own lines left nothing for the computer to answer"),)
        echo = self._commands.echo(written, Verdict(warnings=warnings))
        # First, so that `resend` means the report before this one and the newest mail asks.
        for action in answers:
            action()
        if delegating:
            self._delegate(echo)
        else:
            self._open_game.send_report(self._seat, echo, self._call.in_reply_to)

    def _delegate(self, echo: Echo) -> None:
        """Hand the question to the computer. The report waits for its lines."""
        self.delegated = True
        self._open_game.db.add(
            Task(
                seat_id=self._seat.id,
                question=self._seat.question,
                echo=to_json(echo),
                in_reply_to=self._call.in_reply_to.message_id,
            )
        )

    def _answers(self, *, with_status: bool = True) -> tuple[list[Action], tuple[Problem, ...]]:
        view = self._game.view(self._seat.side)
        return self._queries.prepare(self._call, view, with_status=with_status)

    def _refuse(self, echo: Echo) -> None:
        if self._overtaken and gives_orders(self._reading):
            self._send(self._open_game.position(self._seat, echo))
        else:
            affairs = game_status(self._open_game.db, self._seat)
            lesson = present_lesson(self._seat, self._open_game.scenario)
            self._send(Refusal(echo, self._game.briefing(self._seat.side), affairs, lesson))

    def _echo(self, verdict: Verdict) -> Echo:
        return self._commands.echo(self._reading.written, verdict)

    def _echo_of(self, read: Understanding, verdict: Verdict) -> Echo:
        echo = self._commands.echo(read.written, verdict)
        if not (verdict.errors or read.proposed):
            return echo
        corrected = (*read.corrected, *(line.text for line in self._commands.written))
        return replace(echo, proposed=not verdict.errors, corrected=corrected)

    def _send(self, body: Body) -> None:
        self._open_game.context.mail_seat(self._seat, body, self._call.in_reply_to)
