"""The commands that show the lobby, its games and its scenarios, and that watch a game."""

from functools import partial

from pbem.failure import Failure
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, Unclear, nothing_follows, passes, trimmed
from pbem.referee.games.names import find_game
from pbem.referee.lobby.lists import games_facts, lobby_facts, scenario_facts
from pbem.referee.lobby.observers import game_to_watch, watch, watched_by
from pbem.reports.letters import Notice
from pbem.store.tables import GameRow, ObserverRow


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
    row = _to_watch(call, rest)
    _claim(call, row)
    return partial(watch, call.context, call.person, row, call.in_reply_to)


def _to_watch(call: PersonCall, rest: str) -> GameRow:
    return game_to_watch(call.context.db, call.person, _name_in(call, rest))


def _unwatch(call: PersonCall, rest: str) -> Action:
    row, observer = _watched(call, rest)
    _claim(call, row)

    def unwatch() -> None:
        call.context.db.delete(observer)
        call.answer(Notice("lobby/unwatched", facts={"name": row.name}))

    return unwatch


def _watched(call: PersonCall, rest: str) -> tuple[GameRow, ObserverRow]:
    """The game that a line names among those that he watches. With only one, it need not."""
    db, name = call.context.db, _name_in(call, rest).lower()
    watched = [(db.get_one(GameRow, id_), row) for id_, row in watched_by(db, call.person).items()]
    found = [each for each in watched if name in ("", "game", each[0].name.lower())]
    if len(found) > 1:
        raise Unclear("you watch several games", [row.name for row, _ in found])
    if not found:
        raise Failure("you watch no game of that name", "`games` shows those that you do")
    return found[0]


def _name_in(call: PersonCall, rest: str) -> str:
    """The game's name in "the game trial", or in "game 3" for `game-3`."""
    name = trimmed(rest).lower().removeprefix("the ")
    bare = name.removeprefix("game ").removesuffix(" game")
    return bare if find_game(call.context.db, bare) else name.replace(" ", "-")


def _claim(call: PersonCall, row: GameRow) -> None:
    call.check_lane()
    call.claim(f"watch {row.name}")


WATCHING = (
    Command(
        "watch",
        "GAME",
        "watch",
        "Sends you the game's map and news now and once every game turn, with only what both "
        "sides know. Once it is over you get everything.",
        _watch,
        fits=passes(_to_watch),
        reoffered=True,
    ),
    Command("unwatch", "GAME", "watch", "Stops that.", _unwatch, fits=passes(_watched)),
)
