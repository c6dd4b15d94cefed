"""Looks up the names and hexes of a line in a scenario's forces and on its map."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TypeVar

from lark import Token

from engine.board import Board
from engine.forces import Airframe, Forces
from engine.hexes import Hex, Hexside, adjacent, distance, hexside
from engine.orders import Area
from engine.phrases import listed
from engine.work import spend
from pbem.language.gazetteer import Index, Named, gazetteer, plain
from pbem.language.spelling import nearest
from pbem.language.unreadable import Unreadable, or_else, quoted

T = TypeVar("T")

_MOST_SUGGESTIONS = 12
_LOOKALIKES = str.maketrans("oli", "011", "-/_.")


class Names:
    """The names of one scenario. Each lookup takes tokens of a line, and may raise Unreadable."""

    def __init__(self, board: Board, forces: Forces) -> None:
        self.board = board
        self.forces = forces
        self.gazetteer = gazetteer(board)

    def is_unit(self, word: str) -> bool:
        """Whether a word is a counter, on the ground or of helicopters, or a formation."""
        forces = self.forces
        ids = (forces.counters, forces.formations, forces.helicopter_counters)
        return any(word in each for each in ids)

    def unit(self, token: Token) -> str:
        """A counter on the ground, or a formation."""
        if token in self.forces.counters or token in self.forces.formations:
            return str(token)
        if self._airframe(token):
            reason = f"{quoted(token)} is a helicopter, which takes no part in this order"
            raise Unreadable(f"{reason}; use it with `heli`, `cover` or `strike`")
        near = self.units_near(token)
        if self.gazetteer.places.called([token]):
            reason = f"{quoted(token)} is a place, not a counter or formation"
        elif token.isalpha():
            reason = f"{quoted(token)} is not a counter, a formation or a word of this order"
        else:
            reason = f"This scenario has no counter or formation {quoted(token)}"
        raise Unreadable(or_else(reason, near))

    def counter(self, token: Token) -> str:
        if self.unit(token) in self.forces.counters:
            return str(token)
        own = self._counters_of(token)
        reason = f"{token} is a formation, and this needs one of its counters"
        raise Unreadable(f"{reason}: {listed(own, 'or')}" if own else reason)

    def formation(self, token: Token) -> str:
        if self.unit(token) in self.forces.formations:
            return str(token)
        reason = f"{token} is a counter, and this needs a formation"
        raise Unreadable(reason)

    def helicopter(self, token: Token) -> str:
        """A helicopter counter."""
        if token in self.forces.helicopter_counters:
            return str(token)
        if airframe := self._airframe(token):
            own = airframe.counters
            reason = f"{quoted(token)} is not a counter; the {airframe.name} has {listed(own)}"
            raise Unreadable(reason)
        reason = f"{quoted(token)} is not a helicopter counter"
        if self.is_unit(token):
            raise Unreadable(reason)
        near = nearest(token, self.forces.helicopter_counters)
        raise Unreadable(or_else(reason, near))

    def unit_or_helicopter(self, token: Token) -> str:
        return self.helicopter(token) if self._airframe(token) else self.unit(token)

    def counter_or_helicopter(self, token: Token) -> str:
        return self.helicopter(token) if self._airframe(token) else self.counter(token)

    def _airframe(self, word: str) -> Airframe | None:
        """The type of helicopter that a word stands for: `ah64`, `AH-64` or `ah64-1`."""
        if word in self.forces.counters or word in self.forces.formations:
            return None
        if word in self.forces.helicopter_counters:
            return self.forces.helicopter_counters[word]
        spend(5)
        stems = (_squashed(word), _squashed(word[:-1]))
        types = self.forces.helicopters.values()
        return next((each for each in types if each.counters and _squashed(each.id) in stems), None)

    def units_near(self, word: str) -> list[str]:
        counters = [*self.forces.counters, *self.forces.helicopter_counters]
        ids = [*self.forces.formations, *counters]
        spend(len(ids))
        squashed = _squashed(word)
        alike = [id_ for id_ in ids if _squashed(id_) == squashed]
        if alike and not word.endswith("-"):
            return alike
        if "-" in word:
            near = nearest(word, counters)
            own = self._counters_of(word.partition("-")[0])
            return ([id_ for id_ in near if id_ in own] or own or near)[:_MOST_SUGGESTIONS]
        numbered = [id_ for id_ in self.forces.formations if _number(id_) == _number(word) != ""]
        return numbered or (nearest(word, ids)[:_MOST_SUGGESTIONS] if len(word) > 3 else [])

    def _counters_of(self, formation: str) -> list[str]:
        counters = self.forces.counters.values()
        return [counter.id for counter in counters if counter.formation.id == formation]

    def area(self, tokens: Sequence[Token]) -> Area:
        """A hex, or a place of any size."""
        if tokens[0].type == "HEX":
            return Area((self._numbered(tokens[0], tokens[0]),))
        if self.is_only_bridge(tokens):
            bridge = self.gazetteer.bridges.called(tokens)[0]
            reason = f"{bridge.name} is the bridge at {bridge.thing}, not a hex or a place"
            raise Unreadable(reason)
        place = _one(tokens, self.gazetteer.places, "place")
        return Area(place.thing, place.name if len(place.thing) > 1 else None)

    def hex(self, tokens: Sequence[Token]) -> Hex:
        """A hex, or a place of one hex."""
        area = self.area(tokens)
        if area.name:
            reason = f"{area.name} covers {listed(area.hexes)}, and this needs one hex"
            raise Unreadable(reason)
        return area.hexes[0]

    def hexes(self, tokens: Sequence[Token]) -> tuple[Hex, ...]:
        return tuple(self.hex(name) for name in _apart(tokens, self.gazetteer.places))

    def areas(self, tokens: Sequence[Token]) -> tuple[Area, ...]:
        return tuple(self.area(name) for name in _apart(tokens, self.gazetteer.places))

    def _numbered(self, digits: str, token: Token) -> Hex:
        if (hex_ := Hex(int(digits))) not in self.board.terrain:
            raise Unreadable(f"The map has no hex {digits}")
        return hex_

    def is_only_bridge(self, words: Sequence[str]) -> bool:
        return not self.gazetteer.places.called(words) and bool(
            self.gazetteer.bridges.called(words)
        )

    def bridge(self, tokens: Sequence[Token]) -> Hexside:
        if tokens[0].type == "PAIR":
            return self._paired(tokens[0])
        bridges = self.gazetteer.bridges
        if not bridges.called(tokens) and (places := self.gazetteer.places.called(tokens)):
            reason = f"No bridge is called {places[0].name}"
            raise self._no_bridge(tokens, reason, places[0].thing)
        return _one(tokens, bridges, "bridge").thing

    def crossing(self, tokens: Sequence[Token]) -> Hexside:
        """A bridge, or any river hexside, since a military bridge may stand there (28.23)."""
        if tokens[0].type == "PAIR":
            side = hexside(*(self._numbered(digits, tokens[0]) for digits in tokens[0].split("/")))
            if side in self.board.river_at:
                return side
            if adjacent(*side):
                raise Unreadable(f"No river runs between {side.low} and {side.high}")
        return self.bridge(tokens)

    def bridges(self, tokens: Sequence[Token]) -> list[Hexside]:
        return [self.bridge(name) for name in _apart(tokens, self.gazetteer.bridges)]

    def _paired(self, token: Token) -> Hexside:
        ends = [self._numbered(digits, token) for digits in token.split("/")]
        if (side := hexside(*ends)) in self.board.bridges:
            return side
        apart = "" if adjacent(*ends) else ", which are not neighbours"
        what = "printed bridge" if side in self.board.river_at else "bridge"
        raise self._no_bridge([token], f"No {what} joins {ends[0]} and {ends[1]}{apart}", ends)

    def _no_bridge(self, tokens: Sequence[Token], reason: str, hexes: Sequence[Hex]) -> Unreadable:
        near = [str(side) for side in self.board.bridges if not set(side).isdisjoint(hexes)]
        return Unreadable(or_else(reason, near))

    def road(self, tokens: Sequence[Token]) -> str:
        return _one(tokens, self.gazetteer.roads, "road").thing


def middle(area: Area) -> Hex:
    """The hex in the middle of an area."""
    return min(area.hexes, key=lambda one: sum(distance(one, other) for other in area.hexes))


def _squashed(id_: str) -> str:
    return id_.translate(_LOOKALIKES)


def _number(id_: str) -> str:
    return re.split("[^0-9/]", id_, maxsplit=1)[0]


def is_same_unit(typed: str, near: str) -> bool:
    """Whether it is safe to offer one for the other. It is not for 55hs and 55, or 57t and 57g."""
    if _squashed(typed) == _squashed(near):
        return True
    one, other = typed.partition("-")[0], near.partition("-")[0]
    return one == other or (min(len(one), len(other)) > 3 and bool(nearest(one, [other])))


def _one(tokens: Sequence[Token], index: Index[T], kind: str) -> Named[T]:
    """The one thing that all of these words name."""
    found = index.called(tokens)
    if len(found) == 1:
        return found[0]
    if found:
        names = listed((named.name for named in found), "or")
        raise Unreadable(f"{quoted(*tokens)} could be the {kind} {names}")
    near = index.near(tokens)
    if not near and (length := index.leading(tokens)):
        name = _one(tokens[:length], index, kind).name
        reason = f"{quoted(*tokens[length:])} does not belong after {name}"
        raise Unreadable(reason)
    reason = or_else(f"The map has no {kind} {quoted(*tokens)}", near[:_MOST_SUGGESTIONS])
    raise Unreadable(reason)


def _apart(tokens: Sequence[Token], index: Index[T]) -> Iterator[Sequence[Token]]:
    """A list cut into its names, each as long as can be, and its hexes or pairs of hexes."""
    for type_, group in groupby(tokens, lambda token: token.type):
        run = list(group)
        while run and type_ != "AND":
            length = _name_length(run, index) if type_ == "WORD" else 1
            yield run[:length]
            del run[:length]


def _name_length(words: Sequence[Token], index: Index[T]) -> int:
    """How many words the next name has. A misspelt name of two words is taken whole."""
    length = index.leading(words)
    if length < 2 <= len(words) and not index.leading(words[1:]):
        two = plain(" ".join(words[:2]))
        if any(" " in key for key in nearest(two, index.spellings)):
            return 2
    return length or 1
