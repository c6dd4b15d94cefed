"""Who commands whom (5.1)."""

from collections.abc import Iterable

from engine.forces import Counter, Formation, Side
from engine.hexes import Hex, distance
from engine.state import State, Unit


def superior(hq: Counter, formation: Formation) -> bool:
    """Whether an HQ is superior to a formation's units (5.21, 5.31)."""
    own = hq.formation
    if own.side is not formation.side:
        return False
    if own.side is Side.PACT:
        return own.division is not None and own.division == formation.division
    if own.nation != formation.nation:
        return False
    return hq.kind.divisional or formation.independent or own.id == formation.id


def hqs(state: State, side: Side) -> list[Unit]:
    """A side's HQs, reinforcing ones too: brigades' first."""
    found = [unit for unit in state.units.values() if unit.side is side and unit.kind.hq]
    return sorted(found, key=lambda hq: (hq.kind.divisional, hq.id))


def in_range(hq: Unit, hex_: Hex | None) -> bool:
    """Whether a hex is in an HQ's range (5.14). An HQ off the map reaches only there (19.24)."""
    if hq.hex is None or hex_ is None:
        return hq.hex is None and hex_ is None
    return distance(hq.hex, hex_) <= hq.kind.range


def nearest_superior(state: State, units: Iterable[Unit], hex_: Hex) -> int | None:
    """How far a hex is from the nearest HQ, other than one of them, above any of these units."""
    units = list(units)
    return min(
        (
            distance(hq.hex, hex_)
            for hq in hqs(state, units[0].side)
            if hq.hex and hq not in units and any(superior(hq.counter, u.formation) for u in units)
        ),
        default=None,
    )
