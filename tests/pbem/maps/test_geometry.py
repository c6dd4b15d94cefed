import pytest

from engine.hexes import hexside, neighbours
from pbem.maps.counters.counter import counter_box
from pbem.maps.drawing.geometry import WHOLE, Box, bends, border, outward
from pbem.maps.drawing.hex_numbers import number_box
from tests.pbem.maps.positions import SCALES, scenario

at_every_scale = pytest.mark.parametrize("scale", SCALES, ids=lambda scale: str(scale.size))


def test_rows_run_south_and_columns_west():
    assert WHOLE.step(2007, 2008) == -52
    assert WHOLE.step(2007, 2106) == 26 + 45j
    assert WHOLE.step(2007, 2107) == -26 + 45j


@at_every_scale
@pytest.mark.parametrize("hex_", [2007, 2107])
def test_neighbours_share_a_side(scale, hex_):
    for other in neighbours(hex_):
        there = [scale.centre(hex_) + end for end in scale.ends(scale.step(hex_, other))]
        back = [scale.centre(other) + end for end in scale.ends(scale.step(other, hex_))]
        assert there == pytest.approx(back[::-1])
        assert abs(scale.step(hex_, other)) == pytest.approx(scale.size, abs=0.5)


@at_every_scale
def test_a_bridge_lies_on_its_hexside(scale):
    for other in neighbours(2007):
        at = scale.bridge(hexside(2007, other)) - scale.centre(2007)
        left, right = scale.ends(scale.step(2007, other))
        assert abs(at - left) + abs(at - right) == pytest.approx(abs(right - left))


@at_every_scale
def test_a_counter_is_clear_of_every_number(scale):
    for hex_ in (2007, *neighbours(2007)):
        assert not counter_box(scale).overlaps(number_box(scale).moved(scale.step(2007, hex_)))


def test_the_border_leaves_out_shared_sides():
    assert len(border({2007, 2008})) == 10


@pytest.mark.parametrize(("hex_", "way"), [(2510, -1j), (7010, 1j), (4001, 1), (4034, -1)])
def test_edges_face_outward(hex_, way):
    assert outward(hex_, scenario().area) == pytest.approx(way)


def test_bends_join_up_from_end_to_end():
    assert bends([0, 2, 2 + 2j]) == [(0, 0, 1), (1, 2, 2 + 1j), (2 + 1j, 2 + 2j, 2 + 2j)]


def test_boxes_that_only_touch_do_not_overlap():
    assert not Box(0, 0, 5, 5).overlaps(Box(5, 0, 9, 5))
    assert Box(0, 0, 5, 5).overlaps(Box(4, 4, 9, 9))
