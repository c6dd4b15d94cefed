"""Words the route of a move, from the hexes of its clause."""

from collections.abc import Sequence
from itertools import pairwise

from engine.hexes import Hex, adjacent, distance, neighbours
from engine.orders import Group
from engine.phrases import listed
from pbem.language.loose.mentions import Missing
from pbem.language.loose.phrases import Spot
from pbem.language.loose.slots import Slots
from pbem.language.unreadable import quoted
from pbem.language.words.lexicon import Kind

_GOING = ("", "to", "toward", "into", "within", "near", "at", "on", "for")
_DESCRIBING = ("north", "south", "east", "west", "autobahn", "distance")
"""The flags that add nothing to a move that names its goal."""


def route(slots: Slots, names: Sequence[str], *, entering: bool = False) -> str:
    """The route of a move by these units, in the standard form. It may be empty."""
    here = slots.progress.whereabouts(Group(tuple(names)))
    parts = [_along(slots), _changes(slots, "pickup"), _changes(slots, "dropoff")]
    _own_units_as_hexes(slots)
    crossed = _crossings(slots, here)
    start, via, goals = slots.spot("from"), slots.spots("via"), slots.spots(*_GOING)
    arriving = None in here and not start and "fly" not in slots.clause.verbs
    if arriving and goals and goals[0].link in ("", "at", "on"):
        start = goals.pop(0) if goals[1:] or entering or goals[0].link else None
    elif arriving and via and (entering or _is_entry(slots, via[0])):
        start = via.pop(0)
    elif goals[1:] and here <= set(slots.hexes(goals[0])):
        del goals[0]
    if start and None in here:
        parts.append(f"from {slots.hex(start)}")
    elif start and not here <= set(slots.hexes(start)):
        slots.doubts.append(f"{listed(names)} would not start from {quoted(start.text)}")
    _check_path(slots, goals, len(names))
    passed = [*crossed, *(slots.hex(spot) for spot in via + goals[:-1])]
    if passed := [hex_ for hex_ in passed if here != {hex_}]:
        parts.append(" ".join(["via", *map(str, passed)]))
    if goals:
        parts.insert(0, _goal(slots, goals[-1]))
    if goals and goals[-1].link in ("to", "toward", "into"):
        while slots.flag(*_DESCRIBING):
            continue
    parts += [slots.flag("exit"), "by air" * bool(slots.flag("air"))]
    return " ".join(filter(None, parts))


def _is_entry(slots: Slots, spot: Spot) -> bool:
    """Whether a hex is on the edge of the play area."""
    area = slots.state.scenario.area
    return any(not area.issuperset(neighbours(hex_)) for hex_ in slots.hexes(spot))


def _goal(slots: Slots, spot: Spot) -> str:
    area, several = slots.area(spot), spot.tag.kind is Kind.PLACE and slots.hexes(spot)[1:]
    if slots.flag("far") or spot.link in ("toward", "for"):
        return f"toward {area}"
    if spot.link == "near" and not slots.enemy_hexes(spot):
        slots.doubts.append(f"Near {quoted(spot.text)} is taken to mean in it or next to it")
    if spot.link in ("near", "within"):
        return f"within {spot.radius or 1} of {area}"
    return f"{'into' if several else 'to'} {area}"


def _check_path(slots: Slots, goals: list[Spot], units: int) -> None:
    """Doubt a list of hexes that may be a goal for each unit, and not one route."""
    for before, spot in pairwise(goals):
        steps = adjacent(slots.hexes(before)[0], slots.hexes(spot)[0]) and units == 1
        loose = before.link == "toward" or not {before.link, spot.link} <= {
            "",
            "to",
            "toward",
            "into",
        }
        if spot.listed == "and" or (spot.listed and not steps) or loose:
            slots.doubts.append(f"{quoted(before.text)} is taken for a hex on the way")


def _crossings(slots: Slots, here: set[Hex | None]) -> list[Hex]:
    """Both ends of a bridge that the move is to cross, the nearer first."""
    spots, start = slots.clause.spots, next(filter(None, here), None)
    bridge = next((spot for spot in spots if spot.tag.kind in (Kind.PAIR, Kind.BRIDGE)), None)
    if not (bridge and start and spots[1:]):
        return []
    spots.remove(bridge)
    slots.flag("bridge")
    return sorted(slots.hexes(bridge), key=lambda hex_: distance(start, hex_))


def _along(slots: Slots) -> str:
    """The road to keep to. A river that is named only says where the move goes."""
    spots = slots.clause.spots
    roads = [spot for spot in spots if spot.tag.kind is Kind.ROAD][:1]
    rivers = [spot for spot in spots if spot.tag.kind is Kind.RIVER and spots[1:]]
    slots.clause.spots = [spot for spot in spots if spot not in roads + rivers]
    return " ".join(f"along {road.tag.value}" for road in roads)


def _changes(slots: Slots, link: str) -> str:
    parts = []
    mentions = slots.mentions(link)
    named = mentions[-1].where if mentions else None
    for name in slots.resolved(mentions):
        hex_ = slots.hex(named) if named else slots.progress.hexes.get(name)
        if hex_ is None or not (named or link == "pickup"):
            raise Missing(f"The line does not say where {name} is to be left")
        parts.append(f"{link} {name} at {hex_}")
    slots.clause.spots = [spot for spot in slots.clause.spots if spot is not named]
    return " ".join(parts)


def _own_units_as_hexes(slots: Slots) -> None:
    """Put its hex in place of a unit that a move goes to."""
    for link in ("to", "toward", "near"):
        for name in slots.units(link):
            hexes = sorted(filter(None, slots.progress.whereabouts(Group((name,)))))
            slots.add_hex(link, name, hexes)
