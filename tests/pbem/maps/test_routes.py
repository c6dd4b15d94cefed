from engine.events import Exited, Retreated
from engine.forces import Side
from pbem.maps.routes import RouteKind, routes
from tests.pbem.maps.positions import fired, moved


def test_an_interrupted_move_is_one_route():
    (route,) = routes(
        [
            moved("55-1", None, 2516, 2616, quarters=4),
            fired(2616, 2617),
            moved("55-1", 2616, 2715, quarters=6),
            Exited(Side.PACT, ("55-1",), 2715, 3),
        ]
    )
    assert route.hexes == (2516, 2616, 2715)
    assert (route.quarters, route.enters, route.exits) == (6, True, True)


def test_another_unit_or_a_retreat_starts_a_new_route():
    found = routes(
        [
            moved("55-1", 2516, 2616),
            moved("55-2", 2616, 2715, 2816),
            Retreated(Side.PACT, ("55-2",), 2816, 2715),
        ]
    )
    assert [route.way for route in found] == [RouteKind.MOVE, RouteKind.MOVE, RouteKind.RETREAT]


def test_staying_put_is_no_route():
    assert routes([moved("55-1", 2516)]) == []
