"""`lobby list`, `lobby post` and `lobby withdraw`."""

from typing import Annotated

import typer

from pbem.cli.common import AsJson, in_lobby, print_json, print_table
from pbem.cli.people import member_at
from pbem.failure import Failure

app = typer.Typer(help="See and change the games on offer.")

_KEYS = ("name", "scenario", "challenger", "opponent", "side")


@app.command("list")
def list_(context: typer.Context, as_json: AsJson = False) -> None:
    """List the open games and the challenges that await an answer."""
    from pbem.referee.lobby.challenges import challenge_facts, standing

    with in_lobby(context) as post:
        found = [challenge_facts(post, row) for row in standing(post)]
    if as_json:
        print_json([{key: facts[key] for key in _KEYS} for facts in found])
    elif found:
        rows = ([facts[key] or "any" for key in _KEYS] for facts in found)
        print_table(("Game", "Scenario", "From", "To", "Challenger's side"), rows)
    else:
        print("No game is on offer: `pbem lobby post` offers one.")


@app.command("post")
def post_(
    context: typer.Context,
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="Who will play it.")],
    words: Annotated[
        list[str],
        typer.Argument(metavar="SCENARIO [TERMS]", help="As by mail: 20.1 as nato tournament"),
    ],
) -> None:
    """Offer a game to anyone."""
    from pbem.referee.lobby.challenges import check_proposal, check_room, propose
    from pbem.referee.lobby.proposals import read_open_game

    with in_lobby(context) as post:
        person, proposal = member_at(post, address), read_open_game(post.config, " ".join(words))
        check_room(post, person)
        check_proposal(post, person, proposal)
        name = propose(post, person, proposal).name
    print(f"Posted {name}. Whoever mails `accept {name}` plays it.")


@app.command()
def withdraw(context: typer.Context, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Take a game off offer. Those whom it concerns are told."""
    from pbem.referee.lobby.challenges import close, standing
    from pbem.store.tables import ChallengeState

    with in_lobby(context) as post:
        row = next((row for row in standing(post) if row.name == name.lower()), None)
        if row is None:
            raise Failure(f"no game called {name!r} is on offer: `pbem lobby list` shows them")
        close(post, row, ChallengeState.WITHDRAWN, None)
    print(f"Withdrew {row.name}.")
