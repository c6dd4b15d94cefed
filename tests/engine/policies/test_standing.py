import pytest

from engine.events import AnsweredFor, BridgeAttacked, Fired, Moved, Retreated
from tests.engine.harness import NATO, PACT, field


def attacked(standing, *more, **how):
    units = ("35-3 4019 8", "35-hq 4619 1", "55-1 3919 9", *more)
    war = field(*units, plan={"55": "assault"}, active="20g", **how)
    if standing:
        war.send(NATO, standing)
    war.send(PACT, "assault 4019 with 55; advance none; end")
    return war


def reactors(war):
    return [id_ for moved in war.events(Moved) for id_ in moved.units]


@pytest.mark.parametrize(
    ("standing", "retreats"),
    [
        ("standing retreat never", False),
        ("standing retreat never; standing retreat", True),
        ("standing retreat for 35; standing retreat never", True),
        ("standing retreat never for 4019; standing retreat for 35", False),
        ("standing retreat for 35-3; standing retreat never for 4019", True),
        ("standing retreat never; standing retreat for 4020; standing retreat for 35-1", False),
        ("standing retreat never; standing retreat if hits >= 30", False),
        ("standing retreat never; standing retreat if hits >= 5 and assault", True),
        ("standing retreat never; standing retreat if hasty", False),
        ("standing retreat never; standing retreat if steps <= 8 and attackers = 7", True),
        ("standing retreat never; standing retreat to 3920", False),
        ("standing retreat never; standing retreat if enemy guns = 0", True),
    ],
)
def test_the_narrowest_then_the_newest_order_that_applies_wins(standing, retreats):
    assert bool(attacked(standing).events(Retreated)) == retreats


@pytest.mark.parametrize("topic", ["react", "guns", "defend", "retreat"])
def test_each_choice_of_the_defender_can_be_set_to_ask(topic):
    war = attacked(f"auto everything; standing {topic} ask", "35-1 4219 2", "35-a1 4619 3")
    if topic == "retreat" and reactors(war):
        war = attacked("standing react never; standing retreat ask", "35-1 4219 2")
    assert war.asked == (NATO, topic)


def test_by_default_only_natos_reaction_is_asked_and_auto_everything_asks_nothing():
    assert attacked("", "35-1 4219 2").asked == (NATO, "react")
    assert attacked("auto everything", "35-1 4219 2").asked == (NATO, "activate")
    assert attacked("", "35-a1 4619 3").asked == (NATO, "activate")


def test_its_owner_alone_is_told_which_order_fired():
    war = attacked("standing guns never; standing react 35-1 if attackers <= 9", "35-1 4219 2")
    said = war.events(AnsweredFor, NATO)[0]
    assert (said.number, war.text(said.orders)) == (2, "react 35-1")
    assert war.text([said.standing]) == "standing react 35-1 if attackers <= 9"
    assert all(said.side is PACT for said in war.events(AnsweredFor, PACT))


def test_an_order_whose_open_condition_fails_falls_to_the_question():
    war = attacked("standing react 35-1 if attackers <= 8", "35-1 4219 2")
    assert war.asked == (NATO, "react")


def test_an_order_that_fails_on_a_secret_never_causes_a_pause():
    war = attacked("standing react 35-1 if steps >= 3", "35-1 4219 2")
    assert war.asked == (NATO, "activate")


def test_each_unit_follows_its_own_narrowest_order():
    war = attacked("standing react never; standing defend never for 35-1", "35-1 4019 2")
    assert [shot.unit for shot in war.events(Fired)[0].shots] == ["35-3"]


def test_guns_that_a_sealed_order_needs_are_held_back():
    sealed = "next activation; activate 35; hasty 3919 with 35-3; support 35-a1; end"
    assert attacked("", "35-a1 4619 3")["35-a1"].fired
    war = attacked(sealed, "35-a1 4619 3")
    assert [shot.unit for shot in war.events(Fired)[0].shots] == ["35-3"]


def test_a_standing_order_can_answer_the_present_question():
    war = attacked("", "35-1 4219 2")
    assert war.send(NATO, "standing react never").played


def test_orders_are_numbered_listed_superseded_and_cancelled():
    war = field("35-1 4019 2")
    war.send(NATO, "standing react never; standing guns ask; standing react auto")
    listed = war.game.briefing(NATO).standing
    assert [(number, war.text([order])) for number, order in listed] == [
        (2, "standing guns ask"),
        (3, "standing react auto"),
    ]
    assert war.game.briefing(PACT).standing == ()
    war.send(NATO, "cancel 2")
    assert war.refused(NATO, "cancel 2").advice == "You have 3."


@pytest.mark.parametrize(
    "text", ["standing kill never", "standing react 55-1", "standing guns ask for 20g"]
)
def test_a_standing_order_that_could_never_apply_is_refused(text):
    assert field("35-1 4019 2", also=["20g"]).refused(NATO, text).line == 1


def test_standing_blow_sets_off_each_bridge_that_the_enemy_nears_after_a_mission():
    rivers = {"main": [(4010, 4011), (6010, 6011)], "roads": [(4010, 4011), (6010, 6011)]}
    war = field("35-1 5019 2", "55-1 3511 9", active="35", **rivers)
    war.send(NATO, "standing blow all if enemy within 8")
    assert not war.events(BridgeAttacked)
    war.send(NATO, "march 35-1; end")
    assert [str(event.bridge) for event in war.events(BridgeAttacked)] == ["4010/4011"]


def test_standing_pass_waits_for_the_enemy_to_commit_himself():
    war = field("35-1 5019 2", "55-1 3511 9", also=["20g", "39g"], active="39g")
    war.send(NATO, "standing pass if unactivated 20g")
    war.send(PACT, "end")
    assert war.asked == (PACT, "activate")
    war.send(PACT, "activate 20g; end")
    assert war.asked == (NATO, "activate")


def test_enemy_guns_counts_those_that_could_fire_until_they_are_declared():
    battery = ("20g-a1 3519 3", "20g-hq 3519 1", "35-1 4219 2")
    standing = "standing react never; standing react 35-1 if enemy guns = 1"
    assert reactors(attacked(standing, *battery)) == ["35-1"]
    assert reactors(attacked(standing, "35-1 4219 2")) == []
