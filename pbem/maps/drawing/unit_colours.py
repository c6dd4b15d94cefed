"""The colours that tell whose counter is whose (2.32, 2.33).

NATO's are pale with dark type and round corners, the Pact's dark with white type and square
corners, so that the sides can be told apart without seeing colour.
"""

from dataclasses import dataclass
from functools import lru_cache

from engine.forces import Forces, Formation, Side
from pbem.maps.drawing import palette
from pbem.maps.drawing.palette import Colour

SIDE_COLOURS = {Side.NATO: palette.NAVY, Side.PACT: palette.RED}

_NATIONS = {"us": palette.OLIVE, "ca": palette.HILL}
_DIVISIONS = (palette.RED, palette.PLUM, palette.RUST, palette.MAROON, palette.VIOLET)
_SYMBOLS = (palette.YELLOW, palette.MINT, palette.PINK, palette.WATER, palette.ORANGE)


@dataclass(frozen=True)
class UnitColours:
    side: Side
    face: Colour
    """The background: by nation for NATO, and by division for the Pact."""
    symbol: Colour = palette.WHITE
    """The symbol's fill: by brigade or regiment, and white for independent units."""

    @property
    def type_colour(self) -> Colour:
        return palette.INK if self.side is Side.NATO else palette.WHITE

    @property
    def used_face(self) -> Colour:
        """The colour of a used counter's stripes. Black would not show on the darkest faces."""
        if self.side is Side.NATO:
            return palette.GREY
        return palette.PEWTER if self.face in (palette.PLUM, palette.MAROON) else palette.INK


PLAIN = {
    Side.NATO: UnitColours(Side.NATO, palette.SKY),
    Side.PACT: UnitColours(Side.PACT, palette.RED),
}


@lru_cache(maxsize=512)
def colours_of(formation: Formation, forces: Forces) -> UnitColours:
    friends = [other for other in forces.formations.values() if other.side is formation.side]
    if formation.side is Side.NATO:
        face = _NATIONS.get(formation.nation, palette.SKY)
    else:
        divisions = list(dict.fromkeys(other.division for other in friends))
        face = _DIVISIONS[divisions.index(formation.division) % len(_DIVISIONS)]
    if formation.independent:
        return UnitColours(formation.side, face)
    peers = [
        other.id
        for other in friends
        if other.division == formation.division and not other.independent
    ]
    return UnitColours(formation.side, face, _SYMBOLS[peers.index(formation.id) % len(_SYMBOLS)])
