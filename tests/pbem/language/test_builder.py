"""What each form of order means."""

import pytest

from engine import orders as o
from engine.decisions import Activity, Topic
from engine.hexes import hexside
from pbem.language import requests as r

WUERZBURG = o.Area((5622, 5623, 5721, 5722, 5723, 5821, 5822, 5823, 5921), "Würzburg")
VOLKACH, DETTELBACH = hexside(4611, 4610), hexside(5413, 5412)
HASSFURT, BERGRHEINFELD = hexside(2902, 3002), hexside(3616, 3615)
MARKTBREIT, MARKTBREIT_AUTOBAHN = hexside(6010, 6110), hexside(6011, 6111)
SAVES = o.Compare(o.Measure.SAVES, ">=", 2)
TOWARD, INTO = o.Approaching.TOWARD, o.Approaching.INTO


def group(*names):
    return o.Group(names)


def at(hex_):
    return o.Area((hex_,))


def march(*names, **route):
    return o.Move(Topic.MARCH, group(*names), o.Route(**route))


MEANINGS = {
    "march 35-1": march("35-1"),
    "march 35-1 to 4120": march("35-1", goal=at(4120)),
    "march 35-1 to Werneck": march("35-1", goal=at(4019)),
    "march 35-1 to Lager Hammelburg": march("35-1", goal=at(3529)),
    "march all toward Würzburg": march(o.ALL, how=TOWARD, goal=WUERZBURG),
    "march 35 into Würzburg": march("35", how=INTO, goal=WUERZBURG),
    "march 35 within 2 of Werneck": march("35", how=INTO, goal=o.Area((4019,), radius=2)),
    "march 55 exit": march("55", exit=True),
    "march 55 to 5634 exit": march("55", goal=at(5634), exit=True),
    "march 57 from 2516 to 3718": march("57", entry=2516, goal=at(3718)),
    "march 55 via Lager Hammelburg 3819 Werneck": march("55", via=(3529, 3819, 4019)),
    "march 55 along a7": march("55", along="A7"),
    "march 55 along 19 north": march("55", along="19 north"),
    "march 55 along 286": march("55", along="286"),
    "march 55-1 pickup 55-2 55-3 at 3819 dropoff 55-3 at Werneck": march(
        "55-1", pickups=(("55-2", 3819), ("55-3", 3819)), dropoffs=(("55-3", 4019),)
    ),
    "move 55 60 except 55-3": o.Move(Topic.MOVE, o.Group(("55", "60"), ("55-3",))),
    "react 35-1": o.Move(Topic.REACT, group("35-1")),
    "redeploy 35-3 to 4219 steps 2 as 35-5": o.Move(
        Topic.REDEPLOY, group("35-3"), o.Route(goal=at(4219)), o.Share(2, "35-5")
    ),
    "place 35-1 at 4718 steps 2": o.Place(group("35-1"), at(4718), steps=2),
    "place 35-6 at 4421 dummy": o.Place(group("35-6"), at(4421), dummy=True),
    "place 35 near Würzburg": o.Place(group("35"), WUERZBURG, near=True),
    "place rest": o.Place(),
    "blow all": o.Blow(),
    "blow Volkach 5413/5412": o.Blow((VOLKACH, DETTELBACH)),
    "blow 5412/5413": o.Blow((DETTELBACH,)),
    "blow Dettelbach": o.Blow((DETTELBACH,)),
    "blow Karlstadt Zellingen": o.Blow((hexside(4732, 4733), hexside(5128, 5229))),
    "blow Marktbreit Marktbreit (autobahn)": o.Blow((MARKTBREIT, MARKTBREIT_AUTOBAHN)),
    "blow Marktbreit autobahn Marktbreit": o.Blow((MARKTBREIT_AUTOBAHN, MARKTBREIT)),
    "blow Haßfurt to Bergrheinfeld": o.Blow(stretches=((HASSFURT, BERGRHEINFELD),)),
    "blow Volkach Haßfurt to Bergrheinfeld Marktbreit": o.Blow(
        (VOLKACH, MARKTBREIT), ((HASSFURT, BERGRHEINFELD),)
    ),
    "dig 4019": o.AtHex(Topic.DIG, 4019),
    "raze": o.AtHex(Topic.RAZE),
    "divert to 2508": o.AtHex(Topic.DIVERT, 2508),
    "retreat": o.AtHex(Topic.RETREAT),
    "retreat to 4118": o.AtHex(Topic.RETREAT, 4118),
    "plan 55 60 assault": o.Plan(group("55", "60"), Activity.ASSAULT),
    "plan all march": o.Plan(group(o.ALL), Activity.MARCH),
    "plan 57 none": o.Plan(group("57"), None),
    "activate 20g": o.Activate("20g"),
    "form 57-2 steps 3": o.Form("57-2", 3),
    "hasty with 57": o.Attack(Activity.HASTY, group("57")),
    "hasty 5413/5412 with 35-1": o.Attack(Activity.HASTY, group("35-1"), bridge=DETTELBACH),
    "assault Volkach with 55": o.Attack(Activity.ASSAULT, group("55"), objective=4610),
    "assault bridge Volkach with 55": o.Attack(Activity.ASSAULT, group("55"), bridge=VOLKACH),
    "lead 55-1": o.Choose(Topic.LEAD, group("55-1")),
    "top 55-1": o.Choose(Topic.TOP, group("55-1")),
    "shoot with all": o.Choose(Topic.SHOOT, group(o.ALL)),
    "fire with all": o.Choose(Topic.FIRE, group(o.ALL)),
    "advance all": o.Choose(Topic.ADVANCE, group(o.ALL)),
    "advance 55-1 steps 4": o.Choose(Topic.ADVANCE, group("55-1"), o.Share(4)),
    "pay 35-hq offmap": o.Pay(("35-hq", "offmap")),
    "support 20g-a1 hq 20g-hq": o.Direct(Topic.SUPPORT, group("20g-a1"), hq="20g-hq"),
    "guns all": o.Direct(Topic.GUNS, group(o.ALL)),
    "defend 35-1 on 3919 steps 1": o.Direct(Topic.DEFEND, group("35-1"), 3919, 1),
    "kill 35-3 35-1 35-1": o.Kill(("35-3", "35-1", "35-1")),
    "kill hq 35-1 armor first": o.Kill(("hq", "35-1", "armor"), first=True),
    "restore 35-hq at 4418": o.Restore("35-hq", 4418),
    "split 35-3 into 35-5 steps 1": o.Reorganise("split", "35-3", "35-5", 1),
    "split 35-3 into 35-5 dummy": o.Reorganise("split", "35-3", "35-5", dummy="new"),
    "split 35-3 into 35-5 leaving dummy": o.Reorganise("split", "35-3", "35-5", dummy="old"),
    "merge 35-5 into 35-3": o.Reorganise("merge", "35-5", "35-3"),
    "transfer 35-1 into 35-2 steps 1": o.Reorganise("transfer", "35-1", "35-2", 1),
    "remove dummy 35-6": o.RemoveDummy("35-6"),
    "plan none": o.Decline(Topic.PLAN),
    "fire with none": o.Decline(Topic.FIRE),
    "advance ask": o.Defer(Topic.ADVANCE, o.Mode.ASK),
    "continue": o.Word("continue"),
    "retreat if saves >= 2": o.Conditional(o.AtHex(Topic.RETREAT), (SAVES,)),
    "react 35-1 if hasty and enemy guns < 2 and enemy within 3 of Werneck": o.Conditional(
        o.Move(Topic.REACT, group("35-1")),
        (o.During(Activity.HASTY), o.Compare(o.Measure.ENEMY_GUNS, "<", 2), o.EnemyWithin(3, 4019)),
    ),
    "standing pass if unactivated 20g": o.Standing(
        o.Word("pass"), conditions=(o.Unactivated("20g"),)
    ),
    "standing retreat for 35-1 if saves >= 2": o.Standing(
        o.AtHex(Topic.RETREAT), for_name="35-1", conditions=(SAVES,)
    ),
    "standing shoot never for 35-2": o.Standing(None, Topic.SHOOT, o.Mode.NEVER, "35-2"),
    "standing guns ask for Werneck": o.Standing(None, Topic.GUNS, o.Mode.ASK, for_hex=4019),
    "standing react none for 35": o.Standing(o.Decline(Topic.REACT), for_name="35"),
    "auto everything": o.Standing(mode=o.Mode.AUTO),
    "next activation": o.Next(o.Moment.ACTIVATION),
    "cancel 3": o.Cancel(number=3),
    "cancel next plan": o.Cancel(moment=o.Moment.PLAN),
    "stop if losses >= 4": o.Stop((o.Compare(o.Measure.LOSSES, ">=", 4),)),
    "stop never": o.Stop(),
}


