"""Hands out the parts of a clause as the slots of an order ask for them.

Each part can be taken once. Whatever no slot takes is left over, and is never dropped unseen.
"""

from collections.abc import Callable, Sequence

from engine.hexes import Hex, column_of, row_of
from engine.orders import ALL
from engine.phrases import listed
from pbem.language.loose.clauses import Clause
from pbem.language.loose.mentions import Finder, Missing
from pbem.language.loose.phrases import Mention, Phrase, Spot
from pbem.language.loose.progress import Progress
from pbem.language.names import Names
from pbem.language.unreadable import quoted
from pbem.language.words.lexicon import Kind, Tag

ACTING = ("", "with", "of", "from", "for")
"""The links before the units that carry an order out."""
AIMING = ("", "on", "at", "into", "to", "of", "near")
"""The links before the hex that an order is aimed at."""

BEARINGS: dict[str, Callable[[Hex], int]] = {
    "north": row_of,
    "south": lambda hex_: -row_of(hex_),
    "east": lambda hex_: 2 * column_of(hex_) + row_of(hex_) % 2,
    "west": lambda hex_: -2 * column_of(hex_) - row_of(hex_) % 2,
}
"""For each point of the compass, a measure that is least for the hex farthest that way."""
_IDLE_FLAGS = frozenset({"back", "first", "if_able"})


