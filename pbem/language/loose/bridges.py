"""Works out which bridges are meant by a pair of hexes, a name, a river or the nearest place."""

from collections.abc import Sequence

from engine.hexes import Hex, Hexside, adjacent, distance, hexside
from engine.phrases import listed
from engine.work import spend
from pbem.language.loose.mentions import Missing
from pbem.language.loose.phrases import Spot
from pbem.language.loose.slots import BEARINGS, Slots
from pbem.language.unreadable import quoted
from pbem.language.words.lexicon import Kind

_FARTHEST = 2
"""How many hexes a bridge may lie from the place that it is named for."""


def bridges_named(slots: Slots, spots: Sequence[Spot], likely: Sequence[Hexside]) -> list[str]:
    """The bridges of some spots, as a `blow` line lists them. `likely` ones are preferred."""
    plural, every = slots.flag("bridges"), slots.everything()
    slots.flag("bridge")
    places = [spot for spot in spots if spot.tag.kind in (Kind.PLACE, Kind.BRIDGE)]
    unclear = [spot for spot in places if _candidates(slots, spot, likely)[1:]]
    # A word such as "both" or "northern" can only be for the one place that needs it.
    one = spots[0] if len(spots) == 1 else unclear[0] if len(unclear) == 1 else None
    bearing = slots.flag(*BEARINGS, "centre", "autobahn") if one else ""
    found: list[str] = []
    remaining = list(spots)
    while remaining:
        spot = remaining.pop(0)
        other = remaining[0] if remaining else None
        joined = other and (other.link in ("to", "between") or spot.link == "from")
        if other and (pair := _pair(spot, other)) and (joined or pair in slots.board.bridges):
            found.append(str(pair))
            remaining.pop(0)
            continue
        near = _candidates(slots, spot, likely)
        near = _in_direction(slots, near, bearing) if bearing and spot is one else near
        whole = (plural or every) and (len(spots) == 1 or spot.link in ("to", "via", "from"))
        if near[1:] and not (whole or (every and spot is one) or spot.tag.kind is Kind.RIVER):
            slots.doubts.append(
                f"The bridge at {quoted(spot.text)} could be {listed(near, 'or')}, "
                f"and is taken for {near[0]}"
            )
            near = near[:1]
        stretch = found and (spot.link in ("to", "via") or (spot.link == "between" and spot.listed))
        found += ["to"] * bool(stretch and not (spot.link != "between" and spot.listed))
        found += map(str, near)
    return found


def _pair(one: Spot, other: Spot) -> Hexside | None:
    if one.tag.kind is not Kind.HEX or other.tag.kind is not Kind.HEX:
        return None
    ends = Hex(int(one.tag.value)), Hex(int(other.tag.value))
    return hexside(*ends) if adjacent(*ends) else None


def _candidates(slots: Slots, spot: Spot, likely: Sequence[Hexside]) -> list[Hexside]:
    board, tag = slots.board, spot.tag
    spend(len(board.bridges))
    if tag.kind is Kind.PAIR:
        return [hexside(*slots.hexes(spot))]
    if tag.kind is Kind.RIVER:
        found = [side for side, bridge in board.bridges.items() if bridge.river == tag.value]
    elif named := slots.names.gazetteer.bridges.called(tag.value.lower().split()):
        found = [each.thing for each in named]
    else:
        hexes = slots.hexes(spot)
        away = {s: min(distance(a, b) for a in s for b in hexes) for s in board.bridges}
        least = min([*away.values(), _FARTHEST])
        found = [side for side in away if away[side] == least]
    if not found:
        raise Missing(f"There is no bridge at {quoted(spot.text)}")
    return [side for side in found if side in likely] or found


def _in_direction(slots: Slots, found: list[Hexside], word: str) -> list[Hexside]:
    named = [side for side in found if word in (slots.board.bridges[side].name or "")]
    if not named and word not in BEARINGS:
        slots.doubts.append(f"No bridge there is called `{word}`")
    if named or word not in BEARINGS:
        return named or found
    far = {side: sum(map(BEARINGS[word], side)) for side in found}
    return [side for side in found if far[side] == min(far.values())]
