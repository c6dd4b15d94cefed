from random import Random

import pytest

from engine.decisions import Activity
from engine.rules.shattering import fighting_steps
from pbem.bot.players import PLAYERS
from tests.engine.harness import NATO, PACT, scenario_war
from tests.engine.loading.custom import edited, refusal
from tests.engine.variants.table import final_score, war_in

ID = "31.1-standard"


def deploying():
    war = scenario_war(ID)
    war.send(NATO, "place rest; end")
    return war


def strengths(war):
    state = war.state
    return [fighting_steps(state, state.formation(id_)) for id_ in ("112", "117", "39t", "39dtb")]


@pytest.mark.rule("31.13")
@pytest.mark.parametrize(
    ("orders", "steps"),
    [
        ("", [6, 7, 7, 5]),
        ("place 112-1 at 3822; place 39t-1 at 3821 steps 9", [9, 4, 9, 3]),
        ("place 112-1 at 3822 steps 4; place 117-1 at 3821", [4, 9, 7, 5]),
        ("place 112-1 at 3822; place 112-1 at 3821 steps 2", [6, 7, 7, 5]),
    ],
)
def test_the_pact_shares_out_its_deletions(orders, steps):
    war = deploying()
    war.send(PACT, f"{orders}; place rest; end")
    assert strengths(war) == steps


def test_it_sets_up_neither_more_nor_fewer():
    war, nine = deploying(), "place 112-1 at 3822 steps 9"
    assert "Only 4 steps" in war.refused(PACT, f"{nine}; place 117-1 at 3821 steps 5").reason
    assert "4 BMP" in war.refused(PACT, f"{nine}; end").reason


def test_nato_is_not_told_how():
    briefings = []
    rest = "place 39t-1 at 4219 steps 7; place 39dtb-1 at 4321; place 120-1 at 4019"
    rest += "".join(f"; place 39g-{unit} at 4320" for unit in ("a1", "a4", "hq", "fwd"))
    for steps in (4, 9):
        war = deploying()
        war.send(PACT, f"place 112-1 at 3822 steps {steps}; place 117-1 at 3821; {rest}; end")
        briefings.append(war.game.briefing(NATO))
    assert briefings[0] == briefings[1]


def at_the_edge(activity):
    units = ("112-1 7018 5", "112-2 7019 0", "112-3 6918 1", "35-1 2010 2")
    return war_in(ID, *units, first=PACT, active="39g", plan={"112": Activity(activity)})


@pytest.mark.rule("31.17")
@pytest.mark.parametrize(
    ("activity", "orders"),
    [
        ("march", "march 112-1 exit; march 112-3 exit; end"),
        ("hasty", "hasty 2010 with 112; move 112-1 exit; move 112-3 exit; end"),
    ],
)
def test_one_unit_off_the_south_edge_wins_at_once(activity, orders):
    war = at_the_edge(activity)
    war.send(PACT, orders)
    result = war.game.briefing(NATO).score
    assert (war.asked, result.winner, result.level) == (None, PACT, "decisive")
    assert "112-3" in war


def test_that_win_stands_though_no_pact_unit_is_left_in_the_south():
    war = war_in(ID, "112-1 7018 5", first=PACT, active="39g", plan={"112": Activity.MARCH})
    war.send(PACT, "march 112 exit")
    assert war.game.briefing(PACT).score.winner is PACT


def test_a_dummy_that_leaves_wins_nothing():
    war = at_the_edge("march")
    war.send(PACT, "march 112-2 exit")
    assert war.asked == (PACT, "mission")


@pytest.mark.rule("31.17")
@pytest.mark.parametrize(
    ("unit", "points", "nato_wins"),
    [
        ("112-1 2010 5", 0, True),
        ("112-1 3821 5", 0, True),
        ("112-1 4510 0", 0, True),
        ("112-1 4510 5", 5, False),
        ("170-1 4510 5", 0, False),
        ("112-1 5001 5", 5, False),
        ("112-1 6810 5", 10, False),
        ("170-1 6810 5", 10, False),
        ("112-1 2633 5", 5, True),
    ],
)
def test_steps_score_by_how_far_south_they_end(unit, points, nato_wins):
    result = final_score(ID, unit)
    assert (result.totals[PACT], result.winner is NATO) == (points, nato_wins)


def test_they_are_not_counted_before_the_end():
    shown = war_in(ID, "112-1 6810 5").game.briefing(NATO).score
    assert (shown.awards, shown.decisive) == ((0, 0, None, None), (False, None))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("fewer = 5", "fewer = 18", "fewer: The group has only 18 steps"),
        ('["112", "117"]', '["112", "79g"]', "An HQ cannot be left out"),
        ('count = "exited"', 'count = "steps"', "`at_once` is only for"),
        ('formations = ["39g"', 'formations = ["35"', "each.formations: There is no"),
    ],
)
def test_faults_in_the_file_are_named(old, new, said):
    assert said in refusal(edited, "scenario", old, new, ID)


@pytest.mark.parametrize("activity", ["march", "hasty"])
def test_the_computer_takes_the_win(activity):
    war = at_the_edge(activity)
    war.send(PACT, PLAYERS["bot"](war.game.briefing(PACT), Random(1)))
    assert war.asked is None
