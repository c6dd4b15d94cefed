"""What a person may ask the lobby."""

from functools import partial

from pbem.language import help as order_help
from pbem.language.cleaning import uncommented
from pbem.referee.commands.callers import PersonCall
from pbem.referee.commands.reader import Action, Command, help_on
from pbem.referee.lobby.lists import games_facts, lobby_facts, scenario_facts
from pbem.reports.letters import HelpReply, Notice


def _help(call: PersonCall, rest: str) -> Action:
    word = uncommented(rest).strip(" .!?").lower()
    if notice := help_on(word, call.table):
        return partial(call.answer, notice)
    if word == "orders" or order_help.ALIASES.get(word, word) in order_help.ENTRIES:
        return partial(call.answer, HelpReply(None if word == "orders" else word))
    return _lobby(call, rest)


def _lobby(call: PersonCall, _: str) -> Action:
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


HELP = Command("help", "[TOPIC]", "lobby", "Explains a topic, a command or an order.", _help)
COMMANDS = (
    Command("lobby", "", "lobby", "Tells how to find a game.", _lobby, bare=True, query=True),
    Command(
        "games",
        "",
        "lobby",
        "Lists your games, those on offer and those that you can watch.",
        _games,
        bare=True,
        query=True,
    ),
    Command(
        "scenarios", "", "lobby", "Describes the scenarios.", _scenarios, bare=True, query=True
    ),
)
