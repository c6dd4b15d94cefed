"""The orders of the Advanced Game: what they mean, and what their errors say."""

import pytest

from engine import orders as o
from engine.decisions import Task, Topic
from engine.forces import Altitude, FlightMode
from engine.hexes import hexside
from pbem.catalog import Catalog
from pbem.language.writer import write_order

BOARD = Catalog().scenario("31.6").board
VOLKACH = next(side for side, bridge in BOARD.bridges.items() if bridge.name == "Volkach")
TO_5520 = o.Area((5520,))


def group(*names, without=()):
    return o.Group(names, without)


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("form ah64-1 steps 0", o.Regroup("ah64-1", 0)),
        ("form 57-2 steps 3", o.Form("57-2", 3)),
        ("activate 39g with 207", o.Activate("39g", "207")),
        ("jam", o.Jam()),
        ("jam with 39g-hq", o.Jam("39g-hq")),
        ("jam 55 with 3m-hq", o.Jam("3m-hq", regiment="55")),
        ("jam Werneck", o.Jam(hex=4019)),
        ("strike 4018 with mi24-1, 8ga-a1", o.Strike(4018, group("8ga-a1"), "mi24-1")),
        ("strike on Werneck with mi24-1", o.Strike(4019, helicopter="mi24-1")),
        (
            "strike 4018 with all and mi24-1 except 8ga",
            o.Strike(4018, group(o.ALL, without=("8ga",)), "mi24-1"),
        ),
        ("strike 4018 air", o.Strike(4018, air=True)),
        ("strike 4018 air 2 overdraw", o.Strike(4018, air=True, points=2, overdraw=True)),
        ("strike 4018 with ah64-1 air", o.Strike(4018, helicopter="ah64-1", air=True)),
        ("gas 4018 non-persistent", o.Gas(4018, persistent=False)),
        ("gas persistent 4018", o.Gas(4018, persistent=True)),
        ("cover", o.Send(Topic.COVER)),
        (
            "heli mi24-1 steps 3 stand-off",
            o.Send(Topic.HELI, "mi24-1", FlightMode.STANDOFF, steps=3),
        ),
        ("air bombing low", o.Send(Topic.AIR, None, FlightMode.BOMBING, Altitude.LOW)),
        ("flak 0 on air", o.Flak(0, "air")),
        ("standing flak max 2", o.Standing(o.Flak(2, at_most=True))),
        ("abort lose", o.Abort(whole=False)),
        ("lose infantry first", o.Kill(("infantry",), True, Topic.LOSE)),
        ("disrupt", o.AtHex(Topic.DISRUPT)),
        ("shoot with mi24-1", o.Choose(Topic.SHOOT, group("mi24-1"))),
        ("fly 207-1 to 5520", o.Fly(group("207-1"), o.Route(goal=TO_5520))),
        (
            "move 207-1 by air to 5520",
            o.Move(Topic.MOVE, group("207-1"), o.Route(goal=TO_5520, by_air=True)),
        ),
        ("build 5413/5412", o.Build(hexside(5413, 5412))),
        ("build Volkach with 3m-e1", o.Work(Task.BUILD, bridge=VOLKACH, unit="3m-e1")),
        ("demolish Volkach", o.Work(Task.DEMOLISH, bridge=VOLKACH)),
        ("dig 4018", o.AtHex(Topic.DIG, 4018)),
        ("dig at 4018 with 3m-e1", o.Work(Task.DIG, 4018, unit="3m-e1")),
        ("lay dummy mines at 4018", o.Lay(4018, dummy=True)),
        ("lay dummy mines 4018 with 3m-e1", o.Work(Task.LAY_DUMMY, 4018, unit="3m-e1")),
        ("sweep at 4018", o.Work(Task.SWEEP, 4018)),
        ("standing engineer never", o.Standing(topic=Topic.ENGINEER, mode=o.Mode.NEVER)),
        ("cancel next engineering", o.Cancel(moment=o.Moment.ENGINEERING)),
    ],
)
def test_a_line_gives_its_order(read_advanced, line, order):
    assert [each.order for each in read_advanced(line).lines] == [order]


@pytest.mark.parametrize(
    ("order", "line"),
    [
        (o.Work(Task.DIG, 4018), "dig 4018"),
        (o.Work(Task.LAY, 4018), "lay mines at 4018"),
        (o.Work(Task.BUILD, bridge=VOLKACH), "build Volkach"),
    ],
)
def test_work_for_any_engineer_is_written_without_with(order, line):
    assert write_order(order, BOARD) == line


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("strike 4018", "needs `with` and guns or a helicopter, or else `air`"),
        ("strike 4018 with mi24-1 mi24-2", "one helicopter counter"),
        ("strike 4018 with all 8ga-a1", "`all` is every gun"),
        ("strike 4018 air except 8ga", "names none"),
        ("strike 4018 air 0", "from 1 up"),
        ("heli 35-1", "not a helicopter counter"),
        ("air low high", "both `low` and `high`"),
        ("standing cover never for ah64-1", "no helicopter"),
        ("fly 207-1", "a place to land"),
        ("march 207-1 by air", "a place to land"),
        ("fly 207-1 to 5520 via 4018", "takes no `via`"),
        ("march 207-1 from 1001 to 5520 by air", "takes no `from`"),
        ("form 57-2 steps 0", "from 1 up"),
        ("standing strike ask", "cannot be set to `ask`"),
    ],
)
def test_errors_that_do_not_guess(read_advanced, line, cause):
    [error] = read_advanced(line).errors
    assert cause in error.reason
    assert error.fix == ()


@pytest.mark.parametrize(
    "line",
    [
        "march ah64-1 to 4120",
        "fly ah64-1 to 4120",
        "place ah64 at 4120",
        "assault 4019 with 55 mi24-1",
        "support mi24-1",
        "guns ah64-1 on 3919",
        "fire with mi24-1",
        "interdict 4118 with mi24-1",
        "split ah64-1 into ah64-2 steps 1",
        "kill mi24-1",
        "reach ah64-1",
    ],
)
def test_a_helicopter_in_another_order_is_told_its_use(read_advanced, line):
    [error] = read_advanced(line).errors
    assert "is a helicopter" in error.reason
    assert "`heli`, `cover` or `strike`" in error.reason
    assert error.fix == ()
