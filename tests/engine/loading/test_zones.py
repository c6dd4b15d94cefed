import pytest

from engine.hexes import distance, hexside, row_of
from tests.engine.loading.custom import custom, refusal


def deploying(keys, named=""):
    group = f'{{ forces = [{{ formation = "3m", only = {{ mlrs = 1 }} }}], zone = {keys} }}'
    return custom(f'setup = [{{ side = "nato", stage = "deploy", group = [{group}] }}]\n{named}')


def zone(keys, named=""):
    return deploying(f'{{ text = "here", {keys} }}', named).contingents[0].zones[0].hexes


def blown(stretches):
    return custom(f"blown = [{stretches}]").blown


def test_a_zone_is_cut_to_the_rows_in_play():
    assert zone("hexes = [2401, 2501, 2601]") == {2501, 2601}
    assert {row_of(hex_) for hex_ in zone("rows = [10, 26]")} == {25, 26}


def test_distance_is_measured_on_the_whole_map():
    assert zone('within = 1, of = { city = "Bad Kissingen" }') == {2523, 2524, 2525}


@pytest.mark.parametrize("centre", [2501, 4106, 5533, 7034])
def test_within_agrees_with_the_distance_between_hexes(centre):
    near = {hex_ for hex_ in custom().area if distance(centre, hex_) <= 7}
    assert zone(f"within = 7, of = {{ hexes = [{centre}] }}") == near


def test_the_four_edges_are_the_edge_of_the_play_area():
    edges = {name: zone(f'edge = "{name}"') for name in ("north", "south", "east", "west")}
    assert edges["north"] == set(range(2501, 2534))
    assert edges["south"] == set(range(7001, 7035))
    assert edges["east"] == set(range(2501, 7002, 100))
    assert set().union(*edges.values()) == custom().edge


@pytest.mark.parametrize(
    ("one", "other", "between"),
    [
        (2701, 2503, {2601, 2501, 2502}),
        (2532, 2733, {2533, 2634}),
        (6834, 7033, {6933, 7034}),
        (7002, 6901, {7001}),
        (4634, 4634, set()),
    ],
)
def test_an_edge_range_goes_the_short_way_round(one, other, between):
    assert zone(f"edge_between = [{one}, {other}]") == {one, other} | between
    assert zone(f"edge_between = [{other}, {one}]") == {one, other} | between


def test_the_banks_of_the_main_share_out_the_map():
    north, south = zone('right_bank = "Main"'), zone('left_bank = "Main"')
    assert {5811, 5622, 4533} <= north
    assert {4106, 7018, 4634} <= south
    assert south == custom().area - north


def test_a_road_is_on_neither_of_its_sides():
    sides = [zone(f'side_of = {{ road = "E5" }}, containing = {hex_}') for hex_ in (4106, 7018)]
    road = zone('road = "E5"')
    assert sum(map(len, (*sides, road))) == len(custom().area)
    assert road.union(*sides) == custom().area


def test_a_part_of_a_road_runs_either_way():
    assert zone('road = "A7", between = [4121, 3821]') == {3821, 3921, 4021, 4121}


def test_zones_combine():
    named = "zones = { a = { hexes = [3001, 3002] }, b = { hexes = [3002, 3003] } }"
    assert zone('any_of = ["a", "b"]', named) == {3001, 3002, 3003}
    assert zone('all_of = ["a", "b"]', named) == {3002}
    assert zone('all_of = ["a"], except = ["b"]', named) == {3001}
    assert zone('city = "Würzburg", left_bank = "Main"') == {5723, 5823, 5921}


def test_stretches_combine():
    first, second, third = hexside(2902, 3002), hexside(2905, 3006), hexside(3214, 3314)
    assert blown('{ river = "Main", between = [3214, 2902] }') == {first, second, third}
    assert blown('{ river = "Main", in = { rows = [29, 30] } }') == {first, second}
    assert blown('{ river = "Lauer" }, { in = { hexes = [2902, 3002] } }') == {first}
    assert blown('{ except = [{ river = "Main", between = [2902, 2902] }] }') == (
        set(custom().bridges) - {first}
    )


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("hexes = [1001]", ": No hex in play fits this zone."),
        ('edge = "north", city = "Würzburg"', ": No hex in play fits this zone."),
        ("hexes = [4134]", ".hexes: 4134 is off the map."),
        ("hexes = 4106", ".hexes: Write a list in square brackets, not 4106."),
        ("rows = [50, 40]", ".rows: Write two rows from 10 to 70, the northern one first."),
        ("rows = [50]", ".rows: Write a list of at least 2, not a list of 1."),
        ('city = "Wurzburg"', '.city: There is no city "Wurzburg". Did you mean "Würzburg"?'),
        ('city = "Volkach"', ".city: Volkach is a town, not a city. Write `hexes = [4610]`"),
        (
            "edge_between = [2501, 2540]",
            ".edge_between: 2540 is not on the edge of the play area. Name a hex that is; "
            "with these `rows`, its corners are 2501, 2533, 7001, 7034.",
        ),
        ('city = "Paris"', '.city: There is no city "Paris". Use one of: Würzburg, Schweinfurt,'),
        ('edge = "top"', '.edge: Write "north", "south", "east" or "west", not "top".'),
        ("edge_between = [1001, 2501]", ".edge_between: 1001 is not on the edge of the play area."),
        ('left_bank = "Wern"', ".left_bank: The Wern does not cut the map in two."),
        ('road = "A7", between = [3821, 3822]', ".between: 3822 is not on the road A7."),
        ("between = [3821, 3822]", ": `between` goes with `road`."),
        ("within = 3", ": `within` goes with `of`."),
        ('side_of = { road = "A70" }, containing = 7018', ".side_of: This does not cut the map"),
        ('side_of = { road = "E5" }, containing = 5001', ".containing: 5001 is on the line."),
        ('any_of = [{ edge = "north" }, "rear"]', '.any_of[2]: There is no zone "rear". None is'),
        ("except = [{ hexs = [4106] }]", ".except[1].hexs: No such key belongs here. Did you mean"),
    ],
)
def test_a_fault_in_a_zone_is_named(keys, message):
    assert refusal(zone, keys).startswith(f"test.toml: setup[1].group[1].zone{message}")


def test_a_zone_for_players_needs_a_text():
    message = refusal(deploying, '"a"', "zones.a.hexes = [4106]")
    assert message.startswith("test.toml: zones.a.text: Players are told of this zone.")


def test_a_zone_cannot_be_made_from_itself_even_if_it_is_never_used():
    message = refusal(custom, 'zones = { a = { any_of = ["b"] }, b = { within = 1, of = "a" } }')
    assert message.startswith('test.toml: zones.b.of: The zone "a" is made from itself.')


@pytest.mark.parametrize(
    ("stretch", "message"),
    [
        ('river = "main"', '[1].river: There is no river "main". Did you mean "Main"?'),
        ('river = "Main", between = [2902, 4106]', "[1].between: 4106 is not beside the Main."),
        ("between = [2902, 5413]", "[1]: `between` goes with `river`."),
        ('river = "Main", between = [2901, 3001]', ": There is no bridge on this stretch."),
        ('river = "Lauer"', ": No river hexside in play fits this."),
    ],
)
def test_a_fault_in_a_stretch_is_named(stretch, message):
    assert refusal(blown, f"{{ {stretch} }}").startswith(f"test.toml: blown{message}")