class Slots:
    """One clause, in one position."""

    def __init__(self, clause: Clause, progress: Progress, names: Names, doubts: list[str]) -> None:
        self.clause, self.progress, self.names, self.doubts = clause, progress, names, doubts
        self.board, self.state = names.board, progress.state
        self.finder = Finder(progress, doubts)
        self.located: dict[Mention, tuple[Hex, ...]] = {}
        """The hexes that mentions say their units are in. `locating.prepare` fills it in."""

    def leftovers(self) -> list[str]:
        clause = self.clause
        flags = [flag for flag in clause.flags if flag.value not in _IDLE_FLAGS]
        parts: list[Phrase] = [*clause.nots, *clause.units, *clause.spots, *clause.amounts, *flags]
        return [*clause.strays, *(part.text for part in parts)]

    # Flags and numbers

    def flag(self, *values: str) -> str:
        """Take the first of these flags that the clause has, or return ""."""
        found = next((flag.value for flag in self.clause.flags if flag.value in values), "")
        self.clause.flags = [flag for flag in self.clause.flags if flag.value != found]
        return found

    def has_flag(self, *values: str) -> bool:
        return any(flag.value in values for flag in self.clause.flags)

    def amount(self, *measures: str) -> int | None:
        found = next((each for each in self.clause.amounts if each.measure in measures), None)
        if found:
            self.clause.amounts.remove(found)
        return found.number if found else None

    def steps(self) -> str:
        return "" if (steps := self.amount("steps", "")) is None else f"steps {steps}"

    # Units

    def mentions(self, *links: str) -> list[Mention]:
        taken = [units for units in self.clause.units if units.link in links]
        self.clause.units = [units for units in self.clause.units if units.link not in links]
        return [mention for units in taken for mention in units.mentions]

    def drop(self, mentions: Sequence[Mention]) -> None:
        """Take these mentions out of their lists."""
        for units in self.clause.units:
            units.mentions = [mention for mention in units.mentions if mention not in mentions]
        self.clause.units = [units for units in self.clause.units if units.mentions]

    def peek(self) -> list[Mention]:
        return [m for units in self.clause.units if units.link in ACTING for m in units.mentions]

    def everything(self) -> bool:
        """Take a bare "all" or "both"."""
        bare = [
            u
            for u in self.clause.units
            if u.link in ACTING and all(m.is_bare_all for m in u.mentions)
        ]
        self.clause.units = [units for units in self.clause.units if units not in bare]
        return bool(bare)

    def resolved(self, mentions: Sequence[Mention]) -> list[str]:
        found = (self.finder.own(each, self.located.get(each, ())) for each in mentions)
        return list(dict.fromkeys(name for names in found for name in names))

    def units(self, *links: str) -> list[str]:
        return self.resolved(self.mentions(*(links or ACTING)))

    def actors(self) -> list[str]:
        """The units that act: those named, the stack of a hex, or those of the clause before."""
        if names := self.units():
            return names
        for spot in self.clause.spots:
            alone = spot.link == "" and not self.clause.spots[1:] and self.clause.verb_first
            fits = spot.link in ("", "with", "from") and spot.tag.kind in (Kind.HEX, Kind.PLACE)
            if fits and not alone and (stack := self.progress.stack(self.hexes(spot))):
                self.clause.spots.remove(spot)
                return stack
        group = self.progress.group
        return list(group.names) if group and self.clause.follows else []

    def group(self, names: Sequence[str]) -> str:
        """Units as an order lists them, less any that the clause excepts."""
        if not names:
            raise Missing("The line does not say which units")
        others = self.units("except")
        if ALL in names and names[1:]:
            raise Missing("The line has `all` beside other units")
        return " ".join([*names, *(["except", *others] if others else [])])

    def one(self, *links: str) -> str:
        names = self.units(*links) if links else self.actors()
        if len(names) != 1:
            raise Missing(f"This order takes one unit, and the line names {listed(names)}")
        return names[0]

    # Hexes

    def spots(self, *links: str) -> list[Spot]:
        taken = [spot for spot in self.clause.spots if spot.link in links]
        self.clause.spots = [spot for spot in self.clause.spots if spot not in taken]
        return taken

    def spot(self, *links: str) -> Spot | None:
        found = next((spot for spot in self.clause.spots if spot.link in links), None)
        if found:
            self.clause.spots.remove(found)
        return found

    def hexes(self, spot: Spot) -> tuple[Hex, ...]:
        tag, gazetteer = spot.tag, self.names.gazetteer
        match tag.kind:
            case Kind.HEX | Kind.PAIR:
                return tuple(Hex(int(digits)) for digits in tag.value.split("/"))
            case Kind.PLACE:
                return gazetteer.places.called([tag.value])[0].thing
            case Kind.BRIDGE:
                return tuple(gazetteer.bridges.called(tag.value.split())[0].thing)
            case Kind.GROUP if self.progress.hex:
                return (self.progress.hex,)
        raise Missing(f"{quoted(spot.text)} does not name a hex")

    def hex(self, spot: Spot, preferred: Sequence[Hex] = ()) -> Hex:
        """One hex. For a place of several it is a guess, unless only one of them is `preferred`."""
        hexes = self._part_of(self.hexes(spot))
        hexes = tuple(hex_ for hex_ in hexes if hex_ in preferred) or hexes
        if hexes[1:]:
            self.doubts.append(
                f"{quoted(spot.text)} covers {listed(hexes)}, and is taken for {hexes[0]}"
            )
        return hexes[0]

    def area(self, spot: Spot) -> str:
        """A hex or a place, as an order names it."""
        return spot.tag.value if spot.tag.kind is Kind.PLACE else str(self.hex(spot))

    def enemy_hexes(self, spot: Spot) -> list[Hex]:
        held = self.state.hexes_held(self.progress.side.enemy)
        return [hex_ for hex_ in self.hexes(spot) if hex_ in held]

    def targets(self) -> list[Hex]:
        """The hexes that the clause may be aimed at: of a town, those that the enemy holds."""
        spots = [spot for spot in self.clause.spots if spot.link in (*AIMING, "toward")]
        spot = next(filter(self.enemy_hexes, spots), None)
        spot = spot or next((each for each in spots if each.link not in ("to", "toward")), None)
        if spot is None:
            return []
        self.clause.spots.remove(spot)
        return list(self._part_of(tuple(self.enemy_hexes(spot)) or self.hexes(spot)))

    def _part_of(self, hexes: tuple[Hex, ...]) -> tuple[Hex, ...]:
        """The hexes of a town that a word such as "northern" picks out, or else all of them."""
        if not (hexes[1:] and (bearing := self.flag(*BEARINGS))):
            return hexes
        least = min(map(BEARINGS[bearing], hexes))
        return tuple(hex_ for hex_ in hexes if BEARINGS[bearing](hex_) == least)

    def add_hex(self, link: str, text: str, hexes: Sequence[Hex]) -> None:
        if not hexes:
            raise Missing(f"{quoted(text)} is not on the map")
        if hexes[1:]:
            self.doubts.append(
                f"{quoted(text)} could be in {listed(hexes, 'or')}, and is taken for {hexes[0]}"
            )
        self.clause.spots.append(Spot(link, Tag(Kind.HEX, str(hexes[0]), text)))
