"""The special rules and victory conditions of the four Standard scenarios (20.1 to 20.4)."""

from collections import Counter
from functools import cache

import pytest

from engine.events import BridgeAttacked, Fired, InitiativeWon, Paid, Placed, ReinforcementsDue
from engine.hexes import hexside, row_of
from engine.state import Unit
from pbem.catalog import Catalog
from tests.engine.harness import NATO, PACT, War, scenario_war
from tests.engine.idle import idle, rearranged

rule = pytest.mark.rule
WUERZBURG_NORTH = {5622, 5623, 5721, 5722, 5821, 5822}
WUERZBURG_SOUTH = {5723, 5823, 5921}
SCHWEINFURT = {3114, 3115, 3214, 3215, 3216, 3314, 3315, 3415}
CUTTING_OFF_5823 = {"1/3-1": 5822, "1/3-5": 5723, "1/3-hq": 5722}


@cache
def _state_at(id_, turn, side, topic):
    return idle(scenario_war(id_), turn, side, topic).state


def at(id_, turn=None, side=None, topic=None):
    """A game in which nobody has done anything, at a question."""
    return War(_state_at(id_, turn, side, topic).copy())


def ending(id_, *units, **changes):
    """The final score, after a last turn with only these units ("ID HEX STEPS") on the map."""
    state = _state_at(id_, len(Catalog().scenario(id_).turns), PACT, "plan").copy()
    if units:
        state.units, state.waiting = {}, []
    for name, hex_, steps in map(str.split, units):
        state.units[name] = Unit(state.scenario.forces.counters[name], int(hex_), int(steps))
    return final(rearranged(War(state), **changes))


def final(war):
    score = idle(war).game.briefing(NATO).score
    assert score == war.game.briefing(PACT).score
    return score


def set_up_order(id_):
    war, asked = scenario_war(id_), []
    while war.asked[1] != "activate":
        asked.append(war.asked)
        word = {"blow": "blow none", "place": "place rest; end", "plan": "plan all none"}
        war.send(war.asked[0], word.get(war.asked[1], "end"))
    return asked


def strengths(war, side):
    steps = Counter()
    for unit in war.state.on_map(side):
        steps[unit.counter.pool] += unit.steps
    return steps


def arrivals(scenario):
    pools, due = scenario.forces.pools, {}
    for contingent in scenario.contingents:
        if contingent.turn:
            due.setdefault(contingent.turn, set()).update(
                pools[pool].formation.id for pool in contingent.steps
            )
    return due


def entries(war, side):
    return {hex_ for entry in war.game.briefing(side).entries for hex_ in entry.hexes}


@rule("20.12", "20.22", "20.32", "20.42", "20.13", "20.14", "20.23", "20.33", "20.43")
@pytest.mark.parametrize(
    ("id_", "north", "nights", "nato", "pact"),
    [
        ("20.1", 25, [], [0, 0, 1, 1, 1], 1),
        ("20.2", 25, [], [2] * 6, 2),
        ("20.3", 25, [], [2] * 6, 1),
        ("20.4", 40, [1, 2], [1] * 8, 2),
    ],
)
def test_map_length_nights_and_off_map_points(id_, north, nights, nato, pact):
    scenario = Catalog().scenario(id_)
    assert {row_of(hex_) for hex_ in scenario.area} == set(range(north, 71))
    assert [n for n, turn in enumerate(scenario.turns, 1) if turn.night] == nights
    assert [turn.off_map_points for turn in scenario.turns] == [{NATO: n, PACT: pact} for n in nato]
    last = at(id_, len(nato), PACT, "plan")
    assert idle(last).game.turn == len(nato)


@rule("20.13", "20.23", "20.24", "20.25", "20.33", "20.43", "20.44")
@pytest.mark.parametrize(
    ("id_", "order"),
    [
        ("20.1", "nato blow, pact plan, nato place"),
        ("20.2", "nato place, nato blow, pact place, nato march, pact plan"),
        ("20.3", "pact place, pact plan, nato place"),
        ("20.4", "nato blow, pact place, nato place, pact plan"),
    ],
)
def test_set_up_order(id_, order):
    assert ", ".join(f"{side} {topic}" for side, topic in set_up_order(id_)) == order


