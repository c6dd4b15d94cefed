"""`people list`, `people invite`, `people set` and `forget`."""

from typing import Annotated

import typer

from pbem.cli.common import AsJson, address_from, config_of, print_json, print_table
from pbem.cli.database import database_of, in_lobby
from pbem.clocks.times import read_zone
from pbem.failure import Failure
from pbem.mail.addresses import plain_address
from pbem.referee.context import Context
from pbem.referee.forgetting import leaving
from pbem.referee.lobby import guests
from pbem.referee.lobby.display_names import checked_name, set_name
from pbem.referee.people import everyone, is_host, is_member, person_for
from pbem.store.tables import PersonRow

app = typer.Typer()

Address = Annotated[str, typer.Argument(metavar="ADDRESS")]


@app.command("list")
def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List everyone who has joined, been invited or written."""
    with database_of(config_of(ctx)) as database, database.reading() as db:
        people = [
            {"address": it.address, "name": it.shown, "zone": it.zone, "confirmed": member}
            for it, member in everyone(db)
        ]
    if as_json:
        print_json(people)
    elif people:
        rows = ((p["address"], p["name"], p["zone"], _yes(p["confirmed"])) for p in people)
        print_table(("Address", "Name", "Time zone", "Confirmed"), rows)
    else:
        print("There is nobody yet: `pbem people invite` asks someone to join.")


@app.command()
def invite(ctx: typer.Context, address: Address) -> None:
    """Let someone join, even an invitation-only server, and mail him how."""
    address = address_from(address)
    with in_lobby(ctx) as context:
        guests.check_guest(context, None, address)
        mailed = guests.invite(context, None, address)
    if mailed:
        print(f"Invited {address}. `pbem serve` sends the invitation.")
    else:
        print(
            f"{address} has joined already, or has had the one invitation that a stranger gets. "
            f"Nothing is sent, but a mail from there to {context.config.address} will be answered."
        )


@app.command("set")
def set_(
    ctx: typer.Context,
    address: Address,
    name: Annotated[str | None, typer.Option(help="The name that others see.")] = None,
    zone: Annotated[str | None, typer.Option(help="Such as Europe/Berlin.")] = None,
) -> None:
    """Change someone's display name or time zone."""
    with in_lobby(ctx) as context:
        person = member_at(context, address)
        if name is not None:
            set_name(person, checked_name(context.db, person, name))
        if zone is not None:
            person.zone = read_zone(zone).key
    print(f"{person.address} is {person.shown}, in {person.zone}.")


def member_at(context: Context, address: str) -> PersonRow:
    person = person_for(context.db, address_from(address))
    if not (is_member(context.db, person) or is_host(context.config, person.address)):
        raise Failure(f"{person.address} has not joined: `pbem people list` shows who has")
    return person


def _yes(truth: object) -> str:
    return "yes" if truth else "no"


def forget(
    ctx: typer.Context,
    address: Annotated[str, typer.Argument(metavar="ADDRESS")],
    as_json: AsJson = False,
) -> None:
    try:
        address = plain_address(address)
    except ValueError as error:
        raise Failure(f"{error}: give the player's address") from error
    with database_of(config_of(ctx)) as database:
        erased = leaving.forget(database, address)
    if not erased.known:
        raise Failure(f"the referee knows nobody at {address}: check the spelling")
    if as_json:
        print_json({"seats": erased.seats, "mails": erased.mails})
    else:
        print(f"Forgot {address}. Seats: {erased.seats}. Stored mails: {erased.mails}.")
        print("The mailbox, the daemon's log and your backups may still hold copies.")
