"""The base map in square tiles, each drawn when first needed and kept on disk and in memory."""

import hashlib
import logging
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

import PIL
from PIL import Image, features

from engine.board import Board
from engine.hexes import Hex
from pbem.maps.background import base_map
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import Box, Scale

log = logging.getLogger(__name__)

TILE = 512
TILES_IN_MEMORY = 56
"""How many tiles are kept in memory. At a byte a pixel they take 14 MiB."""


@dataclass(frozen=True)
class _Sheet:
    """One play area at one scale. Sheets that look the same are equal."""

    key: str
    board: Board = field(compare=False)
    area: frozenset[Hex] = field(compare=False)
    scale: Scale = field(compare=False)


class Tiles:
    """The cache of tiles. With no folder, or one that cannot be used, it is in memory only."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._tile = lru_cache(maxsize=TILES_IN_MEMORY)(self._fetch)

    def base(self, board: Board, area: frozenset[Hex], scale: Scale, window: Box) -> Image.Image:
        """A new picture of this part of the base map, in the palette."""
        sheet, tiles = _survey(board, area, scale)
        image = palette.blank(window.size)
        for box in tiles:
            if box.overlaps(window):
                image.paste(self._tile(sheet, box), box.moved(-window.origin)[:2])
        return image

    def _fetch(self, sheet: _Sheet, box: Box) -> Image.Image:
        path = self._folder and self._folder / f"{sheet.key}-{box.left}-{box.top}.tile"
        if path and (stored := _read(path, box)):
            return stored
        tile = base_map.draw_base(sheet.board, sheet.area, sheet.scale, box)
        if path:
            _write(path, tile)
        return tile


@lru_cache(maxsize=32)
def _survey(board: Board, area: frozenset[Hex], scale: Scale) -> tuple[_Sheet, list[Box]]:
    content = (
        (base_map.DRAWING_VERSION, PIL.__version__, features.version("freetype2")),
        (palette.COLOURS, scale, TILE),
        (sorted(board.terrain.items()), sorted(board.hills), board.rivers, board.roads),
        (sorted(board.bridges), sorted(area)),
    )
    key = hashlib.sha256(repr(content).encode()).hexdigest()[:24]
    whole = scale.extent(area)
    tiles = [
        Box(left, top, min(left + TILE, whole.right), min(top + TILE, whole.bottom))
        for top in range(whole.top, whole.bottom, TILE)
        for left in range(whole.left, whole.right, TILE)
    ]
    return _Sheet(key, board, area, scale), tiles


def _read(path: Path, box: Box) -> Image.Image | None:
    """Read a cached tile. None if the file is missing or damaged, which zlib's checksum tells."""
    try:
        indices = zlib.decompress(path.read_bytes())
    except (OSError, zlib.error):
        return None
    whole = len(indices) == box.width * box.height
    return palette.from_indices(box.size, indices) if whole else None


def _write(path: Path, tile: Image.Image) -> None:
    """Cache a tile. Other processes share the folder, so it appears whole or not at all."""
    draft = path.with_suffix(f".{uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(zlib.compress(tile.tobytes(), 3))
        draft.replace(path)
    except OSError as error:
        log.info("Cannot cache the map in %s: %s", path.parent, error)
        with suppress(OSError):
            draft.unlink()
