"""Pictures of views that the engine made."""

import pytest

from engine.advice.reach import reach
from engine.forces import Side
from engine.game import Game
from engine.orders import Line
from pbem.language.reader import read_orders
from tests.pbem.maps.positions import opened, scenario


def orders(text, of="20.1"):
    reading = read_orders(text, scenario(of).board, scenario(of).forces)
    assert not reading.errors
    return reading.lines


def accept_offer(game):
    side = game.awaited
    offered = [Line(order) for order in game.briefing(side).question.offered]
    assert game.submit(side, offered).played


def after_set_up(first, second):
    game = Game.start(scenario(), b"seed")
    accept_offer(game)
    assert game.submit(Side.PACT, orders("plan all march")).played
    placing = f"place 35-1 at 4019 {first}\nplace 35-2 at 4020 {second}\nplace rest\nend"
    assert game.submit(Side.NATO, orders(placing)).played
    return game


def pictures(painter, game, side):
    briefing = game.briefing(side)
    return [
        painter.whole(briefing.view, briefing.events),
        painter.action(briefing.view, briefing.events),
        painter.around(briefing.view, 4019),
    ]


def test_hidden_steps_and_dummies_leave_no_trace_in_the_enemys_pictures(painter):
    one, other = after_set_up("steps 1", "steps 3"), after_set_up("steps 4", "dummy")
    assert pictures(painter, one, Side.PACT) == pictures(painter, other, Side.PACT)
    own = zip(pictures(painter, one, Side.NATO), pictures(painter, other, Side.NATO), strict=True)
    assert all(mine != other for mine, other in own)


def after_laying(real, dummy):
    game = Game.start(scenario("31.3"), b"seed")
    mail = f"place rest\nend\ndig none\nlay mines at {real}\nlay dummy mines at {dummy}\nlay none"
    assert game.submit(Side.NATO, orders(mail, "31.3")).played
    assert set(game.view(Side.PACT).markers.mines) == {real, dummy}
    return game


def test_which_minefield_is_the_dummy_leaves_no_trace_in_the_enemys_pictures(painter):
    games = after_laying(3919, 3920), after_laying(3920, 3919)
    for side, different in ((Side.PACT, 1), (Side.NATO, 2)):
        assert len({painter.around(game.view(side), 4019) for game in games}) == different


def test_reach_and_plan_draw_what_the_engine_works_out(painter):
    game = after_set_up("steps 1", "steps 3")
    assert len(painter.reach(reach(game.view(Side.NATO), "35-1"))) < 900_000
    plans = [
        game.dry_run(Side.PACT, orders(f"activate 20g\nmarch 55 to {hex_}\nend"))
        for hex_ in (2715, 2816)
    ]
    assert not any(plan.verdict.errors for plan in plans)
    assert painter.plan(plans[0]) != painter.plan(plans[1])


@pytest.mark.parametrize("id_", ["20.1", "20.2", "20.3", "20.4"])
def test_both_sides_get_a_small_first_picture(painter, id_):
    game = Game.start(scenario(id_), b"seed")
    for side in Side:
        png = painter.action(game.view(side), game.briefing(side).events)
        assert opened(png).mode == "P"
        assert len(png) < 250_000
