"""What a mail may not do, though the rules of the game allow it."""

from collections.abc import Iterator
from itertools import takewhile

from engine.briefing import Problem
from engine.orders import Cancel, Next, Standing
from pbem.language.reading import Reading
from pbem.language.requests import Auto, Check, Confirm, Request
from pbem.referee.commands.queries import MailQueries
from pbem.referee.commands.reader import MailCommands, too_many_commands
from pbem.referee.commands.table import MOST_COMMANDS
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.terms import terms_of
from pbem.referee.games.timekeeping import clocks_of


def line_of(reading: Reading, kind: type[Request]) -> int | None:
    """The number of the first line that makes this request."""
    return next((number for number, request in reading.requests if isinstance(request, kind)), None)


def gives_orders(reading: Reading) -> bool:
    """Whether the mail does more than ask for information."""
    return bool(reading.lines) or any(line_of(reading, kind) for kind in (Check, Confirm, Auto))


def breaches(open_game: OpenGame, reading: Reading, commands: MailCommands) -> Iterator[Problem]:
    """Why the mail may give no orders: a command in it, the game's terms, or a pause."""
    if not gives_orders(reading):
        return
    db, game_id = open_game.db, open_game.row.id
    for number in commands.alone:
        yield Problem(
            number, "This cannot go in one mail with orders", advice="Send one or the other."
        )
    if (auto := line_of(reading, Auto)) and not terms_of(db, game_id).auto:
        yield Problem(
            auto,
            "The terms of this game do not allow `auto`",
            advice="Write the orders yourself, or send those that are ready to edit.",
        )
    if not line_of(reading, Check) and clocks_of(db, game_id).paused:
        yield Problem(
            None,
            "A moderator has paused this game",
            advice="Send your orders when you hear that it goes on. `check` still works.",
        )


def conflicts(reading: Reading) -> Iterator[Problem]:
    """Requests that cannot be met in one mail without a guess at what is meant."""
    check, confirm, auto = (line_of(reading, kind) for kind in (Check, Confirm, Auto))
    if confirm and (reading.lines or len({request for _, request in reading.requests}) > 1):
        yield Problem(
            confirm,
            "`confirm` sends just what was last checked or proposed, so no more may go with it",
            advice="Send `confirm` alone, which still works, or all of your orders without it.",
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


def excess(commands: MailCommands, queries: MailQueries) -> Iterator[Problem]:
    """The problem of a mail whose queries take it over the most commands that it may hold."""
    lines = sorted((*(line.number for line in commands.written), *queries.counted_lines))
    if len(commands.written) <= MOST_COMMANDS < len(lines):
        yield too_many_commands(lines[MOST_COMMANDS])


def _plays_after(reading: Reading, number: int) -> bool:
    """Whether an order below that line would have to wait. Standing and sealed ones need not."""
    unsealed = takewhile(lambda line: not isinstance(line.order, Next), reading.lines)
    return any(
        line.number > number and not isinstance(line.order, Standing | Cancel) for line in unsealed
    )
