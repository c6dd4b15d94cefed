"""Reads each mail named on standard input as the referee does, in a process of its own.

That process is killed at 512 MB or 10 s. Each answer is a line of JSON.
"""

import json
import multiprocessing
import resource
import sys
from pathlib import Path

from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.mail.reading.incoming import read_mail
from pbem.mail.reading.own_text import Known
from pbem.mail.reading.quote_headings import Marks
from pbem.mail.transport.local_folders import FolderMailbox
from tests.pbem.mail.shelf import Shelf

SENT = {f"<{n}@example.org>": "Your report of the day, with its news.\n" * 1000 for n in range(20)}
KNOWN = Known(Marks(("judge@example.org",), "Air & Armor referee"), sent=SENT)


def read(path, scenario):
    resource.setrlimit(resource.RLIMIT_AS, (512 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    FolderMailbox(Path(path).parents[1]).fetch(shelf := Shelf())
    (arrival,) = shelf.arrivals
    mail = read_mail(arrival.raw, oversized=arrival.oversized, recall=lambda _: KNOWN)
    doubt = mail.doubt
    reading = read_orders(mail.text, scenario.board, scenario.forces)
    used = resource.getrusage(resource.RUSAGE_SELF)
    outcome = {
        "sender": mail.sender,
        "doubt": doubt and [doubt.kind, doubt.most],
        "orders": len(reading.lines),
        "errors": [error.reason for error in reading.errors],
        "seconds": round(used.ru_utime + used.ru_stime, 1),
    }
    print(json.dumps(outcome), flush=True)


if __name__ == "__main__":
    scenario = Catalog().scenario("20.1")
    read_orders("end", scenario.board, scenario.forces)
    while line := sys.stdin.readline().strip():
        child = multiprocessing.get_context("fork").Process(target=read, args=(line, scenario))
        child.start()
        child.join()
        if child.exitcode:
            print(json.dumps({"killed": child.exitcode}), flush=True)
