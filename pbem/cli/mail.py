"""`mail list`, `mail trace` and `mail retry`."""

from dataclasses import asdict
from typing import Annotated

import typer

from pbem.cli.common import AsJson, config_of, database_of, print_json, print_table

app = typer.Typer(help="See the mail that crashed the referee, and run it again.")

Id = Annotated[int, typer.Argument(metavar="ID")]


@app.command("list")
def list_(context: typer.Context, as_json: AsJson = False) -> None:
    """List the mail that is set aside."""
    from pbem.referee.crashed_mail import mails_aside

    with database_of(config_of(context)) as database, database.reading() as db:
        mails = mails_aside(db)
    if as_json:
        print_json([asdict(mail) | {"arrived": mail.arrived.isoformat()} for mail in mails])
    elif mails:
        rows = (
            (m.id, m.game or "", m.sender or "", f"{m.arrived:%Y-%m-%d %H:%M}", m.cause)
            for m in mails
        )
        print_table(("Mail", "Game", "From", "Arrived (UTC)", "Cause"), rows)
    else:
        print("No mail is set aside.")


@app.command()
def trace(context: typer.Context, mail: Id, as_json: AsJson = False) -> None:
    """Show the crash, for a fault report. It may give away a secret of that game."""
    from pbem.referee.crashed_mail import trace_of

    with database_of(config_of(context)) as database:
        text = trace_of(database, mail)
    if as_json:
        print_json({"id": mail, "trace": text})
    else:
        print(text, end="")


@app.command()
def retry(context: typer.Context, mail: Id) -> None:
    """Run a mail again."""
    from pbem.referee.crashed_mail import run_again

    with database_of(config_of(context)) as database:
        run_again(database, mail)
    print(f"Mail {mail} waits for `pbem serve` again.")
