"""What is drawn over the base map, tried on a blank canvas."""

from itertools import combinations

import pytest
from PIL import Image, ImageStat

from engine.forces import Side, UnitType
from pbem.maps import palette
from pbem.maps.canvas import Canvas
from pbem.maps.counters import counter, counter_box, print_of
from pbem.maps.fights import list_fights, number_fights
from pbem.maps.geometry import SCALES, WHOLE
from pbem.maps.liveries import livery
from pbem.maps.names import draw_names
from pbem.maps.numbers import number_box
from pbem.maps.situation import fights
from pbem.maps.stacks import draw_stacks
from pbem.maps.symbols import symbol
from tests.pbem.maps.positions import crowd, fired, scenario, unit, view

at_every_scale = pytest.mark.parametrize("scale", SCALES, ids=lambda scale: str(scale.size))
BLANK = (1, 2, 3)


class Recorder(Canvas):
    def __init__(self, scale, corners=(5026, 6018)):
        window = scale.extent(corners)
        super().__init__(Image.new("RGB", window.size, BLANK), scale, window, scenario().area)
        self.taken = []

    def put_on_top(self, sprite, at):
        self.put(sprite, at)

    def take(self, box):
        self.taken.append(box)
        super().take(box)


@at_every_scale
def test_counters_names_and_fights_never_cover_a_hex_number(scale):
    canvas = Recorder(scale)
    position, events = crowd()
    draw_stacks(canvas, position)
    draw_names(canvas, scenario().board)
    strips = [number_box(scale).moved(centre) for centre in canvas.hexes.values()]
    for strip in filter(canvas.window.encloses, strips):
        under = canvas.image.crop(strip.moved(-canvas.window.origin))
        assert [colour for _, colour in under.getcolors(10_000)] == [BLANK]
    canvas.taken.clear()
    number_fights(canvas, fights(events))
    assert len(canvas.taken) >= 10
    assert not any(box.overlaps(strip) for box in canvas.taken for strip in strips)
    assert not any(one.overlaps(other) for one, other in combinations(canvas.taken, 2))


def test_every_place_on_an_empty_map_is_named_and_no_names_collide():
    game = scenario()
    canvas = Recorder(WHOLE, game.area)
    draw_names(canvas, game.board)
    places = {name for hex_, name in game.board.place_at.items() if hex_ in game.area}
    assert len(canvas.taken) > len(places)
    assert not any(one.overlaps(other) for one, other in combinations(canvas.taken, 2))


@pytest.mark.parametrize(
    ("scale", "height", "spread"), [(WHOLE, 2, 1), (SCALES[0], 3, 0), (SCALES[0], 9, 2)]
)
def test_a_stack_too_tall_for_its_hex_is_spread_out_below(scale, height, spread):
    ids = list(scenario().forces.counters)[:height]
    assert len(draw_stacks(Recorder(scale), view(*(unit(id_, 5522) for id_ in ids)))) == spread


def test_fights_on_one_hex_share_a_badge_and_those_out_of_view_are_only_listed():
    canvas, fought = Recorder(WHOLE), fights([fired(5522), fired(2602), fired(5522)])
    number_fights(canvas, fought)
    (badge,) = canvas.taken
    assert badge.holds(WHOLE.centre(5522))
    assert len(list_fights(canvas, fought)) == 2


def test_each_type_of_unit_has_its_own_symbol():
    symbols = {symbol(type_, 20, 14, palette.WHITE).image.tobytes() for type_ in UnitType}
    assert len(symbols) == len(UnitType)


@pytest.mark.parametrize("of", ["20.1", "20.2", "20.4", "31.6"])
def test_the_sides_differ_in_shade_as_well_as_hue(of):
    forces = scenario(of).forces
    shades = {Side.NATO: [], Side.PACT: []}
    for id_, printed in forces.counters.items():
        for used in (False, True):
            shown = print_of(unit(id_, 5522, of=of, used=used), view(of=of))
            grey = counter(shown, WHOLE, counter_box(WHOLE)).image.convert("L")
            shades[printed.side].append(ImageStat.Stat(grey).median[0])
    assert max(shades[Side.PACT]) + 40 < min(shades[Side.NATO])


def test_each_pact_division_of_the_largest_scenario_has_its_own_colour():
    forces = scenario("31.6").forces
    pact = [each for each in forces.formations.values() if each.side is Side.PACT]
    assert len({livery(each, forces).face for each in pact}) == len({e.division for e in pact}) == 5
