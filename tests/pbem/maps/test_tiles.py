import zlib
from dataclasses import replace

import pytest

from engine.board import Terrain
from pbem.maps.background import base_map, tiles
from pbem.maps.background.tiles import Tiles
from pbem.maps.drawing.geometry import WHOLE
from tests.pbem.maps.positions import scenario

AREA = frozenset({4018, 4019, 4118})


def picture(store, board=None, area=AREA):
    return store.base(board or scenario().board, area, WHOLE, WHOLE.extent(AREA)).tobytes()


@pytest.fixture
def drawn(monkeypatch):
    """One entry for each tile that had to be drawn."""
    calls, draw = [], base_map.draw_base
    monkeypatch.setattr(base_map, "draw_base", lambda *args: calls.append(args) or draw(*args))
    return calls


def test_a_tile_is_drawn_once_in_memory(drawn):
    store = Tiles(None)
    assert picture(store) == picture(store)
    assert len(drawn) == 1


def test_a_new_process_reads_the_disk(tmp_path, drawn):
    folder = tmp_path / "new" / "maps"
    assert picture(Tiles(folder)) == picture(Tiles(folder), replace(scenario().board))
    assert len(drawn) == 1
    assert [path.suffix for path in folder.iterdir()] == [".tile"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
        lambda data: zlib.compress(b"too short"),
    ],
)
def test_a_damaged_tile_is_drawn_again_and_mended(tmp_path, damage):
    first = picture(Tiles(tmp_path))
    (path,) = tmp_path.iterdir()
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    assert picture(Tiles(tmp_path)) == first
    assert path.read_bytes() == sound


def test_a_folder_that_cannot_be_made_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    assert picture(Tiles(tmp_path / "file" / "maps")) == picture(Tiles(None))


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    first = picture(Tiles(tmp_path))
    (path,) = tmp_path.iterdir()
    path.unlink()
    path.mkdir()
    assert picture(Tiles(tmp_path)) == first
    assert list(tmp_path.iterdir()) == [path]


def test_a_corrected_map_is_drawn_afresh(tmp_path):
    board = scenario().board
    corrections = [
        {},
        {"terrain": {**board.terrain, 4018: Terrain.HEAVY_WOODS}},
        {"hills": board.hills | {4018}},
        {"roads": ()},
        {"rivers": ()},
        {"bridges": {}},
    ]
    pictures = {picture(Tiles(tmp_path), replace(board, **change)) for change in corrections}
    assert len(pictures) == len(corrections)


def test_a_new_drawing_version_is_drawn_afresh(tmp_path, monkeypatch, drawn):
    picture(Tiles(tmp_path))
    monkeypatch.setattr(base_map, "DRAWING_VERSION", base_map.DRAWING_VERSION + 1)
    picture(Tiles(tmp_path), replace(scenario().board))
    assert len(drawn) == 2


def test_memory_is_bounded(monkeypatch, drawn):
    monkeypatch.setattr(tiles, "TILES_IN_MEMORY", 1)
    store = Tiles(None)
    for area in (AREA, AREA - {4118}, AREA):
        picture(store, area=area)
    assert len(drawn) == 3
