"""A tournament as it is stored, and what can be looked up in it."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile

from sqlmodel import Session, col, func, select

from engine.forces import Side
from pbem.failure import Failure
from pbem.referee.games.terms import Terms
from pbem.referee.people import find_person, name_key
from pbem.results import Scale
from pbem.store.tables import BoardRow, GameRow, PersonRow, TournamentRow
from pbem.tournaments.matches import MatchGame
from pbem.tournaments.state import Person, TournamentState
from pbem.value import UtcTime, Value

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,23}")
"""The form of a tournament's name: short, as it begins its games' names, and never a link."""
_BEFORE_NAME = frozenset({"the", "my", "this", "for", "from", "in", "of", "tournament", "tourney"})
_MOST_WORDS = 6


class Pinned(Value):
    """A scenario, by the hashes of its files as they were when it was chosen."""

    title: str
    advanced: bool
    scale: Scale
    files: tuple[str, str, str]
    gas: bool = True
    """False if it is known to give no side any gas."""


class Succession(Value):
    """A moderator's offer of one person's place to another."""

    leaver: int
    newcomer: int
    by: int | None
    """The moderator who made the offer, or None for the host at the command line."""
    at: UtcTime
    taken: bool = False


class Tournament(Value):
    """People are named by their ids, also in the event's keys."""

    event: TournamentState
    terms: Terms
    scenarios: dict[str, Pinned]
    occasion: str
    """The random text from which its games' seeds and tokens are made, also in a restore."""
    moderators: tuple[int, ...] = ()
    automatic: bool = True
    """Whether each round after the first starts as soon as the one before is over."""
    invited_only: bool = False
    invited: tuple[int, ...] = ()
    removed: tuple[int, ...] = ()
    successions: tuple[Succession, ...] = ()
    starts: UtcTime | None = None
    """When the moderator has said that the next round is to start."""
    began: UtcTime | None = None
    """When the present round began."""
    warned: bool = False
    """Whether the players have been warned of the present round's end."""
    closed: int = 0
    """How many rounds have been announced as over."""

    @property
    def players(self) -> list[int]:
        return [self.holder(number) for number in self.event.active]

    def holder(self, entrant: int) -> int:
        """The id of the person who has this entrant's place."""
        return int(self.event.entrant(entrant).person.key)

    def number_of(self, person: int) -> int | None:
        return next((e.number for e in self.event.entrants if e.person.key == str(person)), None)

    def game_at(self, board: BoardRow) -> MatchGame:
        match = self.event.rounds[board.round - 1].match_of(board.entrant)
        assert match is not None
        return next(game for game in match.games if game.nato == board.entrant)

    def holders(self, game: MatchGame) -> dict[Side, int]:
        return {Side.NATO: self.holder(game.nato), Side.PACT: self.holder(game.pact)}


def as_entrant(person: PersonRow) -> Person:
    return Person(key=str(person.id), name=person.shown)


def find_tournament(db: Session, name: str) -> TournamentRow | None:
    called = select(TournamentRow).where(func.lower(TournamentRow.name) == name.lower())
    return db.exec(called).first() if NAME.fullmatch(name) else None


def tournament_called(db: Session, name: str) -> TournamentRow:
    if (row := find_tournament(db, name)) is None:
        raise Failure(f"there is no tournament called {name[:40]!r}", "see the list of tournaments")
    return row


def tournament_names(db: Session) -> dict[str, bool]:
    """Each tournament's name, and whether it is over."""
    return dict(db.exec(select(TournamentRow.name, TournamentRow.finished)).all())


def split_at_name(text: str, names: Mapping[str, bool]) -> tuple[list[str], str]:
    """The tournaments whose name may begin a text, and the rest of the text.

    `names` tells whether each is over. "the Winter Cup" and "winter" both name `Winter-Cup`. No
    name goes on past a colon or a comma.
    """
    words = text.split()
    last = next((at for at, word in enumerate(words, 1) if word[-1] in ":,"), len(words))
    idle = len(list(takewhile(lambda word: word.lower() in _BEFORE_NAME, words[:_MOST_WORDS])))
    longest_first = range(min(last, idle + _MOST_WORDS), 0, -1)
    whole = [(start, end) for start in range(idle + 1) for end in (last, start + 1, *longest_first)]
    parts = [(idle, end) for end in longest_first]
    for spans, called in ((whole, _called), (parts, _partly_called)):
        for start, end in spans:
            if start < end <= last and (found := called(" ".join(words[start:end]), names)):
                return found, re.sub(r"(?i)^tournament\b[:,]? ?", "", " ".join(words[end:]))
    return [], text


def _called(typed: str, names: Mapping[str, bool]) -> list[str]:
    alike = [name for name in names if name_key(name) == name_key(typed)]
    return [name for name in alike if name.lower() == typed.lower().rstrip(":,")] or alike


def _partly_called(typed: str, names: Mapping[str, bool]) -> list[str]:
    parts = set(map(name_key, typed.split()))
    found = [name for name in names if parts <= set(re.findall("[a-z]+|[0-9]+", name.lower()))]
    return [name for name in found if not names[name]] or found


def load(db: Session, row: TournamentRow) -> Tournament:
    return with_names(db, Tournament.model_validate_json(row.data))


def with_names(db: Session, tournament: Tournament) -> Tournament:
    """The tournament with everyone under his present display name."""
    ids = [int(p.key) for e in tournament.event.entrants for p in (e.person, *e.predecessors)]
    people = db.exec(select(PersonRow).where(col(PersonRow.id).in_(ids)))
    names = {str(person.id): person.shown for person in people}
    return _named(tournament, lambda key: names.get(key, f"Player {key}"))


def stored(tournament: Tournament) -> str:
    """A tournament as the JSON to store, which holds no name or address."""
    return _named(tournament, lambda _: "").model_dump_json()


def boards_of(db: Session, row: TournamentRow) -> list[tuple[BoardRow, GameRow]]:
    """A tournament's games, each with its place in the pairings, the oldest first."""
    games = select(BoardRow, GameRow).join(GameRow, col(GameRow.id) == BoardRow.game_id)
    games = games.where(BoardRow.tournament_id == row.id).order_by(col(GameRow.id))
    return list(db.exec(games))


def tournament_of(db: Session, game_id: int) -> TournamentRow | None:
    board = db.get(BoardRow, game_id)
    return db.get_one(TournamentRow, board.tournament_id) if board else None


def moderates_game(db: Session, address: str, game_id: int) -> bool:
    row, person = tournament_of(db, game_id), find_person(db, address)
    return row is not None and person is not None and person.id in load(db, row).moderators


def unfinished(db: Session) -> list[Tournament]:
    rows = select(TournamentRow).where(~col(TournamentRow.finished))
    return [load(db, row) for row in db.exec(rows.order_by(col(TournamentRow.id))).all()]


def entered_by(db: Session, address: str) -> list[str]:
    """The names of the unfinished tournaments in which this address has a place."""
    person = find_person(db, address)
    return [each.event.name for each in unfinished(db) if person and person.id in each.players]


def _named(tournament: Tournament, name_for: Callable[[str], str]) -> Tournament:
    def named(person: Person) -> Person:
        return person.but(name=name_for(person.key))

    entrants = [
        each.but(person=named(each.person), predecessors=map(named, each.predecessors))
        for each in tournament.event.entrants
    ]
    return tournament.but(event=tournament.event.but(entrants=entrants))
