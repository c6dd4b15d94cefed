"""Places and tie-breaks. Only matches that are over count."""

from dataclasses import dataclass

from pbem.tournaments.matches import Match
from pbem.tournaments.pairing import advancing
from pbem.tournaments.state import Entrant, Format, TournamentState


@dataclass(frozen=True)
class Ranking:
    place: int
    entrant: Entrant
    points: float
    opposition: float
    """A tie-break: Buchholz in a Swiss, Sonneborn-Berger in a round robin, 0 in a knockout."""
    margin: int


def standings(event: TournamentState) -> list[Ranking]:
    scores = {entrant.number: points(event, entrant.number) for entrant in event.entrants}
    merits = {
        n: (score, _opposition(event, n, scores), sum(m.margin(n) for m in _over(event, n)))
        for n, score in scores.items()
    }

    def head_to_head(n: int) -> float:
        tied = (match for match in _over(event, n) if merits[match.opponent(n)] == merits[n])
        return sum(match_points(event, match, n) for match in tied)

    by_lot = sorted(scores, key=lambda n: event.lot("place", n))
    ranked = sorted(by_lot, key=lambda n: (merits[n], head_to_head(n)), reverse=True)
    return [Ranking(place, event.entrant(n), *merits[n]) for place, n in enumerate(ranked, 1)]


def points(event: TournamentState, entrant: int) -> float:
    byes = 0 if event.format is Format.ROUND_ROBIN else event.byes_of(entrant)
    return byes + sum(match_points(event, match, entrant) for match in _over(event, entrant))


def match_points(event: TournamentState, match: Match, entrant: int) -> float:
    if event.format is Format.KNOCKOUT:
        return float(advancing(match) == entrant)
    return match.points(entrant)


def _opposition(event: TournamentState, entrant: int, scores: dict[int, float]) -> float:
    matches = _over(event, entrant)
    match event.format:
        case Format.SWISS:
            faced = sum(scores[match.opponent(entrant)] for match in matches)
            return faced + event.byes_of(entrant) * scores[entrant]
        case Format.ROUND_ROBIN:
            return sum(scores[match.opponent(entrant)] * match.points(entrant) for match in matches)
        case Format.KNOCKOUT:
            return 0


def _over(event: TournamentState, entrant: int) -> list[Match]:
    return [match for match in event.matches_of(entrant) if match.over]
