"""Counts the words of the reports that two players get in whole games through a real referee.

    python -m tools.report_length [ID] [--games 3] [--player auto] [--keep FOLDER]

A word is anything between spaces in the plain-text part, even a dash that begins a bullet.
A routine report is any but a side's first and last, and those of the set-up.
"""

import argparse
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from sqlmodel import col, select

from engine.forces import Side
from engine.public_state import Phase
from engine.serialization import to_json
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.config import load_config, write_config
from pbem.mail.transport.interfaces import Arrival
from pbem.referee.games.starting import start_game
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.outgoing.rendering import letter_of
from pbem.reports.letters import Report
from pbem.store.database import Database
from pbem.store.tables import OutboxRow, now
from tests.pbem.reports.reading import RENDERER
from tools.bench.referee import mail_from

ADDRESSES = {side: f"{side}@example.org" for side in Side}


def reports_of(scenario, seed, player):
    """The letters of one game's reports. The computer writes both sides' mails."""
    with TemporaryDirectory() as home:
        config = load_config(write_config(Path(home), local=True))
        config.limits.mails_per_hour = config.limits.answers_per_day = 100_000
        with closing(Database(config.database)) as database:
            start_game(database, config, "trial", Catalog().files(scenario), ADDRESSES, seed)
            inbox, chance, read = Inbox(database, config), Random(seed), 0
            while new := _letters_after(database, read):
                read, reports = max(new), [x for x in new.values() if isinstance(x.body, Report)]
                yield from reports
                if asking := [each for each in reports if each.body.briefing.question]:
                    briefing = asking[-1].body.briefing
                    sender, words = ADDRESSES[briefing.view.side], PLAYERS[player](briefing, chance)
                    inbox.keep(Arrival(mail_from(sender, asking[-1].reply_to, words), now()))
                    while inbox.handle_next():
                        pass
            assert reports and reports[-1].body.briefing.view.awaited is None, "the game stuck"


def _letters_after(database, last):
    with database.reading() as db:
        rows = db.exec(select(OutboxRow).where(col(OutboxRow.id) > last).order_by(OutboxRow.id))
        return {row.id: letter_of(db, row) for row in rows.all()}


def kinds_of(report):
    """The rows of the table that a report counts in."""
    view = report.briefing.view
    if report.first or view.awaited is None:
        return ["first" if report.first else "last"]
    if view.tracks.phase is Phase.SETUP:
        return ["set-up"]
    return [
        "routine",
        "routine, asking " + ("something" if report.briefing.question else "nothing"),
    ]


def lengths(letters):
    """The numbers of words in the letters, for each kind of report."""
    found = defaultdict(list)
    for letter in letters:
        words = len(RENDERER.render(letter).text.split())
        for kind in kinds_of(letter.body):
            found[kind].append(words)
    return found


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("id", nargs="?", metavar="ID", default="20.2")
    parser.add_argument("--games", type=int, default=3, metavar="N")
    parser.add_argument("--player", choices=PLAYERS, default="auto")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to write each letter")
    asked = parser.parse_args()
    letters = [x for seed in range(asked.games) for x in reports_of(asked.id, seed, asked.player)]
    for number, letter in enumerate(letters if asked.keep else ()):
        (asked.keep / f"{number:04}.json").write_text(to_json(letter), encoding="utf-8")
    for kind, words in sorted(lengths(letters).items()):
        most = quantiles(words, n=10, method="inclusive")[-1] if words[1:] else words[0]
        print(
            f"{kind}: {len(words)} reports, median {median(words):.0f}, 9 in 10 within {most:.0f}"
        )


if __name__ == "__main__":
    main()
