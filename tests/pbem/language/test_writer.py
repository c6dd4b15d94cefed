from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import orders as o
from engine.decisions import AIR_UNIT, OFF_MAP, STANDING_TOPICS, Activity, Task, Topic
from engine.forces import Altitude, FlightMode
from engine.hexes import hexside
from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.language.writer import write_order

SCENARIO = Catalog().scenario("31.6")
BOARD, FORCES = SCENARIO.board, SCENARIO.forces


def one_of(*things):
    return st.sampled_from(things)


def maybe(strategy):
    return st.none() | strategy


def some(strategy, least=1):
    return st.lists(strategy, min_size=least, max_size=3).map(tuple)


def verb(*names):
    return one_of(*map(Topic, names))


NONE = st.none()
HEX = one_of(*BOARD.terrain)
BRIDGE = one_of(*BOARD.bridges)
COUNTER = one_of(*FORCES.counters)
HELICOPTER = one_of(*FORCES.helicopter_counters)
CROSSING = BRIDGE | one_of(*BOARD.river_at)
FLAG = st.booleans()
FORMATION = one_of(*FORCES.formations)
NUMBER = st.integers(1, 9)
ATTACK = one_of(Activity.HASTY, Activity.ASSAULT)
MOMENT = st.sampled_from(o.Moment)
TOPIC = one_of(*STANDING_TOPICS)
GROUP = st.builds(
    o.Group, st.just((o.ALL,)) | some(COUNTER | FORMATION), some(COUNTER | FORMATION, 0)
)
SHARE = maybe(st.builds(o.Share, NUMBER, maybe(COUNTER)))
SPOT = HEX.map(lambda hex_: o.Area((hex_,)))
PLACE = SPOT | one_of(
    *(o.Area(hexes, name) for name, hexes in (BOARD.cities | BOARD.towns).items() if hexes[1:])
)
AREA = st.builds(replace, PLACE, radius=st.integers(0, 3))
ROUTE = st.one_of(
    st.builds(
        o.Route,
        maybe(HEX),
        st.just(how),
        goal,
        some(HEX, 0),
        maybe(one_of(*(road.name for road in BOARD.roads))),
        some(st.tuples(COUNTER, HEX), 0),
        some(st.tuples(COUNTER, HEX), 0),
        st.booleans(),
    )
    for how, goal in zip(o.Approaching, (maybe(SPOT), PLACE, AREA), strict=True)
)
FLIGHT = st.one_of(
    st.builds(o.Route, how=st.just(how), goal=goal)
    for how, goal in zip(o.Approaching, (SPOT, PLACE, AREA), strict=True)
)
FIRERS = st.builds(o.Group, some(COUNTER | HELICOPTER), some(HELICOPTER, 0))
MOVER = verb("march", "move", "react", "redeploy")
BRIDGE_TASKS = (Task.BUILD, Task.DEMOLISH)
PLAY_ORDERS = {
    "move": st.builds(o.Move, MOVER, GROUP, ROUTE, SHARE)
    | st.builds(o.Move, MOVER, GROUP, st.builds(replace, FLIGHT, by_air=st.just(True)), SHARE)
    | st.builds(o.Move, verb("react"), GROUP, st.just(o.Route(by_air=True))),
    "halt": st.just(o.Halt()),
    "proceed": st.builds(o.Proceed, st.builds(replace, ROUTE, entry=NONE)),
    "place": st.just(o.Place())
    | st.builds(o.Place, GROUP, SPOT, steps=maybe(NUMBER))
    | st.builds(o.Place, GROUP, PLACE, st.just(True), dummy=st.booleans()),
    "blow": st.builds(o.Blow, some(BRIDGE, 0), some(st.tuples(BRIDGE, BRIDGE), 0)),
    "build": st.builds(o.Build, CROSSING),
    "at_hex": st.builds(o.AtHex, verb("dig", "divert", "entrench"), HEX)
    | st.builds(o.AtHex, verb("raze", "retreat"), maybe(HEX))
    | st.builds(o.AtHex, verb("disrupt")),
    "plan": st.builds(o.Plan, GROUP, ATTACK | one_of(None, Activity.MARCH, Activity.RESERVE)),
    "activate": st.builds(o.Activate, FORMATION, maybe(FORMATION)),
    "form": st.builds(o.Form, COUNTER, NUMBER),
    "attack": st.builds(o.Attack, ATTACK, GROUP, maybe(HEX))
    | st.builds(o.Attack, ATTACK, GROUP, NONE, BRIDGE),
    "choose": st.builds(o.Choose, verb("lead", "top", "shoot", "fire", "spotter"), GROUP)
    | st.builds(o.Choose, verb("shoot"), FIRERS)
    | st.builds(o.Choose, verb("advance"), GROUP, SHARE),
    "pay": st.builds(o.Pay, some(COUNTER | st.just(OFF_MAP))),
    "direct": st.builds(o.Direct, verb("support"), GROUP, hq=maybe(COUNTER))
    | st.builds(o.Direct, verb("guns"), GROUP, maybe(HEX), maybe(NUMBER), maybe(COUNTER))
    | st.builds(o.Direct, verb("defend"), GROUP | FIRERS, maybe(HEX), maybe(NUMBER)),
    "kill": st.builds(o.Kill, some(COUNTER), verb=verb("kill", "lose"))
    | st.builds(
        o.Kill, some(COUNTER | one_of(*o.KILL_CLASSES)), st.just(True), verb("kill", "lose")
    ),
    "restore": st.builds(o.Restore, COUNTER, HEX),
    "reorganise": st.builds(o.Reorganise, one_of("split", "transfer"), COUNTER, COUNTER, NUMBER)
    | st.builds(o.Reorganise, st.just("split"), COUNTER, COUNTER, NONE, one_of("new", "old"))
    | st.builds(o.Reorganise, st.just("merge"), COUNTER, COUNTER),
    "remove_dummy": st.builds(o.RemoveDummy, COUNTER),
    "regroup": st.builds(o.Regroup, HELICOPTER, st.integers(0, 9)),
    "jam": st.builds(o.Jam, maybe(COUNTER), maybe(HEX))
    | st.builds(o.Jam, maybe(COUNTER), NONE, FORMATION),
    "strike": st.builds(o.Strike, HEX, GROUP, maybe(HELICOPTER))
    | st.builds(o.Strike, HEX, NONE, HELICOPTER)
    | st.builds(o.Strike, HEX, maybe(GROUP), maybe(HELICOPTER), st.just(True), maybe(NUMBER), FLAG),
    "interdict": st.builds(o.Interdict, HEX, GROUP),
    "gas": st.builds(o.Gas, HEX, FLAG),
    "scatter": st.builds(o.Scatter, HEX, COUNTER, FLAG),
    "send": st.builds(
        o.Send,
        verb("heli", "cover"),
        maybe(HELICOPTER),
        one_of(None, FlightMode.GUNNERY, FlightMode.STANDOFF),
        hex=maybe(HEX),
        steps=maybe(NUMBER),
    )
    | st.builds(
        o.Send,
        verb("air"),
        mode=one_of(None, FlightMode.BOMBING, FlightMode.STANDOFF),
        altitude=one_of(None, *Altitude),
        hex=maybe(HEX),
    ),
    "flak": st.builds(
        o.Flak, st.integers(0, 12), COUNTER | HELICOPTER | one_of(None, AIR_UNIT), FLAG
    ),
    "abort": st.builds(o.Abort, FLAG),
    "fly": st.builds(o.Fly, GROUP, FLIGHT, SHARE),
    "lay": st.builds(o.Lay, HEX, FLAG),
    "work": st.builds(o.Work, one_of(*BRIDGE_TASKS), NONE, CROSSING, COUNTER)
    | st.builds(o.Work, one_of(*(t for t in Task if t not in BRIDGE_TASKS)), HEX, NONE, COUNTER)
    | st.builds(o.Work, st.just(Task.DEMOLISH), NONE, CROSSING)
    | st.builds(o.Work, one_of(Task.SWEEP, Task.OBSTRUCT, Task.UNBLOCK, Task.DECONTAMINATE), HEX),
    "decline": st.builds(
        o.Decline, one_of(*(t for t in Topic if t not in (Topic.MISSION, Topic.ACTIVATE)))
    ),
    "word": st.builds(o.Word, one_of("pass", "end", "look", "continue", "skip")),
    "march_on": st.builds(
        o.MarchOn,
        GROUP,
        st.builds(
            replace, ROUTE, via=st.just(()), pickups=st.just(()), dropoffs=st.just(())
        ).filter(lambda route: route.goal or route.exit),
    ),
    "sit": st.builds(o.Sit, GROUP),
}
ANSWER = st.one_of(*PLAY_ORDERS.values())
DEFER = st.builds(o.Defer, TOPIC, one_of(o.Mode.ASK, o.Mode.AUTO))
CONDITION = (
    st.builds(o.Compare, st.sampled_from(o.Measure), one_of("<", "<=", "=", ">=", ">"), NUMBER)
    | st.builds(o.EnemyWithin, NUMBER, maybe(HEX))
    | st.builds(o.Unactivated, FORMATION)
    | st.builds(o.During, ATTACK)
)
STANDING = (
    st.builds(o.Standing, ANSWER)
    | st.builds(o.Standing, NONE, TOPIC, st.sampled_from(o.Mode))
    | st.builds(o.Standing, NONE, NONE, one_of(o.Mode.ASK, o.Mode.AUTO))
)
PLACES = st.builds(
    lambda named, around: named + around,
    some(PLACE),
    some(st.builds(replace, PLACE, radius=NUMBER), 0),
)
DEFENCE = (
    st.builds(o.Defence, one_of(o.Intent.HOLD, o.Intent.GIVE_GROUND), NONE, PLACES)
    | st.builds(o.Defence, one_of(o.Intent.KEEP, o.Intent.RESERVE), GROUP, PLACES)
    | st.builds(o.Defence, one_of(o.Intent.KEEP), GROUP, st.just(()))
)
ORDERS = PLAY_ORDERS | {
    "defer": DEFER,
    "conditional": st.builds(o.Conditional, ANSWER | DEFER, some(CONDITION)),
    "standing": st.builds(
        replace, STANDING, for_name=maybe(COUNTER | FORMATION), conditions=some(CONDITION, 0)
    )
    | st.builds(replace, STANDING, for_hex=HEX, conditions=some(CONDITION, 0))
    | st.builds(o.Standing, DEFENCE, conditions=some(CONDITION, 0)),
    "next": st.builds(o.Next, MOMENT),
    "cancel": st.builds(o.Cancel, st.integers(1, 2000)) | st.builds(o.Cancel, NONE, MOMENT),
    "stop": st.builds(o.Stop, some(CONDITION, 0)),
}


def test_every_kind_of_order_is_tried():
    assert {type_.kind for type_ in o.Order.__origin__.__args__} == set(ORDERS)


@pytest.mark.parametrize("kind", ORDERS)
@settings(derandomize=True, deadline=None, max_examples=50)
@given(data=st.data())
@pytest.mark.slow
def test_every_order_reads_back(kind, data):
    order = data.draw(ORDERS[kind])
    reading = read_orders(write_order(order, BOARD), BOARD, FORCES)
    assert reading.errors == ()
    assert [line.order for line in reading.lines] == [order]


def test_a_bridge_has_its_name_if_it_has_one():
    order = o.Blow((hexside(5711, 5710), hexside(4019, 3918)))
    assert write_order(order, BOARD) == "blow Kitzingen (north), 3918/4019"


@pytest.mark.parametrize("name", ["Zell", "Pier 7", "End of the road"])
def test_a_name_that_would_not_read_back_is_not_used(name):
    side = hexside(4611, 4610)
    bridges = {**BOARD.bridges, side: replace(BOARD.bridges[side], name=name)}
    assert write_order(o.Blow((side,)), replace(BOARD, bridges=bridges)) == "blow 4610/4611"
