"""What a tournament's mails say.

They hold no other player's sealed bid, and no address but those that the reader has just typed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from functools import cached_property
from typing import Any
from zoneinfo import ZoneInfo

from pbem.clocks.times import show_moment
from pbem.referee.context import Context
from pbem.referee.games.terms import terms_in_words
from pbem.referee.games.tournament_records import Tournament
from pbem.referee.tournaments.deadlines import bids_due, round_end
from pbem.referee.tournaments.summaries import Summary, summarise
from pbem.reports.letters import Notice, TextFile
from pbem.store.tables import PersonRow, TournamentRow
from pbem.tournaments.cross_table import as_csv, as_html, cross_table

News = Mapping[str, Any]

CIRCULAR = "tournaments/circular"
_WITH_TABLE = {"standings", "round over", "final", "corrected"}


class NoticeBuilder:
    """Builds each person's notice of a tournament's news, with its standings and dates."""

    def __init__(self, context: Context, row: TournamentRow, tournament: Tournament) -> None:
        self._db, self._row, self._tournament = context.db, row, tournament

    def to(self, person: PersonRow, news: Sequence[News]) -> Notice:
        tournament, zone = self._tournament, ZoneInfo(person.zone)
        with_table = any(each["kind"] in _WITH_TABLE for each in news)
        facts = {
            "news": list(map(_with_names, news)),
            "event": self._facts,
            "terms": terms_in_words(tournament.terms),
            "results": self._results(news),
            "table": self._table if with_table else None,
            "dates": {name: at and show_moment(at, zone) for name, at in self._dates.items()},
            "you": self._you(person),
        }
        return Notice(CIRCULAR, facts=facts, files=self._files if with_table else ())

    def _you(self, person: PersonRow) -> dict[str, Any]:
        event, number = self._tournament.event, self._tournament.number_of(person.id)
        match = event.rounds[-1].match_of(number) if event.rounds and number else None
        bids = [
            {"own": bid.entrant == number, "side": bid.side, "points": bid.points}
            for bid in (match.bids if match else ())
            if match and (bid.entrant == number or not match.bidding)
        ]
        return {
            "name": person.shown,
            "named": person.name is not None,
            "plays": person.id in self._tournament.players,
            "moderates": person.id in self._tournament.moderators,
            "bids": bids,
        }

    def _results(self, news: Sequence[News]) -> list[dict[str, Any]]:
        """The games of the rounds whose end is in the news."""
        ended = {each["number"] for each in news if each["kind"] == "round over"}
        ended |= {self._summary.round for each in news if each["kind"] == "final"}
        return [asdict(each) for each in self._summary.pairings if each.round in ended]

    @cached_property
    def _summary(self) -> Summary:
        return summarise(self._db, self._row, self._tournament)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        summary = self._summary
        present = [each for each in summary.pairings if each.round == summary.round]
        return asdict(replace(summary, pairings=present, standings=[])) | {
            "titles": {id_: pinned.title for id_, pinned in self._tournament.scenarios.items()},
            "entrants": sorted(each.name for each in summary.standings if not each.withdrawn),
        }

    @cached_property
    def _table(self) -> dict[str, Any]:
        return asdict(cross_table(self._tournament.event))

    @cached_property
    def _dates(self) -> dict[str, datetime | None]:
        db, tournament = self._db, self._tournament
        return {
            "starts": tournament.starts,
            "bids": bids_due(db, tournament),
            "ends": round_end(db, tournament) if tournament.began else None,
        }

    @cached_property
    def _files(self) -> tuple[TextFile, ...]:
        event = self._tournament.event
        return (
            TextFile(f"{event.name}.csv", "text/csv", as_csv(event)),
            TextFile(f"{event.name}.html", "text/html", as_html(event)),
        )


def _with_names(news: News) -> News:
    """The news with names in place of people. It is done last, as a mail may set a name."""
    return {key: fact.shown if isinstance(fact, PersonRow) else fact for key, fact in news.items()}
