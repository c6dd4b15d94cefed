from pbem.maps.drawing.palette import COLOURS, from_indices, in_palette


def test_each_of_64_colours_survives_a_trip_through_rgb():
    indices = bytes(range(len(COLOURS)))
    assert len(indices) == 64
    assert in_palette(from_indices((64, 1), indices).convert("RGB")).tobytes() == indices