@rule("20.15", "20.35", "20.44")
@pytest.mark.parametrize(
    ("id_", "fixed"),
    [
        ("20.1", [PACT, None, None]),
        ("20.2", [None, None, None]),
        ("20.3", [NATO, NATO, None]),
        ("20.4", [PACT, None, None]),
    ],
)
def test_fixed_initiative(id_, fixed):
    won = idle(scenario_war(id_), 2, topic="activate").events(InitiativeWon)
    assert [None if event.roll else event.side for event in won] == fixed


@rule("19.31", "20.16", "20.26", "20.37")
@pytest.mark.parametrize(
    ("id_", "start", "scale"),
    [
        (
            "20.1",
            6,
            {
                5: None,
                6: "marginal",
                10: "marginal",
                11: "tactical",
                15: "tactical",
                16: "decisive",
            },
        ),
        (
            "20.2",
            -1,
            {
                5: None,
                6: "marginal",
                10: "marginal",
                11: "tactical",
                15: "tactical",
                16: "decisive",
            },
        ),
        ("20.3", -4, {5: None, 6: "tactical", 10: "tactical", 11: "decisive"}),
    ],
)
def test_kills_and_the_scale_of_victory(id_, start, scale):
    """`start` is NATO's lead with no losses. In 20.2 the Pact has one hex, cut off."""
    pools = {
        NATO: "112:bmp" if id_ == "20.2" else "55:bmp",
        PACT: "35:marder" if id_ == "20.1" else "1/3:m2",
    }
    cut_off = {"pact_cities": {5823}, "units": CUTTING_OFF_5823} if id_ == "20.2" else {}
    for margin, level in scale.items():
        for side, sign in ((NATO, 1), (PACT, -1)):
            losses = {pools[side]: 10 + margin - sign * start, pools[side.enemy]: 10}
            score = ending(id_, losses=losses, **cut_off)
            assert (score.winner, score.level) == (level and side, level)


