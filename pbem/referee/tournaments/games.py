"""Making a tournament's games, and keeping each in step with it."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from sqlmodel import Session

from engine.forces import Side
from engine.loading.scenario import load_scenario
from pbem.referee.context import Context
from pbem.referee.games.open_game import OpenGame, end_game
from pbem.referee.games.starting import create_game
from pbem.referee.games.timekeeping import clocks_of
from pbem.referee.games.tournament_records import Tournament, boards_of
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.replacing import hand_over
from pbem.referee.moderating.who_has_seen import has_seen_opponent
from pbem.referee.seats import seats_of
from pbem.referee.tournaments.deadlines import game_end
from pbem.referee.tournaments.summaries import game_name
from pbem.results import Result, unfinished
from pbem.store.data_files import kept_files
from pbem.store.tables import BoardRow, GameRow, PersonRow, Seat, TournamentRow
from pbem.tournaments.matches import MatchGame

Action = Callable[[], None]


def make_next_match(context: Context, row: TournamentRow, tournament: Tournament) -> bool:
    """Start the games of one more match, as each is slow to make. False if all are made."""
    rounds = tournament.event.rounds
    made = {board.entrant for board, _ in boards_of(context.db, row) if board.round == len(rounds)}
    for match in rounds[-1].matches if rounds else ():
        if games := [game for game in match.games if not game.result and game.nato not in made]:
            boards = [_make(context, row, tournament, game) for game in games]
            if len(boards) == 2:
                boards[0].mirror_id, boards[1].mirror_id = boards[1].game_id, boards[0].game_id
            context.db.add_all(boards)
            return True
    return False


def action_for(
    context: Context, tournament: Tournament, board: BoardRow, row: GameRow, read: datetime
) -> Action | None:
    """What the game needs, to be done in its own lane. All mail up to `read` has been handled."""
    game = tournament.game_at(board)
    if row.awaited is None:
        return None
    if game.result:
        return partial(end_game, context, row, game.result, _who_left(context.db, tournament, game))
    if row.hold:
        return None
    seated, holders = {Side.NATO: board.nato_id, Side.PACT: board.pact_id}, tournament.holders(game)
    for side in (side for side in Side if seated[side] != holders[side]):
        seat = next(seat for seat in seats_of(context.db, row.id) if seat.side is side)
        newcomer = context.db.get_one(PersonRow, holders[side])
        if not has_seen_opponent(context, newcomer.address, seat):
            return partial(_seat, context, tournament, board, seat, newcomer)
    if (end := end_of(context.db, tournament, row, read)) and end < read:
        return partial(_judge, context, row, game, end)
    return None


def end_of(db: Session, tournament: Tournament, row: GameRow, now: datetime) -> datetime | None:
    """When a game's time in the round is up. None if it is over, held or paused."""
    if row.awaited is None or row.hold:
        return None
    clocks = clocks_of(db, row.id)
    return None if clocks.paused else game_end(db, tournament, clocks, now)


def _make(
    context: Context, row: TournamentRow, tournament: Tournament, game: MatchGame
) -> BoardRow:
    db, event, holders = context.db, tournament.event, tournament.holders(game)
    pinned, terms = tournament.scenarios[event.rounds[-1].plan.scenario], tournament.terms
    files = kept_files(db, pinned.files)
    chemical = terms.chemical and load_scenario(files).has_gas
    made = create_game(
        context,
        game_name(db, event, game),
        files,
        {side: db.get_one(PersonRow, person).address for side, person in holders.items()},
        terms.but(handicap=game.handicap, chemical=chemical),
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


def _who_left(db: Session, tournament: Tournament, game: MatchGame) -> str:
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
    context: Context, tournament: Tournament, board: BoardRow, seat: Seat, newcomer: PersonRow
) -> None:
    by = next(s.by for s in tournament.successions if s.taken and s.newcomer == newcomer.id)
    moderator = context.db.get_one(PersonRow, by).address if by else None
    hand_over(Moderation(context, context.game_of(seat), moderator, ""), seat, newcomer.address)
    if seat.side is Side.NATO:
        board.nato_id = newcomer.id
    else:
        board.pact_id = newcomer.id


def _judge(context: Context, row: GameRow, game: MatchGame, end: datetime) -> None:
    """End a game whose time in the round is up, by how it stands."""
    if open_game := OpenGame.open(context, row):
        end_game(context, row, _as_it_stands(open_game, game, end), "", open_game)
        open_game.close()


def _as_it_stands(open_game: OpenGame, game: MatchGame, end: datetime) -> Result:
    turns_done, scenario = max(open_game.game.turn - 1, 0), open_game.scenario
    clocks, awaited = clocks_of(open_game.db, open_game.row.id), open_game.row.awaited
    open_game.game.stop()  # Only then does the score count what is secret.
    return unfinished(
        open_game.game.briefing(Side.NATO).score,
        scenario.victory.scale,
        game.handicap,
        used=clocks.time_used(end),
        held=clocks.time_awaited(end),
        awaited=awaited,
        turns_done=turns_done,
        turns=len(scenario.turns),
    )
