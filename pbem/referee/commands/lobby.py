"""The commands that show the lobby, its games and its scenarios, and that watch a game."""

from functools import partial

from pbem.failure import Failure
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, nothing_follows, trimmed
from pbem.referee.games.names import find_game
from pbem.referee.lobby.lists import games_facts, lobby_facts, scenario_facts
from pbem.referee.lobby.observers import game_to_watch, watch, watched_by
from pbem.reports.letters import Notice


def show_lobby(call: PersonCall, _: str) -> Action:
    scenarios = scenario_facts(call.context.config)

    def show() -> None:
        facts = lobby_facts(call.context, call.person, call.topics, scenarios)
        call.answer(Notice("lobby/help", facts=facts))

    return show


def _games(call: PersonCall, _: str) -> Action:
    return lambda: call.answer(Notice("lobby/games", facts=games_facts(call.context, call.person)))


def _scenarios(call: PersonCall, _: str) -> Action:
    facts = {"scenarios": scenario_facts(call.context.config)}
    return partial(call.answer, Notice("lobby/scenarios", facts=facts))


COMMANDS = (
    Command(
        "lobby",
        "",
        "lobby",
        "Tells how to find a game.",
        show_lobby,
        meant=nothing_follows,
        read_only=True,
    ),
    Command(
        "games",
        "",
        "lobby",
        "Lists your games, those on offer and those that you can watch.",
        _games,
        meant=nothing_follows,
        read_only=True,
    ),
    Command(
        "scenarios",
        "",
        "lobby",
        "Describes the scenarios.",
        _scenarios,
        meant=nothing_follows,
        read_only=True,
    ),
)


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


WATCHING = (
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
