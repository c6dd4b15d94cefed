"""`tournament ...` and `ratings`. The host acts as a moderator of every tournament."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import (
    AsJson,
    config_of,
    database_of,
    in_lobby,
    print_json,
    print_table,
)
from pbem.failure import Failure

if TYPE_CHECKING:
    from pbem.referee.post import Post
    from pbem.referee.tournaments.open_tournament import OpenTournament
    from pbem.referee.tournaments.summaries import Pairing, Summary

app = typer.Typer(help="Run tournaments. `pbem serve` starts their games and sends their mail.")

Name = Annotated[str, typer.Argument(metavar="NAME")]
Person = Annotated[str, typer.Argument(metavar="PERSON", help="An address or a display name.")]
Addresses = Annotated[list[str], typer.Argument(metavar="ADDRESS...")]


@app.command()
def create(
    context: typer.Context,
    name: Name,
    format_: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="round-robin, swiss or knockout.")
    ],
    scenario: Annotated[list[str], typer.Option(metavar="ID", help="Repeat it for each round.")],
    as_json: AsJson = False,
) -> None:
    """Make a tournament, open for entries."""
    from pbem.referee.tournaments import settings

    with in_lobby(context) as post:
        summary = _closed(settings.create(post, None, name, format_, scenario))
    _report(summary, as_json)


@app.command("set")
def set_(
    context: typer.Context,
    name: Name,
    setting: Annotated[str, typer.Argument(metavar="SETTING", help="See docs/tournaments.md.")],
    value: Annotated[list[str], typer.Argument(metavar="VALUE")],
    as_json: AsJson = False,
) -> None:
    """Change how it is played."""
    from pbem.referee.tournaments import settings

    with _office(context, name, as_json) as office:
        settings.set_up(office, setting, " ".join(value))


@app.command()
def invite(context: typer.Context, name: Name, people: Addresses, as_json: AsJson = False) -> None:
    """Mail people how to enter."""
    from pbem.referee.tournaments import entries

    with _office(context, name, as_json) as office:
        entries.invite(office, people)


@app.command()
def enter(context: typer.Context, name: Name, people: Addresses, as_json: AsJson = False) -> None:
    """Enter people without asking them."""
    from pbem.referee.tournaments import entries

    with _office(context, name, as_json) as office:
        for text in people:
            entries.enter(office, entries.player_at(office, text))


@app.command()
def start(
    context: typer.Context,
    name: Name,
    on: Annotated[str, typer.Option(metavar="DATE", help="In UTC. Otherwise now.")] = "",
    as_json: AsJson = False,
) -> None:
    """Pair the next round."""
    from pbem.referee.tournaments import rounds

    with _office(context, name, as_json) as office:
        rounds.start(office, on)


@app.command()
def extend(
    context: typer.Context,
    name: Name,
    time: Annotated[list[str], typer.Argument(metavar="TIME", help="Such as 7 days.")],
    as_json: AsJson = False,
) -> None:
    """Put off the end of this round."""
    from pbem.referee.tournaments import rounds

    with _office(context, name, as_json) as office:
        rounds.extend(office, " ".join(time))


@app.command()
def remove(context: typer.Context, name: Name, player: Person, as_json: AsJson = False) -> None:
    """Take a player out. His unfinished games are forfeit."""
    from pbem.referee.tournaments import entries

    with _office(context, name, as_json) as office:
        entries.remove(office, player)


@app.command()
def replace(
    context: typer.Context,
    name: Name,
    player: Person,
    newcomer: Annotated[str, typer.Argument(metavar="ADDRESS")],
    as_json: AsJson = False,
) -> None:
    """Offer a player's place to someone new."""
    from pbem.referee.tournaments import entries

    with _office(context, name, as_json) as office:
        entries.offer_place(office, player, newcomer)


@app.command()
def appoint(context: typer.Context, name: Name, person: Person, as_json: AsJson = False) -> None:
    """Add a moderator."""
    from pbem.referee.tournaments import entries

    with _office(context, name, as_json) as office:
        entries.appoint(office, person)


