"""Counts the words of the reports that two players get in whole games through a real referee.

    python -m tools.report_length [ID] [--games 3] [--player auto] [--keep FOLDER]

A word is anything between spaces in the plain-text part, even a dash that begins a bullet.
A routine report is any but a side's first and last, and those of the set-up.
"""

import argparse
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from sqlmodel import col, select

from engine.forces import Side
from engine.public_state import Phase
from engine.serialization import to_json
from pbem.bot.players import PLAYERS, WRITE_AHEAD
from pbem.catalog import Catalog
from pbem.config import load_config, write_config
from pbem.mail.transport.interfaces import Arrival
from pbem.referee.games.starting import start_game
from pbem.referee.incoming.inbox import Inbox
from pbem.referee.outgoing.rendering import letter_of
from pbem.reports.letters import CheckResult, Report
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
            inbox, players = Inbox(database, config), Players(player, seed)
            read = 0
            while new := _letters_after(database, read):
                read = max(new)
                yield from (each for each in new.values() if isinstance(each.body, Report))
                if mail := players.next_mail(new.values()):
                    inbox.keep(Arrival(mail, now()))
                while inbox.handle_next():
                    pass


class Players:
    """Both players. One who writes ahead answers his invitation before his opponent moves."""

    def __init__(self, player, seed):
        self.player, self.chance = player, Random(seed)
        self.reports, self.written_ahead = {}, set()

    def next_mail(self, letters):
        """The next mail after these letters have come, or None if the game is over."""
        for letter in letters:
            if isinstance(letter.body, CheckResult):
                return mail_from(
                    ADDRESSES[letter.body.dry_run.view.side], letter.reply_to, "confirm"
                )
            assert isinstance(letter.body, Report), letter.body.echo
            self.reports[letter.body.briefing.view.side] = letter
        for letter in sorted(self.reports.values(), key=lambda it: bool(it.body.briefing.question)):
            if words := self._answer(letter.body.briefing):
                return mail_from(ADDRESSES[letter.body.briefing.view.side], letter.reply_to, words)
        return None

    def _answer(self, briefing):
        if briefing.question is None:
            turn = briefing.view.side, briefing.view.tracks.turn
            if (
                not briefing.invitation
                or self.player not in WRITE_AHEAD
                or turn in self.written_ahead
            ):
                return None
            self.written_ahead.add(turn)
        return PLAYERS[self.player](briefing, self.chance)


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
    invitation = report.briefing.invitation
    asks = report.briefing.question or (invitation and invitation.formations)
    return ["routine", "routine, asking or inviting" if asks else "routine, asking nothing"]


def lengths(letters):
    """The numbers of words in the letters, for each kind of report."""
    found = defaultdict(list)
    for letter in letters:
        words, kinds = _words(letter), kinds_of(letter.body)
        for kind in kinds:
            found[kind].append(words)
        if "routine" in kinds:
            bare = replace(letter, body=replace(letter.body, echo=None))
            found["routine, less the echo of his orders"].append(_words(bare))
    return found


def _words(letter):
    return len(RENDERER.render(letter).text.split())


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
