"""`read`: showing what the referee would take from a mail."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.common import AsJson, print_json
from pbem.language.reader import normalised_orders
from pbem.mail.limits import LARGEST_MAIL
from pbem.mail.reading.incoming import read_mail


def read(
    file: Annotated[Path, typer.Argument(metavar="FILE.eml")], as_json: AsJson = False
) -> None:
    with file.open("rb") as stream:
        mail = read_mail(stream.read(LARGEST_MAIL + 1))
    orders, doubt = normalised_orders(mail.text), mail.doubt
    if as_json:
        print_json(
            {"kind": mail.kind, "orders": orders} | ({"doubt": asdict(doubt)} if doubt else {})
        )
    elif doubt:
        limit = f" (the limit is {doubt.most:,})" if doubt.most else ""
        print(
            f"Kind: {mail.kind}", f"Nothing would run: {doubt.kind}{limit}", *doubt.lines, sep="\n"
        )
    else:
        print(f"Kind: {mail.kind}", *(orders or ["No orders."]), sep="\n")
