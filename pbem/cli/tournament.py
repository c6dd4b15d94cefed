"""`tournament ...` and `ratings`. The host acts as a moderator of every tournament."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, print_json, print_table
from pbem.cli.database import database_of, in_lobby
from pbem.failure import Failure
from pbem.referee.context import Context
from pbem.referee.games.tournament_records import tournament_called
from pbem.referee.tournaments import entries, rounds, settings
from pbem.referee.tournaments.holds import resume_tournament
from pbem.referee.tournaments.open_tournament import OpenTournament
from pbem.referee.tournaments.ratings import rating_list
from pbem.referee.tournaments.summaries import Pairing, Summary, summarise, summarise_all
from pbem.tournaments.cross_table import as_csv, as_html, cross_table

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME")]
Person = Annotated[str, typer.Argument(metavar="PERSON", help="An address or a display name.")]
Addresses = Annotated[list[str], typer.Argument(metavar="ADDRESS...")]


@app.command()
def create(
    ctx: typer.Context,
    name: Name,
    format_: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="round-robin, swiss or knockout.")
    ],
    scenario: Annotated[list[str], typer.Option(metavar="ID", help="Repeat it for each round.")],
    as_json: AsJson = False,
) -> None:
    """Make a tournament, open for entries."""
    with in_lobby(ctx) as context:
        summary = _closed(settings.create(context, None, name, format_, scenario))
    _report(summary, as_json)


@app.command("set")
def set_(
    ctx: typer.Context,
    name: Name,
    setting: Annotated[
        str, typer.Argument(metavar="SETTING", help="See docs/hosting/running-a-tournament.md.")
    ],
    value: Annotated[list[str], typer.Argument(metavar="VALUE")],
    as_json: AsJson = False,
) -> None:
    """Change how it is played."""
    with _changing(ctx, name, as_json) as open_tournament:
        settings.set_up(open_tournament, setting, " ".join(value))


@app.command()
def invite(ctx: typer.Context, name: Name, people: Addresses, as_json: AsJson = False) -> None:
    """Mail people how to enter."""
    with _changing(ctx, name, as_json) as open_tournament:
        entries.invite(open_tournament, people)


@app.command()
def enter(ctx: typer.Context, name: Name, people: Addresses, as_json: AsJson = False) -> None:
    """Enter people without asking them."""
    with _changing(ctx, name, as_json) as open_tournament:
        for text in people:
            entries.enter(open_tournament, entries.player_at(open_tournament, text))


@app.command()
def start(
    ctx: typer.Context,
    name: Name,
    on: Annotated[str, typer.Option(metavar="DATE", help="In UTC. Otherwise now.")] = "",
    as_json: AsJson = False,
) -> None:
    """Pair the next round."""
    with _changing(ctx, name, as_json) as open_tournament:
        rounds.start(open_tournament, on)


@app.command()
def extend(
    ctx: typer.Context,
    name: Name,
    time: Annotated[list[str], typer.Argument(metavar="TIME", help="Such as 7 days.")],
    as_json: AsJson = False,
) -> None:
    """Put off the end of this round."""
    with _changing(ctx, name, as_json) as open_tournament:
        rounds.extend(open_tournament, " ".join(time))


@app.command()
def remove(ctx: typer.Context, name: Name, player: Person, as_json: AsJson = False) -> None:
    """Take a player out. His unfinished games are forfeit."""
    with _changing(ctx, name, as_json) as open_tournament:
        entries.remove(open_tournament, player)


@app.command()
def replace(
    ctx: typer.Context,
    name: Name,
    player: Person,
    newcomer: Annotated[str, typer.Argument(metavar="ADDRESS")],
    as_json: AsJson = False,
) -> None:
    """Offer a player's place to someone new."""
    with _changing(ctx, name, as_json) as open_tournament:
        entries.offer_place(open_tournament, player, newcomer)


@app.command()
def appoint(ctx: typer.Context, name: Name, person: Person, as_json: AsJson = False) -> None:
    """Add a moderator."""
    with _changing(ctx, name, as_json) as open_tournament:
        entries.appoint(open_tournament, person)


@app.command()
def dismiss(ctx: typer.Context, name: Name, person: Person, as_json: AsJson = False) -> None:
    """Drop a moderator."""
    with _changing(ctx, name, as_json) as open_tournament:
        entries.dismiss(open_tournament, person)


