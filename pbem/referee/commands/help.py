"""`help`: one index of the pages on commands, on their topics and on orders."""

from collections.abc import Callable
from functools import partial

from engine.view import View
from pbem.language.cleaning import uncommented
from pbem.language.help import ALIASES, ENTRIES
from pbem.language.requests import Help
from pbem.referee.commands.callers import PersonCall, SeatCall
from pbem.referee.commands.lobby import show_lobby
from pbem.referee.commands.table import Action, C, Command, Query, Table, command_in, trimmed
from pbem.reports.letters import HelpReply, Notice


def help_page(asked: str, table: Table[C], *, advanced: bool = False) -> Notice | HelpReply | None:
    """The page on a command or a topic of the table, or else on a word of the order language."""
    entries = [
        {"form": f"{each.words} {each.takes}".strip(), "help": each.help}
        for each in table
        if isinstance(each, Command) and asked in (each.topic, each.words)
    ]
    if entries:
        return Notice("command_help", facts={"commands": entries})
    return HelpReply(asked, advanced) if ALIASES.get(asked, asked) in ENTRIES else None


def _in_lobby(call: PersonCall, rest: str) -> Action:
    asked = uncommented(rest).strip(" .!?").lower()
    page = HelpReply(None) if asked == "orders" else help_page(asked, call.table)
    return partial(call.answer, page) if page else show_lobby(call, rest)


IN_LOBBY = Command(
    "help", "[TOPIC]", "lobby", "Explains a topic, a command or an order.", _in_lobby
)


def with_help(table: Table[SeatCall]) -> Table[SeatCall]:
    """A seat's table with `help` added.

    Help on an order is left to the grammar, which can then diagnose a misspelt word. Several words
    that have no page are looked up in the rules.
    """

    def find(rest: str) -> Callable[[SeatCall], Action] | None:
        asked = trimmed(rest).lower()
        if isinstance(page := help_page(asked, table), Notice):
            return lambda call: partial(call.answer, page)
        if " " in asked and (rules := command_in(f"rules {rest}", table)):
            return lambda call: rules[0].checked(call, rules[1])
        return None

    def on_command(call: SeatCall, rest: str) -> Action:
        prepare = find(rest)
        assert prepare is not None
        return prepare(call)

    def on_order(call: SeatCall, view: View, request: Help) -> Action:
        advanced = view.scenario.advanced
        page = help_page(request.word or "", table, advanced=advanced)
        return partial(call.answer, page or HelpReply(None, advanced))

    return (
        *table,
        Command(
            "help",
            "[TOPIC]",
            "help",
            "",
            on_command,
            meant=lambda rest: bool(find(rest)),
            read_only=True,
        ),
        Query("help", Help, on_order, draws=False),
    )
