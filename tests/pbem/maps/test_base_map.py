from PIL import ImageChops

from pbem.maps.background.base_map import draw_base
from pbem.maps.drawing import palette
from pbem.maps.drawing.geometry import WHOLE, Box, pixel
from tests.pbem.maps.positions import scenario


def base(box, of="20.1"):
    return draw_base(scenario(of).board, scenario(of).area, WHOLE, box).convert("RGB")


def colours_at(point, radius=2, of="20.1"):
    image = base(Box.around([complex(*pixel(point))], radius), of)
    return {colour for _, colour in image.getcolors()}


def test_parts_drawn_apart_fit_without_a_seam():
    box = WHOLE.extent([5430, 6022])
    part = Box(box.left + 131, box.top + 77, box.right - 100, box.bottom - 53)
    difference = ImageChops.difference(base(box).crop(part.moved(-box.origin)), base(part))
    unlike = difference.width * difference.height - difference.convert("L").histogram()[0]
    assert unlike <= 3  # Pillow may round a shape that the edge cuts differently


def test_the_main_runs_along_its_first_and_last_hexsides():
    main = next(river for river in scenario().board.rivers if river.main)
    for banks in (main.banks[0], main.banks[40], main.banks[-1]):
        assert palette.WATER in colours_at(WHOLE.middle(banks))


def test_a_road_runs_off_the_edge_of_the_map():
    assert palette.YELLOW in colours_at(WHOLE.centre(6434) - 22)


def test_only_the_play_area_is_drawn():
    schweinfurt = WHOLE.centre(3215)
    assert palette.STREETS in colours_at(schweinfurt, 26)
    assert colours_at(schweinfurt, 26, of="20.4") == {palette.PAPER}
