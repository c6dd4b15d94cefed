"""What is printed on the counters. The page draws them, so that they stay sharp and can move."""

from engine.forces import Counter
from engine.hexes import Hex
from engine.view import SeenUnit, View
from pbem.maps.counters.counter import Print, print_of
from pbem.maps.counters.flags import Flag, flag_sprite, flags_of
from pbem.maps.counters.stacks import LESSER
from pbem.maps.counters.symbols import symbol
from pbem.maps.drawing.palette import Colour
from pbem.web.tabletop.grid import SCALE
from pbem.web.tabletop.pools import Pictures, Pool

Face = tuple[str, str, bool, tuple[Flag, ...]]
"""What changes in play: a counter's id, its strength as shown, whether it is used, its flags."""


class Counters:
    def __init__(self, pictures: Pictures) -> None:
        self.faces: Pool[Face] = Pool()
        self.printed: dict[str, dict[str, object]] = {}
        self._pictures = pictures
        self._known: dict[object, int] = {}

    def stacks(self, view: View) -> dict[Hex, list[int]]:
        """The numbers of the faces in each hex, from the top."""
        stacks: dict[Hex, list[int]] = {}
        for unit in view.units:
            if unit.hex in view.scenario.area:
                stacks.setdefault(unit.hex, []).append(self.face(unit, view))
        return stacks

    def flags(self) -> dict[Flag, int]:
        """The picture of each that a face carries."""
        carried = {flag for *_, flags in self.faces.things() for flag in flags}
        return {f: self._pictures.number(flag_sprite(f, SCALE)) for f in Flag if f in carried}

    def face(self, unit: SeenUnit, view: View) -> int:
        key = (unit.id, unit.steps, unit.last_seen, unit.used, flags_of(unit, view))
        if key not in self._known:
            shown = print_of(unit, view)
            self._known[key] = self.faces.number((unit.id, shown.strength, shown.used, shown.flags))
            if unit.id not in self.printed:
                self.printed[unit.id] = self._printed(unit.counter, shown)
        return self._known[key]

    def _printed(self, counter: Counter, shown: Print) -> dict[str, object]:
        livery = shown.livery
        frame = symbol(shown.type, 84, 56, livery.symbol, airmobile=shown.airmobile)
        return {
            "side": livery.side,
            "kind": counter.kind.name,
            "formation": counter.formation.name,
            "lesser": LESSER.get(shown.type, 0),
            "values": shown.values,
            "symbol": self._pictures.number(frame),
            "face": css(livery.face),
            "usedFace": css(livery.used_face),
            "ink": css(livery.type_colour),
        }


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