class TestRaceForTheBridges:
    @rule("20.15")
    def test_nato_may_blow_the_main_bridges_from_3002_to_6017_without_a_roll(self):
        war = scenario_war("20.1", dice=[1])
        assert war.refused(NATO, "blow 5918/6019").rule == "20.1"
        war.send(NATO, "blow all")
        blown = [event.bridge for event in war.events(BridgeAttacked, seen_by=PACT)]
        assert (blown[0], blown[-1], len(blown)) == ((2902, 3002), (6017, 6117), 15)
        assert war.game.view(PACT).markers.blown == set(blown)
        assert war.asked == (PACT, "plan")

    @rule("20.13")
    def test_the_pact_plans_before_it_sees_even_a_sealed_deployment(self):
        war = scenario_war("20.1")
        war.send(NATO, "blow none; next setup; place rest; end")
        assert not war.events(Placed)
        war.send(PACT, "plan 55 60 march")
        assert (war.asked, war.state.plan["55"]) == ((PACT, "activate"), "march")

    @rule("20.13", "15.1")
    def test_the_35th_sets_up_south_of_the_autobahn_and_all_cities_are_natos(self):
        war = at("20.1", 1, NATO, "place")
        assert war.refused(NATO, "place 35-1 at 3718").rule == "19.12"
        war.send(NATO, "place 35-1 at 3818; place rest; end")
        assert strengths(war, NATO)["35:marder"] == 4
        assert not war.state.on_map(PACT)
        assert not war.state.markers.pact_cities

    @rule("20.14")
    def test_arrivals(self):
        war = at("20.1", 1, PACT, "activate")
        assert arrivals(war.scenario) == {
            1: {"20g", "55", "60"},
            2: {"57", "20t", "20dtb"},
            3: {"4cmbg"},
        }
        waiting = {w.pool: w.steps for w in war.state.waiting}
        assert (waiting["20g:sau152"], waiting["20g:bm21"]) == (3, 1)
        assert entries(war, PACT) == {2502, 2505, 2507, 2508, 2513, 2516}
        assert not entries(war, NATO)
        idle(war, 3, NATO, "activate")
        assert {row_of(hex_) for hex_ in entries(war, NATO)} == {70}
        assert [event.side for event in war.events(ReinforcementsDue)] == [PACT, NATO]

    def marching(self, hex_, steps=9):
        state = _state_at("20.1", 5, PACT, "plan").copy()
        state.units = {"55-1": Unit(state.scenario.forces.counters["55-1"], hex_, steps)}
        war = War(state)
        war.send(PACT, "plan 55 march")
        return war

    @rule("20.16")
    @pytest.mark.parametrize(
        ("hex_", "allowed"),
        [(4533, False), (4634, True), (5834, True), (6434, True), (6533, False)],
    )
    def test_the_pact_scores_each_step_that_leaves_between_4634_and_6434(self, hex_, allowed):
        war, lines = self.marching(hex_), f"activate 20g; march 55-1 to {hex_} exit; end"
        assert war.accepts(PACT, lines) is allowed
        war.send(PACT, lines if allowed else "pass")
        assert final(war).totals[PACT] == 9 * allowed

    @rule("20.16")
    def test_nato_may_not_leave(self):
        war = rearranged(at("20.1", 1, NATO, "activate"), units={"35-1": 6434})
        assert war.refused(NATO, "activate 35; march 35-1 exit; end").rule == "19.33"

    @rule("20.16")
    @pytest.mark.parametrize(
        ("start", "end", "steps", "points"),
        [
            (6017, 6117, 9, 6),
            (5918, 6019, 9, 0),
            (4733, 4732, 9, 0),
            (4533, 4634, 9, 0),
            (5918, 6019, 0, 6),
        ],
    )
    def test_nato_scores_six_unless_a_real_unit_crosses_the_lower_main(
        self, start, end, steps, points
    ):
        war = self.marching(start, steps)
        war.send(PACT, f"activate 20g; march 55-1 to {end} via {end}; end")
        assert final(war).awards[2] == points

    @rule("20.16")
    def test_nato_scores_for_each_shattered_regiment_but_not_the_tank_battalion(self):
        units = ("55-1 3010 3", "57-1 3011 3", "60-1 3012 4", "20t-1 3013 9", "20dtb-1 3014 1")
        assert ending("20.1", *units, "35-1 6010 1").totals == {NATO: 6 + 2, PACT: 0}


