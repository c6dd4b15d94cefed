import pytest

from engine.decisions import Activity
from engine.events import PositionChanged
from engine.hexes import distance, neighbours
from tests.engine.harness import NATO, PACT, field, scenario_war
from tests.engine.loading.custom import edited, refusal
from tests.engine.variants.table import final_score, war_in

ID = "31.3-standard"
HQS = "place 1/3-hq at 3214; place 2/3-hq at 2424"
BESIEGERS = [f"{regiment}-{n}" for regiment in (112, 117, 120) for n in (1, 2, 3)]
LINE = ("1/3-1 3010 4", "1/3-2 3510 4", "1/3-3 4010 4", "2/3-1 2810 4 used", "112-1 2010 9")


def reserve_phase():
    return war_in(ID, *LINE, phase="reserve")


@pytest.mark.rule("31.33")
def test_the_guns_set_up_near_a_brigade_hq_as_placed():
    war = scenario_war(ID)
    assert war.accepts(NATO, f"{HQS}; place 3m-hq at 4214")
    error = war.refused(NATO, f"{HQS}; place 3m-hq at 4314")
    assert "not within 10 hexes of 1/3-hq at 3214 or 2/3-hq at 2424" in error.reason


def test_an_hq_placed_later_or_moved_must_still_be_near_them():
    war = scenario_war(ID)
    assert war.accepts(NATO, f"place 3m-hq at 4214; {HQS}; place rest; end")
    error = war.refused(NATO, f"place 3m-hq at 4314; {HQS}; place rest; end")
    assert "3m-hq at 4314 is not within 10" in error.reason


@pytest.mark.rule("31.34")
def test_twelve_positions_go_under_us_counters():
    war = scenario_war(ID)
    war.send(NATO, "place rest; end")
    hqs = war["1/3-hq"].hex, war["2/3-hq"].hex
    assert min(distance(war["3m-hq"].hex, hq) for hq in hqs) <= 10
    assert "holds no unit of 1/3" in war.refused(NATO, f"dig {war['55hs-hq'].hex}").reason
    offered = war.game.briefing(NATO).question.offered
    war.send(NATO, war.text(offered) + "; blow none")
    assert len(war.state.markers.positions) == 12
    assert war.asked == (PACT, "march")


@pytest.mark.rule("31.37")
@pytest.mark.parametrize(
    ("orders", "dug"),
    [
        ("redeploy none", {3010, 3510}),
        ("dig 4010", {4010}),
        ("redeploy none; dig 4010; dig 3510", {3510, 4010}),
        ("redeploy none; dig 4010 3510", {3510, 4010}),
        ("dig none", set()),
        ("redeploy 1/3-1 to 3110", {3510, 4010}),
        ("redeploy 1/3-1 to 3110; dig 4010; end", {4010}),
    ],
)
def test_free_positions_are_named_with_the_reserve_moves_or_go_nearest_the_enemy(orders, dug):
    war = reserve_phase()
    war.send(NATO, orders)
    assert war.state.markers.positions == dug
    assert {event.hex for event in war.events(PositionChanged, "pact")} == dug
    assert war.game.turn == 2


@pytest.mark.parametrize(
    ("orders", "reason"),
    [
        ("dig 2810", "needs an unused unit"),
        ("dig 3010; dig 3510; dig 4010", "only 2 this turn"),
        ("dig all", "2 positions to dig, and 3 hexes"),
        ("dig 3010; dig 3010", "already chosen"),
        ("redeploy 1/3-1 to 3110; dig 3010", "no unused unit to dig at 3010"),
    ],
)
def test_free_positions_are_checked(orders, reason):
    assert reason in reserve_phase().refused(NATO, orders).reason


def test_a_dry_run_shows_the_free_positions_that_are_named():
    war = reserve_phase()
    assert [event.hex for event in war.game.dry_run(NATO, war.lines("dig 4010")).events] == [4010]


def test_free_positions_may_be_sealed():
    war = war_in(ID, *LINE, active="1/3")
    war.send(NATO, "end; standing pass; next reserve; dig 4010")
    war.send(PACT, "standing pass")
    assert war.state.markers.positions == {4010}


def test_the_pact_moves_its_reserves_without_knowing_where_nato_will_dig():
    views = []
    for hex_ in (3010, 4010):
        war = war_in(ID, *LINE, phase="reserve", plan={"112": Activity.RESERVE})
        war.send(NATO, f"dig {hex_}")
        assert war.asked == (PACT, "redeploy")
        assert war.game.view(NATO).earmarks == (hex_,)
        views.append(war.game.briefing(PACT))
    assert views[0] == views[1]


def test_other_scenarios_give_no_free_positions():
    war = field("35-1 4019 2", phase="reserve", first=NATO, points=(1, 0))
    assert "gives you no positions" in war.refused(NATO, "dig 4019").reason


@pytest.mark.rule("31.36")
def test_the_pact_scores_city_hexes_taken_and_cut_off():
    assert final_score(ID).totals[PACT] == 0
    assert final_score(ID, pact_cities=[5711, 5811]).awards[2:] == (2, 0)
    ring = [f"{id_} {hex_} 1" for id_, hex_ in zip(BESIEGERS, around([5711, 5811]), strict=False)]
    assert final_score(ID, *ring).awards[2:] == (0, 2)


def around(hexes):
    return sorted({near for hex_ in hexes for near in neighbours(hex_)} - set(hexes))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('["1/3-hq", "2/3-hq"]', '["1/3-1"]', "near.counters: 1/3-1 is not an HQ"),
        ('formations = ["1/3"', 'formations = ["112"', "setup[2].formations: There is no"),
        ("positions = 2", "", "standard.support[1]: This gives nothing"),
    ],
)
def test_faults_in_the_file_are_named(old, new, said):
    assert said in refusal(edited, "scenario", old, new, ID)


def test_the_whole_set_up_and_the_first_turns_digging_fit_in_one_mail():
    war = scenario_war(ID)
    war.send(NATO, f"{HQS}; place rest; end; dig 3214; blow none; next reserve; dig 2424")
    assert (war.asked, war.state.markers.positions) == ((PACT, "march"), {3214})
    assert [str(block.moment) for block in war.game.briefing(NATO).sealed] == ["reserve"]
