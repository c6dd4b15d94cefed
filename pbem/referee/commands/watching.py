"""Watching other people's games."""

from functools import partial

from pbem.failure import Failure
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, trimmed
from pbem.referee.games.names import find_game
from pbem.referee.lobby.observers import game_to_watch, watch, watched_by
from pbem.reports.letters import Notice


def _watch(call: PersonCall, rest: str) -> Action:
    row = game_to_watch(call.context.db, call.person, _claim_name(call, rest))
    return partial(watch, call.context, call.person, row, call.in_reply_to)


def _unwatch(call: PersonCall, rest: str) -> Action:
    db = call.context.db
    row = find_game(db, _claim_name(call, rest))
    if row is None or (observer := watched_by(db, call.person).get(row.id)) is None:
        raise Failure("you watch no game of that name", "`games` shows those that you do")

    def unwatch() -> None:
        db.delete(observer)
        call.answer(Notice("lobby/unwatched", facts={"name": row.name}))

    return unwatch


def _claim_name(call: PersonCall, rest: str) -> str:
    call.check_lane()
    name = trimmed(rest).lower().removeprefix("game ")
    call.claim(f"watch {name}")
    return name


COMMANDS = (
    Command(
        "watch",
        "GAME",
        "watch",
        "Sends you the game's map and news now and once every game turn, with only what both "
        "sides know. Once it is over you get everything.",
        _watch,
        reoffered=True,
    ),
    Command("unwatch", "GAME", "watch", "Stops that.", _unwatch),
)
