"""What a player asks of the referee: which requests go together, and the answers to queries."""

from collections.abc import Iterator
from itertools import takewhile

from engine.advice.reach import reach
from engine.briefing import Problem
from engine.orders import Cancel, IllegalOrder, Next, Standing
from engine.view import View
from pbem.language.reading import Reading
from pbem.language.requests import (
    Auto,
    Check,
    Confirm,
    Help,
    Request,
    Resend,
    SendPad,
    ShowMap,
    ShowReach,
    Status,
)
from pbem.reports.letters import Body, HelpReply, MapReply, ReachReply

MOST_QUERIES = 10
"""In one mail, since each is answered by a mail of its own."""
_A_PICTURE = 120_000


def work_of_pictures(reading: Reading) -> int:
    """What drawing the answers to the mail's requests takes from its budget."""
    maps = sum(not isinstance(query, Help) for query in _queries(reading))
    others = sum(line_of(reading, kind) is not None for kind in (SendPad, Status, Resend))
    return _A_PICTURE * (min(maps, MOST_QUERIES) + others)


def line_of(reading: Reading, kind: type[Request]) -> int | None:
    """The number of the first line that makes this request."""
    return next((number for number, request in reading.requests if isinstance(request, kind)), None)


def pad_request(reading: Reading) -> SendPad | None:
    """Of several, the last that says `always` or `never`."""
    asked = [request for _, request in reading.requests if isinstance(request, SendPad)]
    return max(reversed(asked), key=lambda request: request.always is not None, default=None)


def gives_orders(reading: Reading) -> bool:
    """False if the mail only asks for information."""
    return bool(reading.lines) or any(line_of(reading, kind) for kind in (Check, Confirm, Auto))


def conflicts(reading: Reading) -> Iterator[Problem]:
    """Requests that cannot be met in one mail without a guess at what is meant."""
    check, confirm, auto = (line_of(reading, kind) for kind in (Check, Confirm, Auto))
    if confirm and (reading.lines or len({request for _, request in reading.requests}) > 1):
        yield Problem(
            confirm,
            "`confirm` sends exactly what `check` last tried, so nothing else may go with it",
            advice="Send `confirm` alone, or all of your orders without it.",
        )
    elif auto and check:
        yield Problem(
            auto,
            "`check` cannot try what the computer would write",
            advice="Leave out `auto` or `check`.",
        )
    elif auto and _plays_after(reading, auto):
        yield Problem(
            auto,
            "The computer answers once your own lines have run, so none can wait for its answer",
            advice="Put `auto` last, or send the lines below it in your next mail.",
        )
    if len(queries := _queries(reading)) > MOST_QUERIES:
        yield Problem(
            list(queries.values())[MOST_QUERIES],
            f"One mail may ask for {MOST_QUERIES} maps and help pages at most",
            advice="Ask for the rest in another mail.",
        )


def answer_queries(reading: Reading, view: View) -> tuple[list[Body], tuple[Problem, ...]]:
    """The answers to `map`, `reach` and `help`, and why any has none."""
    answers: list[Body] = []
    problems: list[Problem] = []
    for query, number in _queries(reading).items():
        try:
            answers.append(_answer(query, view))
        except IllegalOrder as error:
            problems.append(Problem(number, error.reason, error.rule, error.advice, error.fix))
    return answers, tuple(problems)


def _queries(reading: Reading) -> dict[ShowMap | ShowReach | Help, int]:
    """Each different one, with its line."""
    return {
        request: number
        for number, request in reading.requests
        if isinstance(request, ShowMap | ShowReach | Help)
    }


def _answer(query: ShowMap | ShowReach | Help, view: View) -> Body:
    match query:
        case ShowMap(hex=centre) if centre is not None and centre not in view.scenario.area:
            raise IllegalOrder(
                None, f"{centre} is outside the play area", "`map` alone shows all of it."
            )
        case ShowMap(hex=centre):
            return MapReply(view, centre)
        case ShowReach(unit=unit):
            return ReachReply(reach(view, unit))
        case Help(word=word):
            return HelpReply(word, view.scenario.advanced)


def _plays_after(reading: Reading, number: int) -> bool:
    """Standing and sealed orders mean the same before the computer's answer as after it."""
    unsealed = takewhile(lambda line: not isinstance(line.order, Next), reading.lines)
    return any(
        line.number > number and not isinstance(line.order, Standing | Cancel) for line in unsealed
    )
