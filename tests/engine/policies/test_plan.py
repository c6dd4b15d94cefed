"""The defence plan: its lines, and what they answer."""

import pytest

from engine.decisions import Topic
from engine.events import AnsweredFor, Disrupted, GunsDeclared, Moved, Retreated
from engine.hexes import distance
from tests.engine.harness import NATO, PACT, advanced, field, scenario_war
from tests.pbem.docs.pages import blocks

PACT_REAR = "20g-hq 3619 1", "60-1 3522 9"
NATO_REAR = "35-hq 4418 1", "35-a1 4418 3"
ASSAULT = "assault 4019 with 55"


def attacked(plan, *units, attackers=6, dice=(), defenders="35-3 4019 2", mail=ASSAULT):
    """The 55th assaults two steps of infantry in the open, while the 60th has yet to move."""
    war = field(
        f"55-1 3919 {attackers}",
        defenders,
        *PACT_REAR,
        *NATO_REAR,
        *units,
        plan={"55": "assault", "60": "hasty"},
        active="20g",
        points=(2, 0),
    )
    if plan:
        war.send(NATO, plan)
    war.send(PACT, mail, dice=dice)
    return war


def book(war, side=NATO):
    return war.text(order for _, order in war.game.briefing(side).standing)


def decided(war, topic):
    """The line that answered a topic, and the answer."""
    (event,) = [each for each in war.events(AnsweredFor, NATO) if each.topic is topic]
    return event.standing and war.text([event.standing]), war.text(event.orders)


def fired(war):
    return [gun for each in war.events(GunsDeclared) if each.side is NATO for gun, _ in each.guns]


@pytest.mark.parametrize(
    ("first", "second", "left"),
    [
        ("hold 4019 4020", "give ground at 4020", "hold 4019; give ground at 4020"),
        ("hold 4019", "hold 4019", "hold 4019"),
        ("hold 4019", "give ground at 4019 if hasty", "hold 4019; give ground at 4019 if hasty"),
        ("keep 35-a1 back", "keep 35-a1 for 4019", "keep 35-a1 for 4019"),
        ("reserve 35-1 35-2 for 4019", "release 35-2", "reserve 35-1 for 4019"),
        ("reserve 35 for 4019", "release 35-2", "reserve 35 except 35-2 for 4019"),
        ("reserve 35-1 for 4019", "hold 4019", "reserve 35-1 for 4019; hold 4019"),
        ("hold 4019 4020; keep guns for 4019", "cancel defence at 4019", "hold 4020"),
        ("hold 4019; keep guns back; standing raze never", "cancel defence", "standing raze never"),
        ("hold 4019; keep guns back", "cancel 1", "keep guns back"),
        ("hold 4019; keep guns back", "cancel defense; hold 4020", "hold 4020"),
    ],
)
def test_a_later_mail_changes_the_plan(first, second, left):
    war = field("35-3 4019 2", *NATO_REAR, *PACT_REAR)
    war.send(NATO, first)
    war.send(NATO, second)
    assert book(war) == left


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("keep 20g-a1 back", "20g-a1"),
        ("reserve 55 for 4019", "55 belongs to the Pact"),
        ("release 35-a1", "says nothing of 35-a1"),
        ("cancel defence at 4019", "says nothing of 4019"),
    ],
)
def test_a_line_that_can_do_nothing_is_refused(line, reason):
    assert reason in field("35-3 4019 2", *PACT_REAR).refused(NATO, line).reason


def test_hold_reacts_fires_and_asks_nothing():
    war = attacked("hold 4019", "35-1 4219 4")
    assert war.asked == (PACT, "mission")
    assert decided(war, Topic.REACT) == ("hold 4019", "react 35-1")
    assert decided(war, Topic.GUNS)[0] == "hold 4019"
    assert fired(war) == ["35-a1"] and war.state.stack(4019, NATO)


def test_where_the_plan_is_silent_the_player_is_asked():
    assert attacked("hold 4520; keep 35-a1 back", "35-1 4219 4").asked == (NATO, "react")


def test_a_feint_at_a_held_hex_draws_neither_reserves_nor_guns():
    war = attacked("hold 4019", "35-1 4219 4", attackers=1, defenders="35-3 4019 6")
    assert war["35-1"].hex == 4219 and not fired(war)


