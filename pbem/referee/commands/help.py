"""`help`: one index of the pages on commands, on their topics and on orders."""

from functools import partial

from engine.view import View
from pbem.language.cleaning import uncommented
from pbem.language.help import ALIASES, ENTRIES
from pbem.language.requests import Help
from pbem.referee.commands.callers import PersonCall, SeatCall
from pbem.referee.commands.lobby import show_lobby
from pbem.referee.commands.rule import explain_rules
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


_HELP = "Explains a topic, a command or an order."
IN_LOBBY = Command("help", "[TOPIC]", "lobby", _HELP, _in_lobby)


def with_help(table: Table[SeatCall]) -> Table[SeatCall]:
    """A seat's table with `help` added.

    Help on an order is left to the grammar, which can then diagnose a misspelt word. Several words
    that have no page are looked up in the rules.
    """

    def has_page(rest: str) -> bool:
        asked = trimmed(rest).lower()
        is_rule = " " in asked and command_in(f"rules {rest}", table) is not None
        return is_rule or isinstance(help_page(asked, table), Notice)

    def on_command(call: SeatCall, rest: str) -> Action:
        page = help_page(trimmed(rest).lower(), table)
        return partial(call.answer, page) if page else explain_rules(call, rest)

    def on_order(call: SeatCall, view: View, request: Help) -> Action:
        advanced = view.scenario.advanced
        page = help_page(request.word or "", table, advanced=advanced)
        return partial(call.answer, page or HelpReply(None, advanced))

    return (
        *table,
        Command("help", "[TOPIC]", "help", _HELP, on_command, meant=has_page, read_only=True),
        Query("help", Help, on_order, draws=False),
    )
