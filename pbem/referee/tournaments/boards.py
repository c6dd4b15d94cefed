"""Making a tournament's games, and keeping each in step with it."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from sqlmodel import Session

from engine.forces import Side
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.replacing import hand_over
from pbem.referee.moderating.seen import has_seen_opponent
from pbem.referee.open_game import OpenGame, end_game
from pbem.referee.post import Post
from pbem.referee.seats import seats_of
from pbem.referee.starting import create_game
from pbem.referee.timekeeping import clocks_of
from pbem.referee.tournament_records import Tournament, boards_of
from pbem.referee.tournaments.dates import game_end
from pbem.referee.tournaments.summaries import game_name
from pbem.results import Result
from pbem.store.data_files import kept_files
from pbem.store.tables.games import GameRow, Seat
from pbem.store.tables.people import PersonRow
from pbem.store.tables.tournaments import BoardRow, TournamentRow
from pbem.tournaments.adjudication import unfinished
from pbem.tournaments.matches import Game

Errand = Callable[[], None]


def make_next_match(post: Post, row: TournamentRow, tournament: Tournament) -> bool:
    """One at a time, since making a game is slow. False if all are made."""
    rounds = tournament.event.rounds
    made = {board.entrant for board, _ in boards_of(post.db, row) if board.round == len(rounds)}
    for match in rounds[-1].matches if rounds else ():
        if games := [game for game in match.games if not game.result and game.nato not in made]:
            boards = [_make(post, row, tournament, game) for game in games]
            if len(boards) == 2:
                boards[0].mirror_id, boards[1].mirror_id = boards[1].game_id, boards[0].game_id
            post.db.add_all(boards)
            return True
    return False


def errand_for(
    post: Post, tournament: Tournament, board: BoardRow, row: GameRow, read: datetime
) -> Errand | None:
    """What the game needs, to be done in its own lane. All mail up to `read` has been handled."""
    game = tournament.game_at(board)
    if row.awaited is None:
        return None
    if game.result:
        return partial(end_game, post, row, game.result, _who_left(post.db, tournament, game))
    if row.hold:
        return None
    seated, holders = {Side.NATO: board.nato_id, Side.PACT: board.pact_id}, tournament.holders(game)
    for side in (side for side in Side if seated[side] != holders[side]):
        seat = next(seat for seat in seats_of(post.db, row.id) if seat.side is side)
        newcomer = post.db.get_one(PersonRow, holders[side])
        if not has_seen_opponent(post, newcomer.address, seat):
            return partial(_seat, post, tournament, board, seat, newcomer)
    if (end := end_of(post.db, tournament, row, read)) and end < read:
        return partial(_judge, post, row, game, end)
    return None


def end_of(db: Session, tournament: Tournament, row: GameRow, now: datetime) -> datetime | None:
    """None unless it is being played: a game that is held, or paused by a moderator, waits."""
    if row.awaited is None or row.hold:
        return None
    clocks = clocks_of(db, row.id)
    return None if clocks.paused else game_end(db, tournament, clocks, now)


def _make(post: Post, row: TournamentRow, tournament: Tournament, game: Game) -> BoardRow:
    db, event, holders = post.db, tournament.event, tournament.holders(game)
    pinned, terms = tournament.scenarios[event.rounds[-1].plan.scenario], tournament.terms
    made = create_game(
        post,
        game_name(db, event, game),
        kept_files(db, pinned.files),
        {side: db.get_one(PersonRow, person).address for side, person in holders.items()},
        terms.but(handicap=game.handicap, chemical=terms.chemical and pinned.advanced),
        asked_by=tournament.occasion,
    )
    return BoardRow(
        game_id=made.id,
        tournament_id=row.id,
        round=len(event.rounds),
        entrant=game.nato,
        nato_id=holders[Side.NATO],
        pact_id=holders[Side.PACT],
    )


def _who_left(db: Session, tournament: Tournament, game: Game) -> str:
    gone = [
        person for person in tournament.holders(game).values() if person not in tournament.players
    ]
    return " ".join(
        f"{db.get_one(PersonRow, person).shown} "
        f"{'was removed' if person in tournament.removed else 'withdrew'} "
        f"from {tournament.event.name}."
        for person in gone
    )


def _seat(
    post: Post, tournament: Tournament, board: BoardRow, seat: Seat, newcomer: PersonRow
) -> None:
    by = next(s.by for s in tournament.successions if s.taken and s.newcomer == newcomer.id)
    moderator = post.db.get_one(PersonRow, by).address if by else None
    hand_over(Moderation(post, post.game_of(seat), moderator, ""), seat, newcomer.address)
    if seat.side is Side.NATO:
        board.nato_id = newcomer.id
    else:
        board.pact_id = newcomer.id


def _judge(post: Post, row: GameRow, game: Game, end: datetime) -> None:
    if sitting := OpenGame.open(post, row):
        end_game(post, row, _as_it_stands(sitting, game, end), "", sitting)
        sitting.close()


def _as_it_stands(sitting: OpenGame, game: Game, end: datetime) -> Result:
    turns_done, scenario = max(sitting.game.turn - 1, 0), sitting.scenario
    clocks, awaited = clocks_of(sitting.db, sitting.row.id), sitting.row.awaited
    sitting.game.stop()  # Only then does the score count what is secret.
    return unfinished(
        sitting.game.briefing(Side.NATO).score,
        scenario.victory.scale,
        game.handicap,
        used=clocks.time_used(end),
        held=clocks.time_awaited(end),
        awaited=awaited,
        turns_done=turns_done,
        turns=len(scenario.turns),
    )