@app.command()
def dismiss(context: typer.Context, name: Name, person: Person, as_json: AsJson = False) -> None:
    """Drop a moderator."""
    from pbem.referee.tournaments import entries

    with _office(context, name, as_json) as office:
        entries.dismiss(office, person)


@app.command()
def cancel(context: typer.Context, name: Name) -> None:
    """Delete one that has not begun. Otherwise make the present round its last."""
    from pbem.referee.tournaments import rounds

    with in_lobby(context) as post:
        office = _open(post, name)
        rounds.cancel(office)
        office.close()
    print(f"Deleted {name}." if office.deleted else f"{name} ends with its present round.")


@app.command()
def resume(context: typer.Context, name: Name) -> None:
    """Let one that a restore has held go on from where it stands."""
    from pbem.referee.tournament_records import tournament_called
    from pbem.referee.tournaments.holding import resume_tournament

    with in_lobby(context) as post:
        resume_tournament(post, tournament_called(post.db, name))
    print(f"{name} goes on. `pbem serve` tells the players.")


@app.command("list")
def list_(context: typer.Context, as_json: AsJson = False) -> None:
    """List the tournaments."""
    from pbem.referee.tournaments.summaries import summarise_all

    with database_of(config_of(context)) as database, database.reading() as db:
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
    context: typer.Context,
    name: Name,
    as_json: AsJson = False,
    csv: Annotated[bool, typer.Option("--csv", help="Print the cross-table as CSV.")] = False,
    html: Annotated[bool, typer.Option("--html", help="Print it as a web page.")] = False,
) -> None:
    """Show the standings, the cross-table and this round's games."""
    from pbem.referee.post import Post
    from pbem.referee.tournaments.summaries import summarise
    from pbem.tournaments.tables import as_csv, as_html, cross_table

    if as_json + csv + html > 1:
        raise Failure("give only one of --json, --csv and --html")
    config = config_of(context)
    with database_of(config) as database, database.reading() as db:
        office = _open(Post(db, config), name)
        summary, event = summarise(db, office.row, office.tournament), office.tournament.event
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


def ratings(context: typer.Context, as_json: AsJson = False) -> None:
    """List the players' ratings."""
    from pbem.referee.tournaments.ratings import rating_list

    with database_of(config_of(context)) as database, database.reading() as db:
        rated = list(rating_list(db).values())
    if as_json:
        print_json([asdict(each) for each in rated])
    elif rated:
        headings = ("Place", "Player", "Rating", "Doubt", "Games")
        print_table(headings, (tuple(asdict(each).values()) for each in rated))
    else:
        print("No rated game has ended yet.")


@contextmanager
def _office(context: typer.Context, name: str, as_json: bool) -> Iterator["OpenTournament"]:
    with in_lobby(context) as post:
        office = _open(post, name)
        yield office
        summary = _closed(office)
    _report(summary, as_json)


def _open(post: "Post", name: str) -> "OpenTournament":
    from pbem.referee.tournament_records import tournament_called
    from pbem.referee.tournaments.open_tournament import OpenTournament

    return OpenTournament.open(post, tournament_called(post.db, name))


def _closed(office: "OpenTournament") -> "Summary":
    from pbem.referee.tournaments.summaries import summarise

    office.close()
    return summarise(office.db, office.row, office.tournament)


def _report(event: "Summary", as_json: bool) -> None:
    if as_json:
        print_json(asdict(event))
    else:
        players = sum(not place.withdrawn for place in event.standings)
        print(f"{event.name} ({event.format}, {event.sides}): {_state(event)}; players: {players}.")
        if event.held:
            print(f"It waits for `pbem tournament resume {event.name}`: {event.held}.")


def _state(event: "Summary") -> str:
    round_ = f"round {event.round} of {event.rounds}"
    states = {"open": "open for entries", "playing": round_, "between rounds": f"after {round_}"}
    state = states.get(event.status, event.status)
    return f"{state}, held" if event.held else state


def _game(pairing: "Pairing") -> tuple[str, ...]:
    if pairing.pact is None:
        return ("", pairing.nato, "", "bye")
    state = "bidding for sides" if pairing.bidding else "being played"
    result = f"{pairing.result} ({pairing.ending})" if pairing.result else state
    return (pairing.game or "", pairing.nato, pairing.pact, result)