def test_a_garrison_that_nothing_can_attack_helps_another_held_hex():
    war = attacked("hold 4019 4219", "35-1 4219 4")
    assert war.asked == (PACT, "mission")
    assert decided(war, Topic.REACT) == ("hold 4019, 4219", "react 35-1")


def test_a_garrison_stays_if_its_own_hex_is_in_as_much_danger():
    threats = "60-2 4421 9", "60-3 4321 9"
    war = attacked("hold 4019 4219", "35-1 4219 4", *threats, defenders="35-3 4019 4")
    assert war["35-1"].hex == 4219
    assert any("to hold" in getattr(e, "reason", "") for e in war.events(AnsweredFor, NATO))


def test_a_garrison_does_not_leave_for_a_hex_that_is_not_held():
    assert attacked("hold 4219; standing react auto", "35-1 4219 4")["35-1"].hex == 4219


def test_hold_stands_while_a_step_survives_and_then_saves_what_it_can():
    plan = "hold 4019; keep 35-a1 back; standing defend never"
    assert attacked(plan, attackers=4, defenders="35-3 4019 4")["35-3"].hex == 4019
    war = attacked(plan, attackers=3)
    assert war.events(Retreated) and decided(war, Topic.RETREAT)[0] == "hold 4019"


def test_give_ground_does_not_react_and_retreats_from_any_hit():
    plan = "give ground at 4019; reserve 35-1 for 4019; keep guns back; standing defend never"
    war = attacked(plan, "35-1 4219 4", attackers=1, defenders="35-3 4019 6")
    assert decided(war, Topic.REACT) == ("give ground at 4019", "react none")
    assert decided(war, Topic.RETREAT)[0] == "give ground at 4019"
    assert war["35-3"].hex != 4019


def test_guns_that_cover_a_held_hex_are_not_spent_on_given_ground():
    assert not fired(attacked("give ground at 4019; hold 4122", "35-4 4122 2"))


def test_the_smallest_area_wins():
    war = attacked("give ground at 4019; hold within 2 of 4019", "35-1 4319 4")
    assert decided(war, Topic.REACT) == ("give ground at 4019", "react none")


@pytest.mark.parametrize(
    ("plan", "fires"),
    [
        ("keep 35-a1 back", False),
        ("keep 35-a1 back; hold 4019", False),
        ("keep guns back", False),
        ("keep guns back; hold 4019", True),
        ("keep 35-a1 for 4020", False),
        ("keep 35-a1 for 4019", True),
        ("keep 35-a1 for 4019; keep 35-a1 for 4020", True),
        ("keep 35-a1 for 4019; keep guns back", True),
        ("keep 35-a1 back; standing guns all", False),
        ("keep 35-a1 back; auto everything", False),
        ("keep 35-a1 back if hasty; hold 4019", True),
    ],
)
def test_kept_guns_fire_only_where_the_plan_says(plan, fires):
    assert bool(fired(attacked(plan, defenders="35-3 4019 5"))) is fires


def test_a_reserve_reacts_in_its_own_area_and_nowhere_else():
    war = attacked("reserve 35-1 for 4020", "35-1 4219 4")
    assert decided(war, Topic.REACT) == ("reserve 35-1 for 4020", "react 35-1")
    war = attacked("reserve 35-1 for 4425; hold 4019", "35-1 4219 4")
    assert decided(war, Topic.REACT) == ("reserve 35-1 for 4425", "react none")


def test_a_reserve_kept_elsewhere_does_not_answer_for_free_units():
    war = attacked("reserve 35-2 for 4425", "35-1 4219 4", "35-2 4218 2")
    assert war.asked == (NATO, "react")
    war.send(NATO, "react auto")
    assert war["35-2"].hex == 4218


def test_a_plan_sent_at_the_question_answers_it():
    war = attacked("", "35-1 4219 4")
    war.send(NATO, "hold 4019")
    assert decided(war, Topic.REACT) == ("hold 4019", "react 35-1")


def test_a_narrower_standing_order_overrules_the_plan():
    assert attacked("hold 4019; standing react ask for 35-1", "35-1 4219 4").asked[0] is NATO
    assert attacked("hold 4019; standing react ask", "35-1 4219 4").asked[0] is PACT