class TestBearTrap:
    @rule("20.23")
    def test_natos_zones_and_the_division_guns(self):
        war = scenario_war("20.2")
        for wrong in ("1/3-1 at 4106", "2/3-1 at 5722", "2/3-1 at 4611", "35-1 at 5722"):
            assert war.refused(NATO, f"place {wrong}").rule == "19.12"
        assert war.refused(NATO, "place 3m-a1 at 5722 steps 4").rule == "6.15"
        war.send(NATO, "place 3m-a1 at 5722; place 3m-a2 at 4106; place rest; end")
        assert (war["3m-a1"].steps, war["3m-a2"].steps, strengths(war, NATO)["3m:m109"]) == (
            3,
            3,
            6,
        )

    def against_one_step_in(self, hex_):
        war = scenario_war("20.2")
        rest = (
            "place 1/3 72fa near 6428; place 2/3 near 4106; place 3m-a1 at 4206; place 3m near 6428"
        )
        war.send(NATO, f"place 1/3-5 at {hex_} steps 1; {rest}; end")
        return war

    @rule("20.25")
    def test_the_upper_main_bridges_are_down_and_nato_may_blow_any_other(self):
        war = self.against_one_step_in(5622)
        blown = war.state.markers.blown
        assert {hexside(2902, 3002), hexside(5412, 5413)} <= blown
        assert len(blown) == 9
        war.send(NATO, "blow all")
        assert war.state.markers.blown >= set(war.scenario.bridges)

    @rule("20.23", "15.1")
    def test_the_pact_sets_up_clear_of_nato_and_has_the_cities_where_it_could(self):
        war = self.against_one_step_in(5622)
        war.send(NATO, "blow none")
        for wrong in (5621, 5622, 6118, 4019):
            assert war.refused(PACT, f"place 112-1 at {wrong}").rule == "19.12"
        assert war.refused(PACT, "place 112-1 170-1 at 5219 steps 2").rule == "9.21"
        war.send(PACT, "place rest; end")
        assert war.state.markers.pact_cities == {5821, 5822, 5711, 5811}
        assert {p: n for p, n in strengths(war, PACT).items() if "8ga" in p} == {
            "8ga:m46": 2,
            "8ga:bm27": 1,
        }

    @rule("20.24")
    def test_the_germans_march_on_before_play_for_nothing(self):
        war = at("20.2", 1, NATO, "march")
        assert war.refused(NATO, "march 1/3-1 to 6225").rule == "20.2"
        assert war.refused(NATO, "march 35-1 from 4634").rule == "19.27"
        assert war.refused(NATO, "march 35-1 from 2531; march 35-1 to 2530").rule == "8.15"
        assert not war.accepts(NATO, "hasty with 35; end")
        assert not war.accepts(NATO, "march 35-1 from 2531; blow 4732/4733; end")
        war.send(NATO, "march 35 toward 3721; march 36 12pz except 36-7 toward 4733; end")
        assert war.asked == (PACT, "plan")
        assert war["35-1"].hex and war["12pz-hq"].hex
        assert not war.events(Paid)
        assert not any(unit.used for unit in war.state.units.values())
        idle(war, 1, NATO, "activate").send(NATO, "activate 36; march 36-7 toward 4733; end")
        assert war["36-7"].hex

    @rule("20.24")
    def test_arrivals(self):
        due = arrivals(Catalog().scenario("20.2"))
        assert due == {1: {"35", "36", "12pz"}, 4: {"79g", "216", "220"}, 5: {"227", "79m"}}
        assert at("20.2", 3, PACT, "activate").refused(PACT, "activate 79g; end").rule == "19.21"
        assert {row_of(hex_) for hex_ in entries(at("20.2", 4, PACT, "plan"), PACT)} == {25}

    @rule("20.26", "19.31")
    def test_nato_wins_decisively_by_holding_all_wuerzburg_whatever_it_lost(self):
        score = ending("20.2", pact_cities={5711}, losses={"1/3:m1": 8, "1/3:m2": 8})
        assert (score.winner, score.level) == (NATO, "decisive")

    @rule("20.26", "19.31")
    @pytest.mark.parametrize(("steps", "winner"), [(0, PACT), (1, None)])
    def test_the_pact_wins_decisively_with_one_hex_and_a_line_that_no_dummy_cuts(
        self, steps, winner
    ):
        ring = [f"1/3-{n} {hex_} {steps}" for n, hex_ in enumerate((5822, 5723, 5722), 1)]
        score = ending("20.2", *ring, "112-1 3010 9", pact_cities={5823})
        assert (score.winner, score.level) == (winner, winner and "decisive")
        assert score.totals == {NATO: 0, PACT: 1}


