import pytest

from engine.rules.reinforcements import call_up
from engine.rules.victory import score, steps_lost, sudden_winner
from engine.state import Unit
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT
from tests.engine.variants.table import final_score, situation

IDS = [f"31.{number}" for number in range(1, 7)]
RULES = ["31.17", "31.27", "31.36", "31.47", "31.57", "31.67"]
EACH = [pytest.param(id_, marks=pytest.mark.rule(r)) for id_, r in zip(IDS, RULES, strict=True)]


def gained(id_, **tracks):
    """NATO's and the Pact's points from these counts, over those of an empty map."""
    state = situation(id_, phase="over")
    before = score(state).totals
    vars(state.tracks).update(tracks)
    after = score(state).totals
    return after[NATO] - before[NATO], after[PACT] - before[PACT]


@pytest.mark.parametrize("id_", EACH)
def test_kills_score_on_the_ground_and_in_the_air_but_not_in_the_last_scenario(id_):
    helicopter = "pah1" if id_ == "31.2" else "ah64"
    ground = "55hs:m48" if id_ == "31.3" else "35:marder"
    points = gained(
        id_,
        losses={ground: 1},
        air_hits={NATO: 2, PACT: 8},
        helicopters_lost={helicopter: 4, "mi24": 16},
    )
    assert points == ((0, 0) if id_ == "31.6" else (24, 7))


def test_steps_lost_are_those_on_the_ground():
    state = situation("31.1")
    state.tracks.losses, state.tracks.air_hits = {"35:marder": 1}, {NATO: 2}
    assert steps_lost(state, NATO) == 1


@pytest.mark.rule("25.31")
@pytest.mark.parametrize("id_", IDS)
def test_each_air_point_overdrawn_costs_a_point(id_):
    assert gained(id_, overdrawn={NATO: 2, PACT: 1}) == (-2, -1)


@pytest.mark.parametrize("id_", EACH)
def test_the_scale_is_the_standard_one(id_):
    scale = Catalog().scenario(id_).victory.scale
    assert scale == ((6, "marginal"), (11, "tactical"), (16, "decisive"))


@pytest.mark.rule("31.58")
def test_the_pocket_has_a_shorter_scale_by_the_standard_rules():
    scale = Catalog().scenario("31.5-standard").victory.scale
    assert scale == ((3, "marginal"), (6, "tactical"), (9, "decisive"))


@pytest.mark.rule("31.17")
class TestTheWolfsJaws:
    @pytest.mark.parametrize(("pool", "winner"), [("207:su-para", None), ("39g:su-eng", PACT)])
    def test_an_airmobile_unit_wins_nothing_by_leaving(self, pool, winner):
        state = situation("31.1")
        state.tracks.exited = {pool: 1}
        assert sudden_winner(state) is winner

    @pytest.mark.parametrize(
        ("unit", "points"),
        [("207-1 6810 3", 0), ("8ga-a3 6810 2", 4), ("39g-e1 4510 2", 2), ("57g-e1 4510 2", 0)],
    )
    def test_only_the_divisions_score_but_any_unit_denies_nato(self, unit, points):
        result = final_score("31.1", unit)
        assert (result.totals[PACT], result.decisive) == (points, (False, False))


@pytest.mark.rule("31.27")
class TestHastyAttack:
    @pytest.mark.parametrize(
        ("unit", "winner"),
        [
            ("55-1 6830 1", None),
            ("55-1 6830 0", NATO),
            ("207-1 6830 3", NATO),
            ("55-1 6818 1", NATO),
            ("55-1 6819 1", None),
            ("55-1 4030 1", NATO),
        ],
    )
    def test_nato_wins_if_nothing_drove_over_the_main_and_the_highway(self, unit, winner):
        assert final_score("31.2", unit).winner is winner

    @pytest.mark.parametrize(("unit", "winner"), [("55-1 6830 1", PACT), ("55-1 4030 1", None)])
    def test_the_pact_wins_with_the_city_unless_nato_wins_too(self, unit, winner):
        city = Catalog().scenario("31.2").board.cities["Würzburg"]
        assert final_score("31.2", unit, pact_cities=city).winner is winner

    def test_or_by_cutting_it_off(self):
        state = situation("31.2", phase="over")
        roads = sorted(hex_ for hex_ in state.board.road_in if hex_ > 7000)
        counters = [c for c in state.scenario.forces.counters.values() if c.formation.regiment]
        assert len(roads) <= len(counters)
        state.units = {c.id: Unit(c, hex_, 1) for c, hex_ in zip(counters, roads, strict=False)}
        assert score(state).decisive[0]


