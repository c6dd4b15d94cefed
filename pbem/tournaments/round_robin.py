"""Round-robin pairing, by the circle method."""

from pbem.tournaments.event import Event
from pbem.tournaments.matches import Pair


def pair(event: Event) -> tuple[list[Pair], list[int]]:
    """The next round's pairs and byes. Over the event, each one's sides differ by at most one."""
    circle, index = event.round_count, len(event.rounds)

    def at(offset: int) -> int:
        return (index + offset) % circle + 1

    pairs = [(at(n), at(-n)) if n % 2 else (at(-n), at(n)) for n in range(1, circle // 2 + 1)]
    if len(event.entrants) == circle:
        return pairs, [at(0)]
    hub = circle + 1
    return [(hub, at(0)) if index % 2 else (at(0), hub), *pairs], []
