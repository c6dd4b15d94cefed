import pytest

from engine.board import RoadKind, Terrain
from engine.hexes import hexside, neighbours
from engine.loading.board import load_board
from tests.engine.loading.custom import edited, packaged, refusal


@pytest.fixture(scope="module")
def board():
    return load_board(packaged().map)


def test_the_grid_has_2044_hexes_and_odd_rows_are_short(board):
    assert len(board.terrain) == 2044
    assert {1001, 1034, 1133, 7034} <= board.terrain.keys()
    assert 1134 not in board.terrain


def test_the_last_letter_of_a_row_is_column_one(board):
    assert (board.terrain[1001], 1001 in board.hills) == (Terrain.CLEAR, False)
    assert (board.terrain[1034], 1034 in board.hills) == (Terrain.LIGHT_WOODS, True)
    assert (board.terrain[3529], 3529 in board.hills) == (Terrain.TOWN, True)


def test_places_are_where_the_rulebook_puts_them(board):
    sizes = {name: len(hexes) for name, hexes in board.cities.items()}
    assert sizes == {"Würzburg": 9, "Schweinfurt": 8, "Bad Kissingen": 3, "Kitzingen": 2}
    assert board.place_at[4106] == "Gerolzhofen"
    assert board.place_at[5811] == "Kitzingen"


def test_the_credit_names_geonames_and_its_licence(board):
    assert "GeoNames, CC BY 4.0" in board.credit
    assert "not the published map" in board.credit


@pytest.mark.rule("8.17")
def test_a_bridge_stands_wherever_a_road_crosses_a_river(board):
    assert board.bridges.keys() == board.river_at.keys() & board.road_at.keys()
    assert len(board.bridges) == 57


def test_main_bridges_are_named_and_in_downstream_order(board):
    main = [bridge for bridge in board.bridges.values() if bridge.river == "Main"]
    assert len(main) == 22
    assert all(bridge.name for bridge in main)
    named_hexes = (3002, 5211, 5413, 6011, 6017, 6019, 5624)
    touched = [hex_ for bridge in main for hex_ in bridge.hexside if hex_ in named_hexes]
    assert tuple(touched) == named_hexes
    assert [river.name for river in board.rivers if river.main] == ["Main"]


def test_the_roads_are_one_net(board):
    reached, waiting = set(), [4106]
    while waiting:
        reached.add(hex_ := waiting.pop())
        joined = {near for near in neighbours(hex_) if hexside(hex_, near) in board.road_at}
        waiting += joined - reached
    assert reached == board.road_in.keys()


def test_the_named_autobahn_hexes_are_autobahn(board):
    for hex_ in (3201, 3301, 3821, 2531, 2333, 5001, 6434, 7008, 6011):
        assert board.road_in[hex_] is RoadKind.AUTOBAHN


def test_the_edge_roads_of_the_example_in_19_27(board):
    assert [hex_ for hex_ in range(4001, 4802, 100) if hex_ in board.road_in] == [4001, 4401, 4801]


def test_a_new_road_brings_its_bridge():
    board = edited("map", "[paths.road]", '[paths.road]\nFerry = "4415 4414"').board
    assert board.bridges[hexside(4414, 4415)].river == "Main"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("last_row = 70", "last_row = 10", "grid.last_row: Write a row south of first_row, 10."),
        ("last_row = 70", "last_row = 69", "terrain.70: Name a row of the grid, 10 to 69."),
        ("last_row = 70", "last_row = 71", "terrain.71: This row has 0 letters. Write 33,"),
        ('10 = "L H', '10 = "H', "terrain.10: This row has 33 letters. Write 34,"),
        ('10 = "L H', '10 = "x H', 'terrain.10: There is no terrain for 1034 in the letter "x".'),
        ('"clear", hill', '"swamp", hill', 'legend.".".terrain: Write "clear", "light woods",'),
        ('"5711 5811"', '"5711"', "cities: 5811 is city in [terrain] but has no name."),
        ('"5711 5811"', '"5711 5811 5812"', "cities.Kitzingen: 5812 is clear in [terrain], not"),
        ('"5711 5811"', '"5711 5811 5622"', "cities.Kitzingen: 5622 is already in Würzburg."),
        ('"5711 5811"', '"5711, 5811"', 'cities.Kitzingen: "5711," is not a hex.'),
        ('"Aub" = "1005"', '"Aub" = "1134"', "towns.Aub: 1134 is off the map."),
        ('"Aub" = "1005"', '"Aub" = ""', "towns.Aub: This has no hexes."),
        ('"Aub" = "1005"', '"Aub" = 1005', "towns.Aub: Write text in quotes, not 1005."),
        ('"Aub" =', '"Kitzingen" =', "towns.Kitzingen: A city has this name too."),
        ("2901/3001 ", "2901-3001 ", 'rivers["Main"].hexsides: "2901-3001" is not a hexside.'),
        ("2901/3001 ", "2901/3005 ", 'rivers["Main"].hexsides: 2901 and 3005 share no side.'),
        ("2901/3002 ", "", 'rivers["Main"].hexsides: The river breaks between 2901/3001 and'),
        ("2901/3002 ", "3002/2901 ", 'rivers["Main"].hexsides: The river breaks between'),
        ("2919/2819", "2901/3001", 'rivers["Wern"].hexsides: 2901/3001 is already on the Main.'),
        ('name = "Wern"', 'name = "Main"', 'rivers["Main"]: Two rivers have this name.'),
        ("3301 3302 3303", "3301 3303", "paths.autobahn.A70: 3301 and 3303 are not adjacent."),
        ('"4033 4034"', '"4033"', 'paths.road."Karsbach - 4034": A path of one hex'),
        ('"Karsbach - 4034"', "A7", "paths.road.A7: [paths.autobahn] has this name too."),
        ("[paths.highway]", "[paths.rail]", 'paths.rail: Write "autobahn", "highway" or "road",'),
        ('"2902/3002" =', '"2901/3001" =', 'bridge_names."2901/3001": No path crosses a river'),
        ('= "Obertheres"', '= "Haßfurt"', 'bridge_names."2905/3006": This bridge or its name'),
    ],
)
def test_a_fault_in_the_map_is_named(old, new, message):
    assert refusal(edited, "map", old, new).startswith(f"map.toml: {message}")
