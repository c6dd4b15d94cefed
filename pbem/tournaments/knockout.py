"""Knockout pairing, by a seeded bracket."""

from pbem.tournaments.event import Event, Round
from pbem.tournaments.matches import Match, Pair
from pbem.tournaments.sides import with_sides


def pair(event: Event) -> tuple[list[Pair], list[int]]:
    """The next round's pairs and byes."""
    groups = _groups(event)
    pairs = [with_sides(event, (group[0], group[1])) for group in groups if len(group) == 2]
    return pairs, [group[0] for group in groups if len(group) == 1]


def survivors(event: Event) -> list[int]:
    """The entrants who have come through every round so far."""
    return [entrant for group in _groups(event) for entrant in group]


def advancing(match: Match) -> int | None:
    """The entrant who goes through. A draw goes to the better margin, then the higher seed."""
    if match.lost_by_both:
        return None
    return max(match.pair, key=lambda n: (match.points(n), match.margin(n), -n))


def _groups(event: Event) -> list[list[int]]:
    """Who meets next, down the bracket. Byes and double forfeits leave places empty."""
    seeds = [1]
    while len(seeds) < len(event.entrants):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    groups = _joined([[seed] if seed <= len(event.entrants) else [] for seed in seeds])
    for round_ in event.rounds:
        groups = _joined([[n for n in group if _came_through(round_, n)] for group in groups])
    return groups


def _joined(places: list[list[int]]) -> list[list[int]]:
    return [[n for place in places[i : i + 2] for n in place] for i in range(0, len(places), 2)]


def _came_through(round_: Round, entrant: int) -> bool:
    match = round_.match_of(entrant)
    return advancing(match) == entrant if match else entrant in round_.byes
