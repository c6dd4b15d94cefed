"""What a person may ask the lobby."""

from functools import partial

from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.table import Action, Command, nothing_follows
from pbem.referee.lobby.lists import games_facts, lobby_facts, scenario_facts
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