@pytest.mark.parametrize("steps", [0, 1, 4])
@pytest.mark.parametrize("plan", ["reserve 35-1 for 4019", "hold 4019 if steps >= 5"])
def test_whether_play_pauses_does_not_depend_on_the_reserves_steps(plan, steps):
    assert attacked(plan, f"35-1 4219 {steps}").asked == (PACT, "mission")


def in_the_reserve_phase(*units):
    return field(*units, *NATO_REAR, "55-1 3519 6", phase="reserve", first=NATO, points=(2, 0))


@pytest.mark.parametrize("answer", ["redeploy auto", "redeploy 35-3 to 4020"])
def test_a_reserve_out_of_reach_moves_up_in_the_reserve_phase(answer):
    war = in_the_reserve_phase("35-1 4619 4", "35-2 4218 2", "35-3 4019 2")
    war.send(NATO, f"reserve 35-1 35-2 for 4019; {answer}")
    assert distance(war["35-1"].hex, 4019) == 3 and war["35-2"].hex == 4218


def test_redeploy_none_keeps_a_reserve_still():
    war = in_the_reserve_phase("35-1 4619 4", "35-3 4019 2")
    war.send(NATO, "reserve 35-1 for 4019")
    assert war.asked == (NATO, "redeploy")
    war.send(NATO, "redeploy none")
    assert not war.events(Moved)


def test_a_pact_reserve_is_plotted_unless_it_gets_another_mission():
    def plots(mail):
        war = field("55-1 3819 6", "35-3 4819 2", *PACT_REAR, phase="planning", points=(0, 2))
        war.send(PACT, f"reserve 55 for 3820; {mail}")
        return war.state.plan

    assert plots("plan 60 march")["55"] == "reserve"
    assert plots("plan 55 march")["55"] == "march"


@pytest.mark.parametrize(
    ("plan", "steps", "disrupts"),
    [
        ("give ground at 4019", 8, True),
        ("hold 4019", 8, False),
        ("hold 4019", 3, True),
        ("reserve 35-3 for 5220", 4, True),
    ],
)
def test_the_plan_answers_disruption(plan, steps, disrupts):
    units = "112-1 3919 9", "39g-hq 3718 1", "39g-a1 3718 3", f"35-3 4019 {steps}"
    war = advanced(*units, plan={"112": "assault"}, active="39g")
    war.send(NATO, plan)
    war.send(PACT, "strike 4019 with 39g-a1")
    assert bool(war.events(Disrupted)) is disrupts
    assert decided(war, Topic.DISRUPT)[0] == (None if plan.startswith("reserve") else plan)


@pytest.mark.parametrize("others", [(), ("35-hq 4019 1",)])
def test_a_kept_gun_is_not_kept_ready_at_the_price_of_a_step_or_an_hq(others):
    units = "112-1 3919 9", "39g-hq 3718 1", "39g-a1 3718 1", "35-a1 4019 4", *others
    war = advanced(*units, plan={"112": "assault"}, active="39g")
    war.send(NATO, "keep 35-a1 back")
    war.send(PACT, "strike 4019 with 39g-a1")
    assert war.events(Disrupted)


@pytest.mark.parametrize("steps", [0, 1, 4])
def test_no_reaction_is_asked_for_when_none_could_matter(steps):
    war = attacked("", f"35-1 4219 {steps}", attackers=1, defenders="35-3 4019 8")
    assert war.asked == (PACT, "mission")
    assert "no reaction could have mattered" in [
        getattr(event, "reason", "") for event in war.events(AnsweredFor, NATO)
    ]


def test_a_dummy_reserve_is_asked_about_since_a_real_one_would_matter():
    assert attacked("", "35-1 4219 0").asked == (NATO, "react")


def test_whoever_wants_to_be_asked_is_asked_even_so():
    war = attacked("standing react ask", "35-1 4219 4", attackers=1, defenders="35-3 4019 8")
    assert war.asked == (NATO, "react")


def test_the_guides_plan_is_accepted():
    (lines,) = [block for block in blocks("docs/playing/guide.md") if block.startswith("hold")]
    war = scenario_war("20.1")
    war.send(NATO, lines)
    assert len(war.game.briefing(NATO).standing) == 4
