"""`forget`."""

from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, database_of, print_json
from pbem.failure import Failure


def forget(
    ctx: typer.Context,
    address: Annotated[str, typer.Argument(metavar="ADDRESS")],
    as_json: AsJson = False,
) -> None:
    """Remove a player's name, address and stored mails for good. His games stay."""
    from pbem.mail.addresses import plain_address
    from pbem.referee.forgetting import leaving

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
