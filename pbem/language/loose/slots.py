"""Hands out the parts of a clause as the slots of an order ask for them.

Each part can be taken once. Whatever no slot takes is left over, and is never dropped unseen.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.hexes import Hex, adjacent
from engine.orders import ALL, Group
from engine.phrases import listed
from pbem.language.loose.clauses import ATTACKS, Clause
from pbem.language.loose.mentions import Finder, Missing
from pbem.language.loose.phrases import Mention, Phrase, Spot, Units
from pbem.language.loose.progress import Progress
from pbem.language.names import Names
from pbem.language.unreadable import quoted
from pbem.language.words.lexicon import Kind, Tag

ACTING = ("", "with", "of", "from", "for")
"""The links before the units that carry an order out."""
AIMING = ("", "on", "at", "into", "to", "of", "near")
"""The links before the hex that an order is aimed at."""

_GOING = ("", "to", "toward", "into", "within", "near", "at", "on", "for")
_FIRING = frozenset({*ATTACKS, "strike", "air_strike", "fire", "interdict", "gas", "defend"})
_DIRECTIONS = ("north", "south", "east", "west")
_IDLE_FLAGS = frozenset({"back", "first"})


class Slots:
    """One clause, in one position."""

    def __init__(self, clause: Clause, progress: Progress, names: Names, doubts: list[str]) -> None:
        self.clause, self.progress, self.names, self.doubts = clause, progress, names, doubts
        self.board, self.state = names.board, progress.state
        self.finder = Finder(progress, doubts)
        self._located: dict[int, tuple[Hex, ...]] = {}
        """The hexes that mentions say their units are in, by the mention's identity."""
        self._drop_second_names()
        self._locate()
        self._pronoun_as_hex()
        if clause.verb not in ("kill", "flak", "jam") and progress.stage not in ("kill", "flak"):
            self._enemies_as_hexes()
        hexes = (self.hexes(s) for s in clause.spots if s.tag.kind in (Kind.HEX, Kind.PLACE))
        self.finder.near = next(hexes, (None,))[0]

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
        bare = [u for u in self.clause.units if u.link in ACTING and _is_bare_all(u)]
        self.clause.units = [units for units in self.clause.units if units not in bare]
        return bool(bare)

    def resolved(self, mentions: Sequence[Mention]) -> list[str]:
        found = (self.finder.own(each, self._located.get(id(each), ())) for each in mentions)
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
        hexes = self.hexes(spot)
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
        return self.enemy_hexes(spot) or list(self.hexes(spot))

    # Routes

    def route(self, names: Sequence[str], *, entering: bool = False) -> str:
        """The route of a move by these units, in the standard form. It may be empty."""
        here = self.progress.whereabouts(Group(tuple(names)))
        parts = [self._along(), self._changes("pickup"), self._changes("dropoff")]
        self._own_units_as_hexes()
        start, via, goals = self.spot("from"), self.spots("via"), self.spots(*_GOING)
        if None in here and not start and goals and goals[0].link in ("", "at", "on"):
            start = goals.pop(0) if goals[1:] or entering or goals[0].link else None
        elif None in here and not start and entering and via:
            start = via.pop(0)
        elif goals[1:] and here <= set(self.hexes(goals[0])):
            del goals[0]
        if start and not here <= set(self.hexes(start)):
            if None not in here:
                self.doubts.append(f"{listed(names)} would not start from {quoted(start.text)}")
            parts.append(f"from {self.hex(start)}" if None in here else "")
        self._check_path(goals, len(names))
        if via := via + goals[:-1]:
            parts.append(" ".join(["via", *(str(self.hex(spot)) for spot in via)]))
        if goals:
            parts.insert(0, self._goal(goals[-1]))
            if goals[-1].link in ("to", "toward", "into"):
                self.flag(*_DIRECTIONS)
        parts += [self.flag("exit"), "by air" * bool(self.flag("air"))]
        return " ".join(filter(None, parts))

    def _goal(self, spot: Spot) -> str:
        area, several = self.area(spot), spot.tag.kind is Kind.PLACE and self.hexes(spot)[1:]
        if spot.link == "near" and not self.enemy_hexes(spot):
            self.doubts.append(f"Near {quoted(spot.text)} is taken to mean in it or next to it")
        if spot.link in ("near", "within"):
            return f"within {spot.radius or 1} of {area}"
        return (
            f"{'toward' if spot.link in ('toward', 'for') else 'into' if several else 'to'} {area}"
        )

    def _check_path(self, goals: list[Spot], units: int) -> None:
        """Doubt a list of hexes that may be a goal for each unit, and not one route."""
        for before, spot in pairwise(goals):
            steps = adjacent(self.hexes(before)[0], self.hexes(spot)[0]) and units == 1
            if spot.listed == "and" or (spot.listed and not steps) or before.link == "toward":
                self.doubts.append(f"{quoted(before.text)} is taken for a hex on the way")

    def _along(self) -> str:
        roads = [spot for spot in self.clause.spots if spot.tag.kind is Kind.ROAD][:1]
        self.clause.spots = [spot for spot in self.clause.spots if spot not in roads]
        return " ".join(f"along {road.tag.value}" for road in roads)

    def _changes(self, link: str) -> str:
        parts = []
        mentions = self.mentions(link)
        named = mentions[-1].where if mentions else None
        for name in self.resolved(mentions):
            hex_ = self.hex(named) if named else self.progress.hexes.get(name)
            if hex_ is None or not (named or link == "pickup"):
                raise Missing(f"The line does not say where {name} is to be left")
            parts.append(f"{link} {name} at {hex_}")
        self.clause.spots = [spot for spot in self.clause.spots if spot is not named]
        return " ".join(parts)

    def _own_units_as_hexes(self) -> None:
        """Put its hex in place of a unit that a move goes to."""
        for link in ("to", "toward", "near"):
            for name in self.units(link):
                hexes = sorted(filter(None, self.progress.whereabouts(Group((name,)))))
                self.add_hex(link, name, hexes)

    def add_hex(self, link: str, text: str, hexes: Sequence[Hex]) -> None:
        if not hexes:
            raise Missing(f"{quoted(text)} is not on the map")
        if hexes[1:]:
            self.doubts.append(
                f"{quoted(text)} could be in {listed(hexes, 'or')}, and is taken for {hexes[0]}"
            )
        self.clause.spots.append(Spot(link, Tag(Kind.HEX, str(hexes[0]), text)))

    # Done at the start

    def _drop_second_names(self) -> None:
        """Of a spot that is named twice, as in `4624 (Gramschatz)`, keep the more exact name."""
        for spot, second in list(pairwise(self.clause.spots)):
            if second.link == "namely" and set(self.hexes(spot)) & set(self.hexes(second)):
                spot.tag = min(
                    spot.tag, second.tag, key=lambda t: len(self.hexes(replace(spot, tag=t)))
                )
                self.clause.spots.remove(second)

    def _locate(self) -> None:
        """Take each hex that only says where a unit stands, as in "both guns in Iphofen"."""
        for units in self.clause.units:
            for mention in units.mentions:
                where = mention.where
                if where not in self.clause.spots or units.link == "dropoff" or not where:
                    continue
                if where.tag.kind not in (Kind.HEX, Kind.PLACE):
                    continue
                hexes = self.hexes(where)
                own = not self.progress.placing and self.finder.fitting(mention, hexes)
                if own or (self.finder.enemies(mention, hexes) and self._is_target(units, mention)):
                    self._located[id(mention)] = hexes
                    self.clause.spots.remove(where)

    def _pronoun_as_hex(self) -> None:
        """Read the "it" of "55 assaults it" as the last hex named, and drop a bare "the enemy"."""
        clause = self.clause
        bare = [
            mention
            for units in clause.units
            for mention in units.mentions
            if not (
                mention.id or mention.type or mention.formations or id(mention) in self._located
            )
        ]
        self.drop([mention for mention in bare if "enemy" in mention.words])
        aimed = [u for u in clause.units if u.link in ("", "on", "at") and u.mentions[0] in bare]
        others = [units for units in clause.units if units not in aimed[-1:]]
        if clause.verb in _FIRING and aimed and others and aimed[-1].text in ("it", "them"):
            is_subject = aimed[-1] is clause.units[0] and not clause.verb_first
            if self.progress.hex and not is_subject and clause.verb != "fire":
                clause.units = others
                self.add_hex("on", aimed[-1].text, [self.progress.hex])

    def _is_target(self, units: Units, mention: Mention) -> bool:
        clause = self.clause
        if self.finder.is_enemy(mention):
            return True
        if mention.id or not (mention.type or mention.formations or mention.where):
            return False
        after_verb = clause.verb_first or units is not clause.units[0]
        direct = units.link == "" and after_verb and clause.verb not in ("fire", "defend")
        aimed = direct or units.link in ("on", "at")
        elsewhere = any(s.link in AIMING and s is not mention.where for s in clause.spots)
        return (
            clause.verb in _FIRING
            and aimed
            and not elsewhere
            and bool(self.finder.enemies(mention))
        )

    def _enemies_as_hexes(self) -> None:
        """Put its hex in place of an enemy unit that is a target or a goal."""
        for units in list(self.clause.units):
            if units.link == "with" or not self._is_target(units, units.mentions[0]):
                continue
            alone = not (self.clause.verb_first or self.clause.units[1:] or units.link)
            if alone and units.mentions[0].id:
                continue  # the rules will say that it is not the sender's
            if self.clause.verb_first and self.clause.verb not in _FIRING and not units.link:
                continue
            hexes = {
                self.state.units[id_].at
                for mention in units.mentions
                for id_ in self.finder.enemies(mention, self._located.get(id(mention), ()))
            }
            self.clause.units.remove(units)
            named = (self.hexes(s) for s in self.clause.spots if s.link in AIMING)
            if not any(len(each) == 1 and each[0] in hexes for each in named):
                self.add_hex(units.link or "on", units.text, sorted(hexes))


def _is_bare_all(units: Units) -> bool:
    first = units.mentions[0]
    return not units.mentions[1:] and first.words == {"all"} and not (first.id or first.type)
