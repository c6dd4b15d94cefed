"""Starting a round, and taking its bids and results."""

from datetime import UTC, datetime

from engine.forces import Side
from pbem.failure import Failure
from pbem.results import Ending, Result, Scale, awarded
from pbem.tournaments import pairing, swiss
from pbem.tournaments.matches import Bid, Match, MatchGame
from pbem.tournaments.state import Format, Round, TournamentState

_PAIRING = {
    Format.ROUND_ROBIN: pairing.pair_round_robin,
    Format.SWISS: swiss.pair,
    Format.KNOCKOUT: pairing.pair_knockout,
}


def finished(event: TournamentState) -> bool:
    if not event.rounds or not event.rounds[-1].over:
        return False
    if len(event.rounds) >= event.round_count or not event.active:
        return True
    match event.format:
        case Format.ROUND_ROBIN:
            return False
        case Format.SWISS:
            return len(event.active) < 2 or not swiss.can_pair(event)
        case Format.KNOCKOUT:
            return not set(pairing.survivors(event)) & set(event.active)


def start_round(event: TournamentState, now: datetime) -> TournamentState:
    """Pair the next round. One with nothing but byes and forfeits is over at once."""
    if len(event.entrants) < 2:
        raise Failure(f"{event.name} needs at least two entrants", "wait for more to sign up")
    if event.rounds and not event.rounds[-1].over:
        cure = "wait for them, or declare their results"
        raise Failure(f"round {len(event.rounds)} has unfinished games", cure)
    if finished(event):
        raise Failure(f"{event.name} is over", "ask for its standings")
    if not event.rounds:
        event = _seeded(event)
    pairs, byes = _PAIRING[event.format](event)
    plan = event.plans[len(event.rounds) % len(event.plans)]
    round_ = Round(
        plan=plan,
        ends=now.astimezone(UTC) + plan.length,
        matches=tuple(Match.between(pair, event.sides) for pair in pairs),
        byes=tuple(entrant for entrant in byes if entrant in event.active),
    )
    return with_forfeits(event.but(rounds=(*event.rounds, round_)))


def move_end(event: TournamentState, ends: datetime) -> TournamentState:
    return _with_round(event, _present(event).but(ends=ends))


def bid(event: TournamentState, key: str, side: Side, points: int) -> TournamentState:
    entrant = event.find(key)
    match = _present(event).match_of(entrant.number)
    if match is None:
        raise Failure(f"{entrant.person.name} has no match in this round", "wait for the next")
    return _with_match(event, match.with_bid(Bid(entrant=entrant.number, side=side, points=points)))


def open_bids(event: TournamentState) -> TournamentState:
    """Settle the sides wherever a bid is still missing."""
    round_ = _present(event)
    return _with_round(event, round_.but(matches=[m.with_bids_opened() for m in round_.matches]))


def record(
    event: TournamentState, round_number: int, nato: int, result: Result | None
) -> TournamentState:
    """Set or correct the result of the game in which entrant `nato` has NATO. None reopens it.

    Later pairings stand, so a past round takes only corrections that leave them sound.
    """
    known = 1 <= round_number <= len(event.rounds)
    match = event.rounds[round_number - 1].match_of(nato) if known else None
    if match is None or all(game.nato != nato for game in match.games):
        raise Failure(f"round {round_number} has no such game", "check the pairings")
    new = match.but(games=[g.but(result=result) if g.nato == nato else g for g in match.games])
    if result is None and not set(match.pair) <= set(event.active):
        raise Failure("a player of this game has withdrawn", "declare a result instead")
    if round_number < len(event.rounds):
        if result is None:
            raise Failure("a later round has begun, so this game stays over", "declare a result")
        if event.format is Format.KNOCKOUT and pairing.advancing(new) != pairing.advancing(match):
            raise Failure("a later round has begun, so the same player must go through")
    return _with_match(event, new, round_number)


def with_forfeits(event: TournamentState) -> TournamentState:
    """End the games of those who have withdrawn."""
    round_, active = _present(event), set(event.active)
    for match in round_.matches:
        if not active.issuperset(match.pair):
            games = match.games or (MatchGame(nato=match.pair[0], pact=match.pair[1]),)
            ended = [
                game if game.result else _forfeit(game, active, round_.plan.scale) for game in games
            ]
            event = _with_match(event, match.but(games=ended))
    return event


def _forfeit(game: MatchGame, active: set[int], scale: Scale) -> MatchGame:
    winner = Side.NATO if game.nato in active else Side.PACT if game.pact in active else None
    ending = Ending.FORFEIT if winner else Ending.DOUBLE_FORFEIT
    return game.but(result=awarded(winner, ending, scale))


def _seeded(event: TournamentState) -> TournamentState:
    order = sorted(event.entrants, key=lambda each: (-each.rating, event.lot("seed", each.number)))
    return event.but(entrants=[each.but(number=n) for n, each in enumerate(order, 1)])


def _present(event: TournamentState) -> Round:
    if not event.rounds:
        raise Failure(f"{event.name} has not begun", "wait for its first round")
    return event.rounds[-1]


def _with_match(event: TournamentState, match: Match, number: int = 0) -> TournamentState:
    round_ = event.rounds[number - 1]
    matches = [match if each.pair == match.pair else each for each in round_.matches]
    return _with_round(event, round_.but(matches=matches), number)


def _with_round(event: TournamentState, round_: Round, number: int = 0) -> TournamentState:
    """Replace the round with this number, or with 0 the latest."""
    rounds = list(event.rounds)
    rounds[number - 1] = round_
    return event.but(rounds=rounds)
