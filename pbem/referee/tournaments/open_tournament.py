"""A tournament taken up for the length of one transaction, in the lobby's lane."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from sqlmodel import col, func, select
from sqlmodel.sql.expression import Select

from pbem.failure import Failure
from pbem.referee.people import approach, is_member
from pbem.referee.post import DAY, InReplyTo, Post
from pbem.referee.tournament_records import Tournament, load, stored, with_names
from pbem.referee.tournaments.circulars import CIRCULAR, Circulars, News
from pbem.referee.tournaments.ratings import rating_list
from pbem.reports.letters import Notice
from pbem.results import Result
from pbem.store.tables.columns import now
from pbem.store.tables.conduct import EndingRow
from pbem.store.tables.mail import OutboxRow
from pbem.store.tables.people import PersonRow
from pbem.store.tables.tournaments import BoardRow, TournamentRow
from pbem.tournaments.ratings import NEWCOMER
from pbem.tournaments.rounds import finished, record, start_round


def uncounted() -> Select[BoardRow, EndingRow]:
    """The games that have a result which their tournament has not read."""
    games = select(BoardRow, EndingRow).join(EndingRow, col(EndingRow.game_id) == BoardRow.game_id)
    return games.where(EndingRow.result != BoardRow.counted)


class OpenTournament:
    """Nothing that it does lasts until `close`, which sends each person at most one mail.

    It changes no game: `progress` makes them follow.
    """

    def __init__(self, post: Post, row: TournamentRow, tournament: Tournament) -> None:
        self.post, self.db, self.row = post, post.db, row
        self.tournament = self._opened = tournament
        self.asker: PersonRow | None = None
        """None for the host at the command line, and for the referee itself."""
        self.prompt: InReplyTo | None = None
        self.guests: set[int] = set()
        """They are to be let in, if they are new here."""
        self.deleted = False
        self._counted: list[tuple[BoardRow, str]] = []
        self._news: dict[int, list[News]] = defaultdict(list)

    @classmethod
    def open(cls, post: Post, row: TournamentRow) -> Self:
        office = cls(post, row, load(post.db, row))
        for board, ending in post.db.exec(uncounted().where(BoardRow.tournament_id == row.id)):
            office._count(board, ending)
        return office

    @property
    def everyone(self) -> list[int]:
        return [*self.tournament.players, *self.tournament.moderators]

    @property
    def _with_leavers(self) -> list[int]:
        """Everyone, and those who have left but are still in the standings."""
        entrants = (each.number for each in self.tournament.event.entrants)
        return [*map(self.tournament.holder, entrants), *self.tournament.moderators]

    def strangers_today(self) -> int:
        """Those whom the asker has had mailed, in any tournament, with those in hand."""
        mailed = select(func.count()).where(
            OutboxRow.topic == Notice(CIRCULAR, about=self._for_stranger).topic,
            OutboxRow.created_at > self.post.time - DAY,
        )
        guests = (self.db.get_one(PersonRow, guest) for guest in self.guests)
        return self.db.exec(mailed).one() + sum(not is_member(self.db, each) for each in guests)

    def change(self, **changes: object) -> None:
        self.tournament = self.tournament.but(**changes)

    def tell(self, people: Iterable[int], kind: str, **facts: Any) -> None:
        """templates/parts/tournaments/news.j2 words each kind. A fact may be a PersonRow."""
        news = {"kind": kind, **facts}
        for person in people:
            if news not in self._news[person]:
                self._news[person].append(news)

    def answer(self, kind: str, **facts: Any) -> None:
        self.tell([self.asker.id] if self.asker else [], kind, **facts)

    def announce(self, people: Iterable[int], kind: str, **facts: Any) -> None:
        """A moderator's act, with his name."""
        facts["by"] = self.asker
        self.tell(people, kind, **facts)
        self.answer(kind, **facts)

    def start_round(self) -> None:
        """Raises Failure."""
        self._close_round()
        event = self.tournament.event
        if not event.rounds:
            rated = {str(person): each.rating for person, each in rating_list(self.db).items()}
            entrants = [e.but(rating=rated.get(e.person.key, NEWCOMER)) for e in event.entrants]
            event = event.but(entrants=entrants)
        event = start_round(event, self.post.time)
        self.change(event=event, began=self.post.time, starts=None, warned=False)
        self.tell(self.everyone, "round", number=len(event.rounds))
        self.answer("round", number=len(event.rounds))

    def close(self) -> None:
        if not self.deleted:
            self._go_on()
            self._save()
        elif self.row in self.db:
            self.db.delete(self.row)
        self.db.flush()
        self.send()

    def send(self) -> None:
        """The mail alone, which may be done in any lane."""
        circulars = Circulars(self.post, self.row, with_names(self.db, self.tournament))
        for person_id, news in self._news.items():
            person = self.db.get_one(PersonRow, person_id)
            notice = circulars.to(person, news)
            if person is self.asker:
                self.post.to_person(person, notice, self.prompt)
            elif self.tournament.number_of(person_id) or is_member(self.db, person):
                self.post.to_person(person, notice)
            else:
                approach(self.post, person, replace(notice, about=self._for_stranger))
        self._news.clear()

    @property
    def _for_stranger(self) -> str:
        return f"from {self.asker.id}" if self.asker else ""

    def _count(self, board: BoardRow, ending: EndingRow) -> None:
        result = Result.model_validate_json(ending.result)
        self._counted.append((board, ending.result))
        with suppress(Failure):  # Declared just as a knockout's next round was paired.
            self.change(event=record(self.tournament.event, board.round, board.entrant, result))

    def _go_on(self) -> None:
        before, event = self._opened.event, self.tournament.event
        if self.row.finished and before.rounds != event.rounds:
            self.tell(self._with_leavers, "corrected")
        if before.rounds and len(before.rounds) == len(event.rounds):
            for old, new in zip(before.rounds[-1].matches, event.rounds[-1].matches, strict=True):
                if old.bidding and not new.bidding and not new.over:
                    self.tell(map(self.tournament.holder, new.pair), "sides")
        self._close_round()
        while self._is_between_rounds() and self.tournament.automatic:
            self.start_round()
            self._close_round()
        if finished(self.tournament.event) and not self.row.finished:
            self.tell(self._with_leavers, "final")

    def _is_between_rounds(self) -> bool:
        event = self.tournament.event
        return bool(event.rounds) and event.rounds[-1].over and not finished(event)

    def _close_round(self) -> None:
        number = len(self.tournament.event.rounds)
        if self._is_between_rounds() and self.tournament.closed < number:
            self.change(closed=number)
            self.tell(self.everyone, "round over", number=number)

    def _save(self) -> None:
        self._opened, row = self.tournament, self.row
        row.data, row.finished = stored(self.tournament), finished(self.tournament.event)
        row.due_at = now()
        self.db.add(row)
        for guest in self.guests:
            self.db.get_one(PersonRow, guest).admitted = True
        for board, result in self._counted:
            board.counted = result
