"""The list of commands."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli import (
    archives,
    demo,
    doctor,
    forgetting,
    game,
    hosting,
    lobby,
    mail,
    moderating,
    people,
    reading,
    scenarios,
    selfplay,
    site,
    tournament,
    upgrading,
    upkeep,
    verifying,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
app.command()(demo.demo)
app.command()(hosting.sandbox)
app.command()(hosting.init)
app.command("sign-in")(doctor.sign_in)
app.command()(doctor.doctor)
app.command()(hosting.serve)
app.command()(upkeep.health)
app.command()(upkeep.backup)
app.command()(upkeep.restore)
app.command("start-afresh")(upkeep.start_afresh)
app.command()(upgrading.upgrade)
app.command()(forgetting.forget)
app.command()(tournament.ratings)
app.command()(reading.read)
app.command()(selfplay.selfplay)
app.command()(archives.export)
app.command("import")(archives.import_)
app.command()(verifying.verify)
app.command()(site.site)
app.add_typer(game.app, name="game")
app.add_typer(people.app, name="people")
app.add_typer(lobby.app, name="lobby")
app.add_typer(tournament.app, name="tournament")
app.add_typer(mail.app, name="mail")
app.add_typer(moderating.acts_app, name="moderate")
app.add_typer(moderating.people_app, name="moderators")
app.add_typer(scenarios.app, name="scenarios")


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