@app.command()
def cancel(ctx: typer.Context, name: Name) -> None:
    """Delete one that has not begun. Otherwise make the present round its last."""
    with in_lobby(ctx) as context:
        open_tournament = _open(context, name)
        rounds.cancel(open_tournament)
        open_tournament.close()
    print(f"Deleted {name}." if open_tournament.deleted else f"{name} ends with its present round.")


@app.command()
def resume(ctx: typer.Context, name: Name) -> None:
    """Let one that a restore has held go on from where it stands."""
    with in_lobby(ctx) as context:
        resume_tournament(context, tournament_called(context.db, name))
    print(f"{name} goes on. `pbem serve` tells the players.")


@app.command("list")
def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the tournaments."""
    with database_of(config_of(ctx)) as database, database.reading() as db:
        events = summarise_all(db)
    if as_json:
        print_json([asdict(event) for event in events])
    elif events:
        rows = ((e.name, e.format, len(e.standings), _state(e)) for e in events)
        print_table(("Tournament", "Format", "Players", "State"), rows)
    else:
        print("There are no tournaments yet: `pbem tournament create` makes one.")


@app.command()
def standings(
    ctx: typer.Context,
    name: Name,
    as_json: AsJson = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print the cross-table as CSV.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Print it as a web page.")] = False,
) -> None:
    """Show the standings, the cross-table and this round's games."""
    if as_json + csv + html > 1:
        raise Failure("give only one of --json, --csv and --html")
    config = config_of(ctx)
    with database_of(config) as database, database.reading() as db:
        open_tournament = _open(Context(db, config), name)
        summary = summarise(db, open_tournament.row, open_tournament.tournament)
        event = open_tournament.event
    if csv or html:
        sys.stdout.buffer.write((as_csv if csv else as_html)(event).encode())
        return
    _report(summary, as_json)
    if not as_json:
        table = cross_table(event)
        print_table(table.headings, table.rows)
        if games := [_game(each) for each in summary.pairings if each.round == summary.round]:
            print()
            print_table(("Game", "NATO", "Pact", "Result"), games)


def ratings(ctx: typer.Context, as_json: AsJson = False) -> None:
    with database_of(config_of(ctx)) as database, database.reading() as db:
        rated = list(rating_list(db).values())
    if as_json:
        print_json([asdict(each) for each in rated])
    elif rated:
        headings = ("Place", "Player", "Rating", "Doubt", "Games")
        print_table(headings, (tuple(asdict(each).values()) for each in rated))
    else:
        print("No rated game has ended yet.")


@contextmanager
def _changing(ctx: typer.Context, name: str, as_json: bool) -> Iterator[OpenTournament]:
    """Open a tournament for one change, then save it and print how it stands."""
    with in_lobby(ctx) as context:
        open_tournament = _open(context, name)
        yield open_tournament
        summary = _closed(open_tournament)
    _report(summary, as_json)


def _open(context: Context, name: str) -> OpenTournament:
    return OpenTournament.open(context, tournament_called(context.db, name))


def _closed(open_tournament: OpenTournament) -> Summary:
    open_tournament.close()
    return summarise(open_tournament.db, open_tournament.row, open_tournament.tournament)


def _report(event: Summary, as_json: bool) -> None:
    if as_json:
        print_json(asdict(event))
    else:
        players = sum(not place.withdrawn for place in event.standings)
        print(f"{event.name} ({event.format}, {event.sides}): {_state(event)}; players: {players}.")
        if event.held:
            print(f"It waits for `pbem tournament resume {event.name}`: {event.held}.")


def _state(event: Summary) -> str:
    round_ = f"round {event.round} of {event.rounds}"
    states = {"open": "open for entries", "playing": round_, "between rounds": f"after {round_}"}
    state = states.get(event.status, event.status)
    return f"{state}, held" if event.held else state


def _game(pairing: Pairing) -> tuple[str, ...]:
    if pairing.pact is None:
        return ("", pairing.nato, "", "bye")
    state = "bidding for sides" if pairing.bidding else "being played"
    result = f"{pairing.result} ({pairing.ending})" if pairing.result else state
    return (pairing.game or "", pairing.nato, pairing.pact, result)
