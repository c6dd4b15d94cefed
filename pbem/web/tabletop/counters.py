"""What is printed on the counters. The page draws them, so that they stay sharp and can move."""

from engine.forces import Counter
from engine.hexes import Hex
from engine.view import SeenUnit, View
from pbem.maps.counters.counter import Appearance, appearance_of
from pbem.maps.counters.flags import Flag, flag_sprite, flags_of
from pbem.maps.counters.stacks import RANK_BELOW_COMBAT
from pbem.maps.counters.symbols import symbol
from pbem.maps.drawing.palette import Colour
from pbem.web.tabletop.grid import SCALE
from pbem.web.tabletop.pools import Pictures, Pool

Face = tuple[str, str, bool, tuple[Flag, ...]]
"""What changes in play: a counter's id, its strength as shown, whether it is used, its flags."""


class Counters:
    """Collects the counters that a page shows, and numbers their faces."""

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
        """The number of the picture of each flag that some face carries."""
        carried = {flag for *_, flags in self.faces.things() for flag in flags}
        return {f: self._pictures.number(flag_sprite(f, SCALE)) for f in Flag if f in carried}

    def face(self, unit: SeenUnit, view: View) -> int:
        key = (unit.id, unit.known_steps, unit.last_seen, unit.used, flags_of(unit, view))
        if key not in self._known:
            shown = appearance_of(unit, view)
            self._known[key] = self.faces.number((unit.id, shown.strength, shown.used, shown.flags))
            if unit.id not in self.printed:
                self.printed[unit.id] = self._printed(unit.counter, shown)
        return self._known[key]

    def _printed(self, counter: Counter, shown: Appearance) -> dict[str, object]:
        colours = shown.colours
        frame = symbol(shown.type, 84, 56, colours.symbol, airmobile=shown.airmobile)
        return {
            "side": colours.side,
            "kind": counter.kind.name,
            "formation": counter.formation.name,
            "lesser": RANK_BELOW_COMBAT.get(shown.type, 0),
            "values": shown.values,
            "symbol": self._pictures.number(frame),
            "face": css(colours.face),
            "usedFace": css(colours.used_face),
            "ink": css(colours.type_colour),
        }


def css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
