"""The 64 colours of every picture. A fixed palette keeps files small and drawing quick."""

from functools import cache

from PIL import Image

Colour = tuple[int, int, int]

INK = (28, 26, 26)
SLATE = (72, 72, 76)
PEWTER = (104, 104, 106)
GREY = (136, 136, 136)
SILVER = (196, 196, 196)
MIST = (224, 224, 224)
WHITE = (255, 255, 255)
PAPER = (250, 246, 234)

CLEAR = (238, 232, 200)
HILL = (228, 204, 148)
HILLTOP = (212, 180, 120)
CONTOUR = (156, 116, 64)
LIGHT_WOODS = (196, 216, 152)
HEAVY_WOODS = (140, 184, 116)
LIGHT_WOODED_HILL = (188, 192, 116)
HEAVY_WOODED_HILL = (140, 160, 88)
LEAF = (104, 152, 84)
PINE = (60, 108, 64)
STREETS = (212, 196, 184)
ROOF = (140, 80, 64)
GRID = (168, 164, 132)
WATER = (120, 184, 232)
SHORE = (48, 120, 188)
ROAD = (108, 96, 84)
HIGHWAY = (204, 92, 64)

YELLOW = (255, 216, 64)
ORANGE = (244, 140, 32)
RED = (188, 24, 32)
NAVY = (20, 52, 124)
VIOLET = (128, 48, 168)
PINK = (248, 176, 200)
MINT = (144, 228, 176)

SKY = (184, 212, 240)
OLIVE = (216, 228, 176)
MAROON = (116, 20, 36)
PLUM = (104, 36, 100)
RUST = (160, 68, 16)


def _mix(one: Colour, other: Colour, share: float = 0.5) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


_GROUND: tuple[Colour, ...] = (
    *(INK, SLATE, GREY, SILVER, MIST, WHITE, PAPER),
    *(CLEAR, HILL, HILLTOP, CONTOUR, LIGHT_WOODS, HEAVY_WOODS, LIGHT_WOODED_HILL),
    *(HEAVY_WOODED_HILL, LEAF, PINE, STREETS, ROOF, GRID, WATER, SHORE, ROAD, HIGHWAY, YELLOW),
    _mix(CLEAR, GRID, 0.45),
    _mix(HIGHWAY, CLEAR, 0.45),
)
"""The colours that are enough for the bare map."""

COLOURS: tuple[Colour, ...] = (
    *_GROUND,
    *(ORANGE, RED, NAVY, VIOLET, PINK, MINT, SKY, OLIVE, MAROON, PLUM, RUST),
    # The rest smooth the edges where two of those meet.
    _mix(INK, SLATE),
    PEWTER,
    _mix(GREY, SILVER),
    _mix(SILVER, MIST),
    _mix(MIST, WHITE, 0.4),
    _mix(CLEAR, GRID, 0.2),
    _mix(ROAD, GRID),
    _mix(LIGHT_WOODS, HEAVY_WOODS),
    _mix(INK, LIGHT_WOODS, 0.3),
    _mix(INK, LIGHT_WOODS, 0.55),
    _mix(PINE, LEAF),
    _mix(CONTOUR, HILLTOP),
    _mix(WATER, SHORE),
    _mix(SHORE, CLEAR, 0.6),
    _mix(HIGHWAY, CLEAR, 0.75),
    _mix(RED, WHITE, 0.25),
    _mix(RED, WHITE, 0.5),
    _mix(RED, WHITE, 0.8),
    _mix(MAROON, WHITE, 0.45),
    _mix(NAVY, WHITE, 0.3),
    _mix(NAVY, WHITE, 0.6),
    _mix(INK, SKY, 0.3),
    _mix(VIOLET, WHITE),
    _mix(YELLOW, INK, 0.3),
    _mix(YELLOW, WHITE),
    _mix(ROOF, INK, 0.45),
)


_CHANNELS = bytes(channel for colour in COLOURS for channel in colour)


def from_indices(size: tuple[int, int], indices: bytes) -> Image.Image:
    """A picture from one palette index for each pixel."""
    image = Image.frombytes("P", size, indices)
    image.putpalette(_CHANNELS)
    return image


def blank(size: tuple[int, int]) -> Image.Image:
    """A picture of bare paper."""
    image = Image.new("P", size, COLOURS.index(PAPER))
    image.putpalette(_CHANNELS)
    return image


def in_palette(image: Image.Image, *, ground_only: bool = False) -> Image.Image:
    """Convert a picture to the palette. `ground_only` shades coarsely, for a file 10% smaller."""
    if not ground_only:
        return image.quantize(palette=_swatch(len(COLOURS)), dither=Image.Dither.NONE)
    coarse = image.quantize(palette=_swatch(len(_GROUND)), dither=Image.Dither.NONE)
    coarse.putpalette(_CHANNELS)
    return coarse


@cache
def _swatch(colours: int) -> Image.Image:
    image = Image.new("P", (1, 1))
    image.putpalette(_CHANNELS[: 3 * colours])
    image.load()
    return image
