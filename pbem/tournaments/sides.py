"""Giving each entrant the two sides equally often."""

from pbem.tournaments.event import Event
from pbem.tournaments.matches import Pair


def lean(event: Event, entrant: int) -> int:
    """An entrant's games as NATO minus his games as the Pact."""
    return sum(_history(event, entrant))


def with_sides(event: Event, pair: Pair) -> Pair:
    """Order a pair with NATO first: he who has had it less, then less lately, then by lot."""

    def claim(entrant: int) -> tuple[int, list[int], str]:
        history = _history(event, entrant)
        lately = history[::-1] + [0] * (2 * len(event.rounds) - len(history))
        return sum(history), lately, event.lot(f"sides {len(event.rounds) + 1}", entrant)

    nato, pact = sorted(pair, key=claim)
    return nato, pact


def _history(event: Event, entrant: int) -> list[int]:
    games = (game for match in event.matches_of(entrant) for game in match.games)
    return [1 if game.nato == entrant else -1 for game in games]
