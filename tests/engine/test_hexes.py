import pytest

from engine.hexes import adjacent, distance, hexside, neighbours


@pytest.mark.example("hex-neighbours")
@pytest.mark.rule("11.66")
def test_the_six_hexes_around_one_in_an_even_row():
    assert neighbours(2007) == (1906, 1907, 2006, 2008, 2106, 2107)


def test_the_six_hexes_around_one_in_an_odd_row():
    assert neighbours(2107) == (2007, 2008, 2106, 2108, 2207, 2208)


@pytest.mark.parametrize("centre", [4019, 4119])
def test_adjacency_is_mutual_and_a_hex_is_not_next_to_itself(centre):
    assert all(adjacent(other, centre) for other in neighbours(centre))
    assert not adjacent(centre, centre)


@pytest.mark.rule("5.14", "13.41")
@pytest.mark.parametrize("centre", [4020, 4120])
def test_distance_is_the_fewest_steps_between_two_hexes(centre):
    ring, seen = {centre}, {centre}
    for steps in range(13):
        assert len(ring) == max(1, 6 * steps)
        assert {distance(centre, hex_) for hex_ in ring} == {steps}
        assert {distance(hex_, centre) for hex_ in ring} == {steps}
        ring = {other for hex_ in ring for other in neighbours(hex_)} - seen
        seen |= ring


def test_a_hexside_is_the_same_from_either_end():
    assert hexside(4019, 3919) == hexside(3919, 4019)
    assert str(hexside(4019, 3919)) == "3919/4019"