@pytest.mark.rule("31.36")
def test_the_exposed_flank_scores_the_cities_taken():
    assert final_score("31.3", pact_cities=[5711, 5811]).totals == {NATO: 0, PACT: 2}


@pytest.mark.rule("31.47")
class TestOperationalManeuverGroup:
    def test_steps_that_drive_off_score(self):
        assert gained("31.4", exited={"216:t80": 5, "segf:bmd": 3}) == (0, 5)

    def test_the_exits_are_the_south_edge_and_the_west_edge_south_of_the_saale(self):
        (exit_,) = Catalog().scenario("31.4").exits
        assert exit_.side is PACT
        assert {5501, 5533, 4034} <= exit_.zone.hexes
        assert exit_.zone.hexes.isdisjoint({1034, 2034, 4001})

    @pytest.mark.parametrize(
        ("unit", "points"),
        [("216-1 2010 5", 5), ("segf-1 2010 2", 2), ("216-1 3821 5", 0), ("216-1 4510 5", 0)],
    )
    def test_nato_scores_steps_still_in_the_north(self, unit, points):
        assert final_score("31.4", unit).awards[3] == points

    def test_and_those_held_back_unless_they_would_fly(self):
        state = situation("31.4", phase="over")
        contingents = state.scenario.contingents
        for each in contingents:
            if "216:t80" in each.steps or "36:marder" in each.steps:
                call_up(state, each)
        by_air = next(each.id for each in contingents if each.by_air)
        state.units["segf-1"] = Unit(
            state.scenario.forces.counters["segf-1"], None, 3, contingent=by_air
        )
        assert score(state).awards[3] == 9 + 9 + 9

    def test_which_is_secret_until_the_end(self):
        assert score(situation("31.4", "216-1 2010 5")).awards[3] is None

    def test_nato_scores_its_city_hexes_in_play(self):
        scenario = Catalog().scenario("31.4")
        cities = sorted(scenario.board.city_hexes & scenario.area)
        assert final_score("31.4", pact_cities=cities[:2]).totals == {
            NATO: len(cities) - 2,
            PACT: 0,
        }


@pytest.mark.rule("31.57")
def test_the_pocket_scores_by_hexes_and_by_its_road():
    city = Catalog().scenario("31.5").board.cities["Schweinfurt"]
    assert final_score("31.5").totals == {NATO: 10, PACT: 0}
    assert final_score("31.5", pact_cities=city).totals == {NATO: 0, PACT: len(city)}


@pytest.mark.rule("31.67")
class TestHammerAndAnvil:
    @pytest.mark.parametrize(("flown_in", "points"), [({"207"}, 0), ({"26ll"}, -5)])
    def test_nato_pays_for_bringing_in_the_paratroops(self, flown_in, points):
        assert gained("31.6", flown_in=flown_in) == (points, 0)

    def test_they_are_not_among_the_brigades_that_score(self):
        assert final_score("31.6", turn=14).totals[NATO] == 5 * 3 + 5
        assert gained("31.6", shattered={"26ll"}) == (0, 0)

    @pytest.mark.parametrize(("unit", "points"), [("207-1 6810 3", 0), ("112-1 6810 9", 20)])
    def test_the_airmobile_battalion_is_no_regiment(self, unit, points):
        assert final_score("31.6", unit, turn=14).totals[PACT] == points
