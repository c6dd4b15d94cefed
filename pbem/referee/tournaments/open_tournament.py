"""A tournament loaded for one transaction, in the lobby's lane."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self

from sqlmodel import col, select
from sqlmodel.sql.expression import Select

from engine.loading.files import DataFile
from pbem.failure import Failure
from pbem.referee.context import Context, InReplyTo
from pbem.referee.games.tournament_records import Tournament, load, stored, with_names
from pbem.referee.people import approach, find_person, is_member, person_for
from pbem.referee.tournaments.notices import News, NoticeBuilder
from pbem.referee.tournaments.ratings import rating_list
from pbem.results import Result
from pbem.store.data_files import keep_file
from pbem.store.tables import BoardRow, EndingRow, PersonRow, TournamentRow, now
from pbem.tournaments.ratings import NEWCOMER
from pbem.tournaments.rounds import finished, record, start_round
from pbem.tournaments.state import TournamentState

STRANGER, UNASKED, NEWS = "from", "unasked", "news"
"""The kinds of notice: to a stranger, to a member who is brought in, and to anyone else."""


def uncounted() -> Select[BoardRow, EndingRow]:
    """The games that have a result which their tournament has not read."""
    games = select(BoardRow, EndingRow).join(EndingRow, col(EndingRow.game_id) == BoardRow.game_id)
    return games.where(EndingRow.result != BoardRow.counted)


class OpenTournament:
    """A tournament loaded for one transaction, with the news that people are to get.

    Only `close` saves it, and sends each person at most one mail. It changes no game: the module
    `progress` does that afterwards.
    """

    def __init__(self, context: Context, row: TournamentRow, tournament: Tournament) -> None:
        self.context, self.db, self.row = context, context.db, row
        self.tournament = self._opened = tournament
        self.asker: PersonRow | None = None
        """Who gave the command. None for the host at the command line, or the referee."""
        self.in_reply_to: InReplyTo | None = None
        self.guests: dict[int, PersonRow] = {}
        """The people whom an act has brought in, by id. `close` admits any who are new."""
        self.files: list[DataFile] = []
        """The files of the scenarios just chosen, to be kept."""
        self.deleted = False
        self._counted: list[tuple[BoardRow, str]] = []
        self._news: dict[int, list[News]] = defaultdict(list)

    @classmethod
    def open(cls, context: Context, row: TournamentRow) -> Self:
        open_tournament = cls(context, row, load(context.db, row))
        for board, ending in context.db.exec(uncounted().where(BoardRow.tournament_id == row.id)):
            open_tournament._count(board, ending)
        return open_tournament

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def event(self) -> TournamentState:
        return self.tournament.event

    @property
    def moderators(self) -> tuple[int, ...]:
        return self.tournament.moderators

    @property
    def everyone(self) -> list[int]:
        return [*self.tournament.players, *self.moderators]

    @property
    def _with_leavers(self) -> list[int]:
        """Everyone, and those who have left but are still in the standings."""
        entrants = (each.number for each in self.event.entrants)
        return [*map(self.tournament.holder, entrants), *self.moderators]

    @property
    def told(self) -> list[PersonRow]:
        """The people who have news waiting, except the asker."""
        people = (self.guests.get(id_) or self.db.get_one(PersonRow, id_) for id_ in self._news)
        return [person for person in people if person is not self.asker]

    def copy(self) -> Self:
        """A copy on which an act can be tried out. It is never closed."""
        trial = type(self)(self.context, self.row, self.tournament)
        trial.asker = self.asker
        return trial

    def person_at(self, address: str) -> PersonRow:
        """The person at an address. A newcomer has a negative id until `close` stores him."""
        guests = (guest for guest in self.guests.values() if guest.address == address)
        known = find_person(self.db, address) or next(guests, None)
        return known or PersonRow(id=-1 - len(self.guests), address=address, token="")

    def change(self, **changes: object) -> None:
        self.tournament = self.tournament.but(**changes)

    def tell(self, people: Iterable[int], kind: str, **facts: Any) -> None:
        """Add news for these people. templates/parts/tournaments/news.j2 words each `kind`."""
        news = {"kind": kind, **facts}
        for person in people:
            if news not in self._news[person]:
                self._news[person].append(news)

    def answer(self, kind: str, **facts: Any) -> None:
        self.tell([self.asker.id] if self.asker else [], kind, **facts)

    def announce(self, people: Iterable[int], kind: str, **facts: Any) -> None:
        """Tell these people, and the asker, of a moderator's act and who did it."""
        facts["by"] = self.asker
        self.tell(people, kind, **facts)
        self.answer(kind, **facts)

    def give_reason(self, reason: str) -> None:
        """Add the asker's reason for an act to the news of it. A stranger is not sent his words."""
        if reason:
            self.answer("reason", text=reason)
            members = (person.id for person in self.told if is_member(self.db, person))
            self.tell(members, "reason", text=reason)

    def start_round(self) -> None:
        """Pair the next round and announce it. Raises Failure."""
        if self.row.held_at:
            raise Failure(f"{self.name} is held after a restore", "ask the host to resume it")
        self._close_round()
        event = self.event
        if not event.rounds:
            rated = {str(person): each.rating for person, each in rating_list(self.db).items()}
            entrants = [e.but(rating=rated.get(e.person.key, NEWCOMER)) for e in event.entrants]
            event = event.but(entrants=entrants)
        event = start_round(event, self.context.time)
        self.change(event=event, began=self.context.time, starts=None, warned=False)
        self.tell(self.everyone, "round", number=len(event.rounds))
        self.answer("round", number=len(event.rounds))

    def close(self) -> None:
        self._admit_guests()
        if not self.deleted:
            self._go_on()
            self._save()
        elif self.row in self.db:
            self.db.delete(self.row)
        self.db.flush()
        self.send()

    def send(self) -> None:
        """Mail the news and save nothing, which may be done in any lane."""
        self._admit_guests()  # Those of a later line of the same mail.
        notices = NoticeBuilder(self.context, self.row, with_names(self.db, self.tournament))
        for person_id, news in self._news.items():
            person = self.db.get_one(PersonRow, person_id)
            notice = notices.to(person, news)
            if person is self.asker:
                self.context.mail_person(person, notice, self.in_reply_to)
            elif self.tournament.number_of(person_id) or is_member(self.db, person):
                how = UNASKED if person_id in self.guests else NEWS
                self.context.mail_person(person, replace(notice, about=self.about(how)))
            else:
                approach(self.context, person, replace(notice, about=self.about(STRANGER)))
        self._news.clear()

    def about(self, how: str) -> str:
        """The end of a notice's topic, by which the mails that a person causes are counted."""
        return f"{how} {self.asker.id}" if self.asker else ""

    def _admit_guests(self) -> None:
        """Make the rows of those who are new here, and put their true ids in."""
        for old, guest in list(self.guests.items()):
            if guest.admitted:
                continue
            person = person_for(self.db, guest.address)
            person.admitted = True
            if old == person.id:
                continue
            guest.id, was, ids = person.id, self.tournament, {old: person.id}
            self.guests[person.id] = person
            del self.guests[old]
            self._news[person.id] += self._news.pop(old, [])
            self.change(
                invited=[ids.get(each, each) for each in was.invited],
                moderators=[ids.get(each, each) for each in was.moderators],
                successions=[
                    offer.but(newcomer=ids.get(offer.newcomer, offer.newcomer))
                    for offer in was.successions
                ],
            )

    def _count(self, board: BoardRow, ending: EndingRow) -> None:
        result = Result.model_validate_json(ending.result)
        self._counted.append((board, ending.result))
        with suppress(Failure):  # Declared just as a knockout's next round was paired.
            self.change(event=record(self.event, board.round, board.entrant, result))

    def _go_on(self) -> None:
        before, event = self._opened.event, self.event
        if self.row.finished and before.rounds != event.rounds:
            self.tell(self._with_leavers, "corrected")
        if before.rounds and len(before.rounds) == len(event.rounds):
            for old, new in zip(before.rounds[-1].matches, event.rounds[-1].matches, strict=True):
                if old.bidding and not new.bidding and not new.over:
                    self.tell(map(self.tournament.holder, new.pair), "sides")
        self._close_round()
        while self._is_between_rounds() and self.tournament.automatic and not self.row.held_at:
            self.start_round()
            self._close_round()
        if finished(self.event) and not self.row.finished:
            self.tell(self._with_leavers, "final")

    def _is_between_rounds(self) -> bool:
        event = self.event
        return bool(event.rounds) and event.rounds[-1].over and not finished(event)

    def _close_round(self) -> None:
        number = len(self.event.rounds)
        if self._is_between_rounds() and self.tournament.closed < number:
            self.change(closed=number)
            self.tell(self.everyone, "round over", number=number)

    def _save(self) -> None:
        self._opened, row = self.tournament, self.row
        row.data, row.finished = stored(self.tournament), finished(self.event)
        row.due_at = now()
        self.db.add(row)
        for file in self.files:
            keep_file(self.db, file)
        for board, result in self._counted:
            board.counted = result