@pytest.mark.parametrize(("text", "order"), MEANINGS.items(), ids=list(MEANINGS))
def test_meaning(orders, text, order):
    assert orders(text) == [order]


def test_names_are_plain_strings(orders):
    """A token of the parser would compare equal, and then be stored with its position."""
    assert "Token" not in repr(orders("\n".join(MEANINGS)))


@pytest.mark.parametrize(
    ("text", "usual"),
    [
        ("march 35-3 steps 2 via 4119 to 4120", "march 35-3 to 4120 via 4119 steps 2"),
        ("march 55 toward 3718 from 2516", "march 55 from 2516 toward 3718"),
        ("march all toward 3718 except 55", "march all except 55 toward 3718"),
        ("march 55, 60 and 20g towards 3718", "march 55 60 20g toward 3718"),
        ("march 55 to within 2 of 4019", "march 55 within 2 of 4019"),
        ("march 55 via 3819 and Werneck", "march 55 via 3819 4019"),
        ("march 55-1 pick up 55-2 at 3819", "march 55-1 pickup 55-2 at 3819"),
        ("place 35-1 steps 2 at 4718", "place 35-1 at 4718 steps 2"),
        ("assault with 55 on Werneck", "assault 4019 with 55"),
        ("guns 35-a1 hq 35-hq on 3919", "guns 35-a1 on 3919 hq 35-hq"),
        ("transfer 35-1 steps 1 into 35-2", "transfer 35-1 into 35-2 steps 1"),
        ("standing retreat if saves>=2 for 35-1", "standing retreat for 35-1 if saves >= 2"),
        ("standing ask everything", "ask everything"),
        ("blow Volkach, Zell & 5413 / 5412", "blow Volkach Zell 5413/5412"),
        ("pay off-map", "pay offmap"),
        ("next set-up", "next setup"),
        ("kill armour first", "kill armor first"),
    ],
)
def test_other_wordings(orders, text, usual):
    assert orders(text) == orders(usual)


