"""The list of commands. A command's module is imported only when it is run."""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup
from typer.main import get_group

COMMANDS = {
    "demo": (
        "demo.demo",
        "Let two computer players play a whole game by mail, on servers of its own.",
    ),
    "sandbox": (
        "hosting.sandbox",
        "Run a referee with a mail server of its own, for a mail program on this machine.",
    ),
    "init": ("hosting.init", "Write DIR/config.toml."),
    "sign-in": ("doctor.sign_in", "Let the referee into a Google or Microsoft mailbox by OAuth2."),
    "doctor": (
        "doctor.doctor",
        "Check the database, both logins, delivery and plus addresses, and advise on each failure.",
    ),
    "serve": ("hosting.serve", "Fetch orders, referee them and send the reports, until stopped."),
    "health": (
        "upkeep.health",
        "Say whether the daemon is at work. For monitors: the status is 0 only if it is.",
    ),
    "backup": ("backups.backup", "Copy the database to a new file, even while the daemon runs."),
    "restore": (
        "restore.restore",
        "Fill an empty database from a backup, and catch up from newer mail in the mailbox.",
    ),
    "start-afresh": (
        "backups.start_afresh",
        "Give up a database that is lost, and begin again with an empty one.",
    ),
    "upgrade": (
        "upkeep.upgrade",
        "Bring the database up to this version, if every live game will go on under it.",
    ),
    "forget": (
        "people.forget",
        "Remove a player's name, address and stored mails for good. His games stay.",
    ),
    "ratings": ("tournament.ratings", "List the players' ratings."),
    "read": ("read.read", "Show what the referee would take from a mail."),
    "selfplay": (
        "selfplay.selfplay",
        "Let computer players play games with no mail, and give the totals.",
    ),
    "export": ("archives.export", "Write a game or a tournament to a new zip file."),
    "import": (
        "archives.import_",
        "Take in an archived game. If it is unfinished, its players are seated and play goes on.",
    ),
    "verify": (
        "verifying.verify",
        "Check an archive's dice, replay it by the rules, and compare it with your mails.",
    ),
    "site": ("site.site", "Turn archives into web pages: an index, and a replay of each game."),
    "game": ("game.app", "Start games, and see how they stand."),
    "people": ("people.app", "See who has joined, and invite others."),
    "lobby": ("lobby.app", "See and change the games on offer."),
    "tournament": (
        "tournament.app",
        "Run tournaments. `pbem serve` starts their games and sends their mail.",
    ),
    "mail": ("mail.app", "See to mail that crashed the referee, or that has not been sent."),
    "moderate": ("moderating.acts_app", "Act on a game as its moderator. Both players are told."),
    "moderators": ("moderating.people_app", "Appoint moderators of every game."),
    "scenarios": ("scenarios.app", "List the scenarios."),
}
"""Each command's function, or the Typer of its sub-commands, in this package; and its help."""


def load_command(name: str) -> Any:
    """Import a command's module, and build the command with its options."""
    where, summary = COMMANDS[name]
    module, attribute = where.split(".")
    target, parent = getattr(import_module(f"pbem.cli.{module}"), attribute), typer.Typer()
    if isinstance(target, typer.Typer):
        parent.add_typer(target, name=name, help=summary)
    else:
        parent.command(name, help=summary)(target)
    return get_group(parent).commands[name]


class _LazyGroup(TyperGroup):
    """Lists every command by its help alone, and loads only the one that is called."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        for name, (_, summary) in COMMANDS.items():
            self.add_command(TyperCommand(name, help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.add_command(load_command(args[0]))
        return super().resolve_command(ctx, args)


app = typer.Typer(cls=_LazyGroup, add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def pbem(
    ctx: typer.Context,
    config: Annotated[
        Path | None,
        typer.Option(
            "--config", "-c", metavar="CONFIG", help="The config file.", show_default="config.toml"
        ),
    ] = None,
) -> None:
    """An unofficial play-by-email referee for the wargame Air & Armor."""
    ctx.obj = config
    if ctx.invoked_subcommand is None:
        print(ctx.get_help())
