"""What a mail may not do, though the rules of the game allow it."""

from collections.abc import Iterator

from engine.briefing import Problem
from pbem.language.reading import Reading
from pbem.language.requests import Auto, Check
from pbem.referee.commands.reader import Commands
from pbem.referee.games.open_game import OpenGame
from pbem.referee.games.terms import terms_of
from pbem.referee.games.timekeeping import clocks_of
from pbem.referee.incoming.requests import gives_orders, line_of


def breaches(open_game: OpenGame, reading: Reading, commands: Commands) -> Iterator[Problem]:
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
