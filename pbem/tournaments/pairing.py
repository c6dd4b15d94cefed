"""Pairing for a round robin and a knockout, and the sharing of sides, which a Swiss uses too."""

from pbem.tournaments.matches import Match, Pair
from pbem.tournaments.state import Round, TournamentState


def pair_round_robin(event: TournamentState) -> tuple[list[Pair], list[int]]:
    """Pairs and byes by the circle method. In all, each one's sides differ by at most one."""
    circle, index = event.round_count, len(event.rounds)

    def at(offset: int) -> int:
        return (index + offset) % circle + 1

    pairs = [(at(n), at(-n)) if n % 2 else (at(-n), at(n)) for n in range(1, circle // 2 + 1)]
    if len(event.entrants) == circle:
        return pairs, [at(0)]
    hub = circle + 1
    return [(hub, at(0)) if index % 2 else (at(0), hub), *pairs], []


def pair_knockout(event: TournamentState) -> tuple[list[Pair], list[int]]:
    """The next round's pairs and byes, from a seeded bracket."""
    groups = _groups(event)
    pairs = [with_sides(event, (group[0], group[1])) for group in groups if len(group) == 2]
    return pairs, [group[0] for group in groups if len(group) == 1]


def survivors(event: TournamentState) -> list[int]:
    """The entrants who have come through every round so far."""
    return [entrant for group in _groups(event) for entrant in group]


def advancing(match: Match) -> int | None:
    """The entrant who goes through. A draw goes to the better margin, then the higher seed."""
    if match.lost_by_both:
        return None
    return max(match.pair, key=lambda n: (match.points(n), match.margin(n), -n))


def _groups(event: TournamentState) -> list[list[int]]:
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


def lean(event: TournamentState, entrant: int) -> int:
    """An entrant's games as NATO minus his games as the Pact."""
    return sum(_history(event, entrant))


def with_sides(event: TournamentState, pair: Pair) -> Pair:
    """Order a pair with NATO first: he who has had it less, then less lately, then by lot."""

    def claim(entrant: int) -> tuple[int, list[int], str]:
        history = _history(event, entrant)
        lately = history[::-1] + [0] * (2 * len(event.rounds) - len(history))
        return sum(history), lately, event.lot(f"sides {len(event.rounds) + 1}", entrant)

    nato, pact = sorted(pair, key=claim)
    return nato, pact


def _history(event: TournamentState, entrant: int) -> list[int]:
    games = (game for match in event.matches_of(entrant) for game in match.games)
    return [1 if game.nato == entrant else -1 for game in games]
