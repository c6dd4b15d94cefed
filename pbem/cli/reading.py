"""`read`."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.common import AsJson, print_json
from pbem.failure import Failure


def read(
    file: Annotated[Path, typer.Argument(metavar="FILE.eml")], as_json: AsJson = False
) -> None:
    """Show what the referee would take from a mail."""
    from pbem.language.reader import normalised_orders
    from pbem.mail.reading import read_mail

    try:
        mail = read_mail(file.read_bytes())
    except RecursionError as error:
        raise Failure(f"{file} is nested too deeply to read, and would be set aside") from error
    orders = normalised_orders(mail.text)
    if as_json:
        print_json({"kind": mail.kind, "orders": orders})
    else:
        print(f"Kind: {mail.kind}", *(orders or ["No orders."]), sep="\n")