@pytest.mark.parametrize("name", ["Würzburg", "WUERZBURG", "wurzburg", "Wu\u0308rzburg"])
def test_umlauts_may_be_spelt_any_way(orders, name):
    assert orders(f"march 35 into {name}") == [march("35", how=INTO, goal=WUERZBURG)]


@pytest.mark.parametrize("name", ["Haßfurt", "Hassfurt", "HASSFURT"])
def test_sharp_s_may_be_spelt_out(orders, name):
    assert orders(f"blow {name}") == [o.Blow((HASSFURT,))]


def test_every_name_on_the_map_can_be_written(orders, scenario):
    board = scenario.board
    for name, hexes in {**board.cities, **board.towns}.items():
        assert orders(f"march 35 toward {name}")[0].route.goal.hexes == hexes
    for road in board.roads:
        assert orders(f"march 35 along {road.name}")[0].route.along == road.name
    for bridge in board.bridges.values():
        assert orders(f"blow {bridge.name or bridge.hexside}")[0].bridges == (bridge.hexside,)


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("check", r.Check()),
        ("Confirm.", r.Confirm()),
        ("auto", r.Auto()),
        ("status", r.Status()),
        ("resend", r.Resend()),
        ("pad", r.SendPad()),
        ("pad always", r.SendPad(always=True)),
        ("Pad never.", r.SendPad(always=False)),
        ("map", r.ShowMap(None)),
        ("map 4019", r.ShowMap(4019)),
        ("map Würzburg", r.ShowMap(5722)),
        ("reach 35-1", r.ShowReach("35-1")),
        ("help", r.Help(None)),
        ("help March", r.Help("march")),
        ("help via", r.Help("routes")),
    ],
)
def test_requests(read, text, request_):
    reading = read(text)
    assert (reading.requests, reading.lines, reading.errors) == (((1, request_),), (), ())