class TestCounterattack:
    @rule("20.33")
    def test_one_whole_regiment_to_each_zone_as_the_pact_likes(self):
        war = scenario_war("20.3")
        for wrong in (
            "place 55-1 at 4106; place 60-1 at 4107",
            "place 55-1 at 4106 steps 3; place 55-2 at 3918",
            "place 55-1 at 3214",
            "place 55-1 at 4112",
        ):
            assert war.refused(PACT, wrong).rule == "19.12"
        assert war.accepts(PACT, "place 55-1 at 4106; place 20dtb-1 at 4107; place 20g-hq at 3214")
        war.send(PACT, "place 55-1 at 4106 steps 3; place 60-1 at 5025; place rest; end")
        assert {row_of(u.hex) for u in war.state.on_map(PACT) if u.formation.id == "55"} <= set(
            range(36, 47)
        )
        assert strengths(war, PACT)["55:bmp"] == 9

    @rule("20.33")
    def test_regiments_in_overlapping_zones_still_need_one_each(self):
        war = scenario_war("20.3")
        two = "place 55-1 at 4524; place 60-1 at 4525"
        assert war.accepts(PACT, f"{two}; place rest; end")
        assert war.refused(PACT, f"{two}; place 57-1 at 4625").rule == "19.12"

    @rule("20.33", "15.1")
    def test_natos_forces_and_the_cities(self):
        war = at("20.3", 1, NATO, "place")
        assert war.refused(NATO, "place 36-1 at 5811").rule == "19.12"
        assert war.refused(NATO, "place 1/3-1 at 5622").rule == "19.12"
        war.send(NATO, "place rest; end")
        steps = strengths(war, NATO)
        pools = ("1/3:m1", "1/3:m2", "3m:m109", "36:marder", "36:leopard2", "12pz:lars")
        assert [steps[pool] for pool in pools] == [9, 7, 5, 6, 7, 0]
        assert war.state.markers.pact_cities == SCHWEINFURT

    @rule("20.35")
    def test_only_the_bridges_from_5211_to_5624_and_in_schweinfurt_stand(self):
        war = scenario_war("20.3")
        standing = [b for b in war.scenario.bridges if b not in war.state.markers.blown]
        assert standing[:3] == [(3214, 3314), (3315, 3415), (5210, 5211)]
        assert (standing[-1], len(standing)) == ((5624, 5625), 15)

    @rule("20.34", "20.35")
    def test_the_army_guns_arrive_on_turn_three_and_fire_as_the_divisions(self):
        war = at("20.3", 3, PACT, "activate")
        assert {w.pool: w.steps for w in war.state.waiting} == {"8ga:d20": 1, "8ga:m46": 1}
        assert not at("20.3", 2, PACT, "activate").state.waiting
        war.send(PACT, "activate 20g; march 8ga-a1 8ga-a3 to 2516; end")
        moved = {"20g-hq": 2616, "55-1": 2816, "1/3-1": 2817}
        war = rearranged(idle(war, 4, PACT, "plan"), units=moved)
        war.send(PACT, "plan 55 hasty; standing guns 8ga-a3; standing retreat never")
        war.send(NATO, "standing retreat never; standing react never; standing defend never")
        war.send(PACT, "activate 20g; hasty 2817 with 55; lead 55-1; support 8ga-a1; end")
        war.send(NATO, "activate 1/3; hasty 2816 with 1/3-1; end")
        guns = [(f.fire, shot.unit) for f in war.events(Fired) for shot in f.shots if shot.indirect]
        assert guns == [("offensive", "8ga-a1"), ("defensive", "8ga-a3")]

    @rule("20.36")
    def test_the_pact_scores_for_whole_regiments_and_shattered_brigades(self):
        assert ending("20.3").totals == {NATO: 0, PACT: 4}
        pact = ("55-1 3010 3", "57-1 3011 4", "60-1 3012 4", "20dtb-1 3014 4")
        assert ending("20.3", *pact, "1/3-1 6010 6", "36-1 6011 4").totals[PACT] == 2 + 5

    @rule("20.36")
    @pytest.mark.parametrize(
        ("hex_", "allowed"),
        [(2516, False), (2517, True), (3434, True), (4533, True), (4634, False)],
    )
    def test_nato_scores_each_step_that_leaves_to_the_north_west(self, hex_, allowed):
        war = rearranged(at("20.3", 6, NATO, "activate"), units={"36-1": hex_})
        steps, lines = war["36-1"].steps, f"activate 36; march 36-1 to {hex_} exit; end"
        assert war.accepts(NATO, lines) is allowed
        war.send(NATO, lines if allowed else "pass")
        assert final(war).totals == {NATO: steps * allowed, PACT: 4}


