"""The `mail` commands, for incoming mail that crashed the referee and mail that has not gone."""

from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, print_json, print_table
from pbem.cli.database import database_of
from pbem.failure import Failure
from pbem.referee.incoming.crashed_mail import mails_aside, run_again, trace_of
from pbem.referee.outgoing.unsent_mail import drop_mail, retry_mail, unsent_mail

app = typer.Typer()

Id = Annotated[int, typer.Argument(metavar="ID")]


@app.command("list")
def list_(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the incoming mail that crashed the referee and is set aside."""
    with database_of(config_of(ctx)) as database, database.reading() as db:
        mails, unsent = mails_aside(db), unsent_mail(db)
    if as_json:
        print_json([asdict(mail) for mail in mails])
    elif mails:
        rows = ((m.id, m.game or "", m.sender or "", _minute(m.arrived), m.cause) for m in mails)
        print_table(("Mail", "Game", "From", "Arrived (UTC)", "Cause"), rows)
    else:
        print("No mail is set aside.")
    if unsent and not as_json:
        print(f"Outgoing mail has not been sent ({len(unsent)}): see `pbem mail outbox`.")


@app.command()
def trace(ctx: typer.Context, mail: Id, as_json: AsJson = False) -> None:
    """Show the crash, for a fault report. It may give away a secret of that game."""
    with database_of(config_of(ctx)) as database:
        text = trace_of(database, mail)
    if as_json:
        print_json({"id": mail, "trace": text})
    else:
        print(text, end="")


@app.command()
def retry(ctx: typer.Context, mail: Id) -> None:
    """Run a mail that was set aside again."""
    with database_of(config_of(ctx)) as database:
        run_again(database, mail)
    print(f"Mail {mail} waits for `pbem serve` again.")


@app.command()
def outbox(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List the outgoing mail that waits, or has lately failed."""
    with database_of(config_of(ctx)) as database, database.reading() as db:
        mails = unsent_mail(db)
    if as_json:
        print_json([asdict(mail) for mail in mails])
    elif mails:
        rows = (
            (
                *(m.id, m.game or "", m.recipient, m.kind, _minute(m.written), m.tries),
                "failed" if m.state == "failed" else _minute(m.next_try) if m.next_try else "due",
                m.cause or "",
            )
            for m in mails
        )
        headings = ("Mail", "Game", "To", "Kind", "Written (UTC)", "Tries", "Next try", "Cause")
        print_table(headings, rows)
        print("`pbem mail resend ID` tries one at once, and `pbem mail drop ID` gives it up.")
    else:
        print("No mail waits to be sent.")


@app.command()
def resend(
    ctx: typer.Context,
    mails: Annotated[list[int] | None, typer.Argument(metavar="[ID]...")] = None,
    every: Annotated[bool, typer.Option("--all", help="All the mail that waits.")] = False,
    as_json: AsJson = False,
) -> None:
    """Have outgoing mail that waits, or has failed, tried at once."""
    if every == bool(mails):
        raise Failure("give either the numbers that `pbem mail outbox` shows, or --all")
    with database_of(config_of(ctx)) as database:
        ids = retry_mail(database, mails or None)
    if as_json:
        print_json({"ids": ids})
    elif ids:
        print(f"`pbem serve` will now try mail {', '.join(map(str, ids))}.")
    else:
        print("No mail waits to be sent.")


@app.command()
def drop(
    ctx: typer.Context,
    mails: Annotated[list[int], typer.Argument(metavar="ID...")],
    as_json: AsJson = False,
) -> None:
    """Give up outgoing mail for good."""
    with database_of(config_of(ctx)) as database:
        ids = drop_mail(database, mails)
    if as_json:
        print_json({"ids": ids})
    else:
        print(f"Dropped mail {', '.join(map(str, ids))}.")
        print("A player who lacks a report can reply `resend` to an earlier one.")


def _minute(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M}"
