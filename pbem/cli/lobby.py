"""`lobby list`, `lobby post` and `lobby withdraw`."""

from typing import Annotated

import typer

from pbem.cli.common import AsJson, print_json, print_table
from pbem.cli.database import in_lobby
from pbem.cli.people import member_at
from pbem.failure import Failure
from pbem.referee.lobby import challenges
from pbem.referee.lobby.proposals import read_open_game
from pbem.store.tables import ChallengeState

app = typer.Typer()

_KEYS = ("name", "scenario", "challenger", "opponent", "side")


@app.command("list")
def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the open games and the challenges that await an answer."""
    with in_lobby(ctx) as context:
        found = [challenges.challenge_facts(context, row) for row in challenges.standing(context)]
    if as_json:
        print_json([{key: facts[key] for key in _KEYS} for facts in found])
    elif found:
        rows = ([facts[key] or "any" for key in _KEYS] for facts in found)
        print_table(("Game", "Scenario", "From", "To", "Challenger's side"), rows)
    else:
        print("No game is on offer: `pbem lobby post` offers one.")


@app.command()
def post(
    ctx: typer.Context,
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="Who will play it.")],
    words: Annotated[
        list[str],
        typer.Argument(metavar="SCENARIO [TERMS]", help="As by mail: 20.1 as nato tournament"),
    ],
) -> None:
    """Offer a game to anyone."""
    with in_lobby(ctx) as context:
        person = member_at(context, address)
        proposal = read_open_game(context.config, " ".join(words))
        challenges.check_room(context, person)
        challenges.check_proposal(context, person, proposal)
        name = challenges.propose(context, person, proposal).name
    print(f"Posted {name}. Whoever mails `accept {name}` plays it.")


@app.command()
def withdraw(ctx: typer.Context, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Take a game off offer. Those whom it concerns are told."""
    with in_lobby(ctx) as context:
        row = next((row for row in challenges.standing(context) if row.name == name.lower()), None)
        if row is None:
            raise Failure(f"no game called {name!r} is on offer: `pbem lobby list` shows them")
        challenges.close(context, row, ChallengeState.WITHDRAWN, None)
    print(f"Withdrew {row.name}.")