class TestBattleOfWuerzburg:
    @rule("20.44")
    def test_nato_may_blow_every_bridge(self):
        war = scenario_war("20.4")
        war.send(NATO, "blow all")
        assert war.state.markers.blown == set(war.scenario.bridges)

    @rule("20.43", "15.1")
    def test_the_road_divides_the_two_depleted_forces(self):
        war = at("20.4", 1, PACT, "place")
        assert war.refused(PACT, "place 112-1 at 4828").rule == "19.12"
        war.send(PACT, "place 112-1 at 4728; place rest; end")
        assert war.refused(NATO, "place 35-1 at 4729").rule == "19.12"
        war.send(NATO, "place 35-1 at 4828; place rest; end")
        pact, nato = strengths(war, PACT), strengths(war, NATO)
        assert [pact[p] for p in ("174:btr", "57t:t64", "170:bmp", "172:bmp")] == [5, 6, 6, 6]
        assert [pact[p] for p in ("120:btr", "39t:t64", "112:bmp", "117:bmp")] == [6, 5, 5, 6]
        assert [nato[p] for p in ("1/3:m1", "1/3:m2", "2/3:m1", "2/3:m2")] == [3, 5, 4, 3]
        assert [nato[p] for p in ("3m:m109", "3m:mlrs", "35:leopard1", "35:marder")] == [6, 1, 2, 6]
        assert not war.state.markers.pact_cities
        assert not arrivals(war.scenario)

    @rule("20.42")
    @pytest.mark.parametrize(("turn", "cost"), [(1, 1), (2, 1), (3, 0)])
    def test_the_first_two_turns_are_at_night(self, turn, cost):
        war = at("20.4", turn, NATO, "activate")
        war.send(NATO, "activate 35; march 35-hq; end")
        assert sum(len(paid.sources) for paid in war.events(Paid)) == cost

    @rule("20.45", "20.46")
    @pytest.mark.parametrize(
        ("taken", "level"),
        [(0, "decisive"), (1, "tactical"), (2, "marginal"), (3, "marginal"), (4, None)],
    )
    def test_each_hex_with_a_line_scores_and_kills_do_not(self, taken, level):
        hexes = set(sorted(WUERZBURG_NORTH)[:taken])
        score = ending("20.4", "35-1 6801 1", pact_cities=hexes, losses={"35:marder": 6})
        assert score.totals == {NATO: 9 - taken, PACT: taken}
        assert (score.winner, score.level) == (level and NATO, level)

    @rule("20.45", "20.46")
    @pytest.mark.parametrize(("taken", "level"), [(2, "tactical"), (3, "decisive")])
    def test_the_pact_scores_six_for_cutting_off_what_nato_holds(self, taken, level):
        hexes = set(sorted(WUERZBURG_SOUTH)[:taken])
        ring = (5522, 5621, 5720, 5820, 6021, 5923, 5724, 5523)
        ids = ("112-1", "112-2", "112-3", "117-1", "117-2", "117-3", "120-1", "120-2")
        units = [f"{id_} {hex_} 1" for id_, hex_ in zip(ids, ring, strict=True)]
        score = ending("20.4", *units, pact_cities=hexes)
        assert (score.totals, score.winner, score.level) == (
            {NATO: 0, PACT: 6 + taken},
            PACT,
            level,
        )

    @rule("20.45")
    def test_the_pact_scores_six_if_nato_holds_nothing_and_nothing_for_a_hex_cut_off(self):
        everything = WUERZBURG_NORTH | WUERZBURG_SOUTH
        assert ending("20.4", "35-1 6801 1", pact_cities=everything).totals == {NATO: 0, PACT: 15}
        ring = ("35-1 5822 1", "35-2 5723 1", "35-3 5722 1")
        assert ending("20.4", *ring, pact_cities={5823}).totals[PACT] == 0

    @rule("20.45")
    def test_natos_line_ends_south_of_the_main(self):
        ends = Catalog().scenario("20.4").victory.awards[0].tally.line_to
        assert {4634, 6434, 7018} <= ends
        assert not {4533, 4434, 4020, 5001} & ends
