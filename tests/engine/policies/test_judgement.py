"""Positions in which a default once blundered, in a scenario where each step lost scores 1."""

from dataclasses import replace

import pytest

from engine.board import Terrain
from engine.events import (
    Advanced,
    AnsweredWithReason,
    Disrupted,
    GunsDeclared,
    HqRestored,
    Launched,
    LossesTaken,
    Moved,
    Retreated,
)
from engine.forces import UnitType
from engine.judgement.position import Judgement
from engine.public_state import Phase
from engine.rules.terrain import CLOSE_TERRAIN
from engine.scenario import Award, Counted, Tally
from engine.scenario import Test as Scored
from tests.engine.harness import NATO, PACT, War, advanced_position, position, scenario_war


def scored(state, city=0):
    """Give a position points for losses and, if `city` says so, for the Pact's city hexes."""
    awards = [
        Award(s.enemy, "kills", 1, Scored.EACH, Tally(Counted.LOSSES, s)) for s in (NATO, PACT)
    ]
    awards += [Award(PACT, "city", city, Scored.EACH, Tally(Counted.CITY_HEXES, PACT))] * bool(city)
    victory = replace(state.scenario.victory, awards=tuple(awards))
    state.scenario = replace(state.scenario, victory=victory)
    return state


def assault(*units, nato="", orders="", dice=(), city=0, build=position, **how):
    war = War(scored(build(*units, plan={"55": "assault"}, active="20g", **how), city))
    war.send(NATO, f"auto everything; {nato}")
    war.send(PACT, f"assault 4019 with 55; {orders}", dice)
    return war


def why(war, topic):
    return next(told.reason for told in war.events(AnsweredWithReason) if told.topic == topic)


def fired(war):
    return {gun for event in war.events(GunsDeclared) for gun, _ in event.guns}


BATTERIES = ("1/3-5 4019 3", "1/3-hq 4619 1", "3m-a1 4619 3", "3m-a2 4620 3", "3m-a3 4618 3")
TO_COME = ("57-1 3821 9", "60-1 3817 9", "20t-1 3719 9")


def test_every_gun_fires_at_the_last_attack_of_the_turn():
    war = assault(*BATTERIES, "55-1 3919 9", *(f"{unit} used" for unit in TO_COME))
    assert fired(war) == {"3m-a1", "3m-a2", "3m-a3"}
    assert "kept" not in why(war, "guns")


def test_guns_are_shared_with_the_attacks_to_come():
    war = assault(*BATTERIES, "55-1 3919 9", *TO_COME)
    assert fired(war) == {"3m-a1", "3m-a2"}
    assert why(war, "guns").endswith("3m-a3 kept, as 3 enemy stacks can still attack")


def test_a_feint_draws_one_battery_at_most():
    assert len(fired(assault(*BATTERIES, "55-1 3919 2", *TO_COME))) <= 1


def test_a_gun_is_not_kept_for_an_enemy_who_cannot_get_there():
    assert len(fired(assault(*BATTERIES, "55-1 3919 9", "57-1 2719 9", "60-1 2717 9"))) == 3


def test_the_last_gun_fires_to_hold_a_hex_that_decides_the_game():
    units = ("1/3-5 4019 1", *BATTERIES[1:], "55-1 3919 9", *TO_COME)
    assert len(fired(assault(*units, terrain={4019: "city"}, city=12))) == 3


@pytest.mark.parametrize(("attacked", "gun"), [("112", None), ("55", "20g-a1")])
def test_a_sealed_support_all_keeps_back_only_the_guns_of_its_own_division(attacked, gun):
    units = (
        *("55-1 3919 6", "20g-a1 3519 3", "20g-hq 3519 1"),
        *("112-1 3925 6", "39g-a1 3525 3", "39g-hq 3525 1"),
        *("35-3 4019 6", "35-4 4025 6"),
    )
    war = War(scored(position(*units, plan={"112": "assault"}, active="35", points=(1, 0))))
    war.send(PACT, "next activation; activate 39g; assault 4025 with 112; support all; end")
    war.send(NATO, "hasty 3919 with 35-3" if attacked == "55" else "hasty 3925 with 35-4")
    assert fired(war) == set(filter(None, [gun]))
    assert (why(war, "guns") == "39g-a1 kept for your sealed orders") == (gun is None)


def test_tanks_do_not_advance_into_a_town():
    war = assault("35-7 4019 1", "55-1 3919 9", terrain={4019: "town"})
    assert war.events(Advanced)
    war = tank_assault(terrain={4019: "town"})
    assert not war.events(Advanced)
    assert why(war, "advance") == "only infantry fights well in town terrain"


def tank_assault(*more, city=0, **how):
    plan = {"20t": "assault", "55": "assault"}
    state = position("35-7 4019 1", "20t-1 3919 9", *more, plan=plan, active="20g", **how)
    war = War(scored(state, city))
    war.send(NATO, "auto everything; standing retreat never")
    war.send(PACT, "assault 4019 with 20t" + " 55" * bool(more))
    return war


@pytest.mark.parametrize(
    ("terrain", "more", "unit"),
    [
        ("town", ["55-1 3918 3"], "55-1"),
        ("city", ["55-1 3918 3"], "55-1"),
        ("clear", ["55-1 3918 3"], "20t-1"),
        ("city", [], "20t-1"),
    ],
)
def test_the_unit_that_fights_best_there_advances_and_a_city_is_always_taken(terrain, more, unit):
    war = tank_assault(*more, terrain={4019: terrain}, city=1)
    assert [event.units for event in war.events(Advanced)] == [(unit,)]


def test_a_town_and_a_turn_are_not_given_up_to_save_one_step():
    war = assault("35-3 4019 4", "55-1 3919 9", terrain={4019: "town"})
    assert not war.events(Retreated)
    assert not war["35-3"].used
    assert why(war, "retreat") == (
        "a retreat would save 1 step; keeping the town and the stack's turn is worth more"
    )


def test_a_stack_retreats_from_open_ground_and_from_a_town_where_it_would_die():
    assert why(assault("35-3 4019 6 used", "55-1 3919 6"), "retreat") == "it saves 1 step"
    war = assault("35-3 4019 1", "55-1 3919 6", terrain={4019: "town"})
    assert why(war, "retreat") == "it saves 1 step, and the hex was lost anyway"


def test_a_retreat_goes_into_cover():
    war = assault("35-3 4019 6 used", "55-1 3919 6", terrain={4119: "town"})
    assert war["35-3"].hex == 4119


def test_a_reserve_does_not_leave_a_city_that_scores_open_to_the_next_attack():
    units = ("35-3 4019 2", "35-4 4219 4", "35-hq 4419 1", "55-1 3919 4", "57-1 4222 9")
    assert assault(*units).events(Moved)
    assert not assault(*units, terrain={4219: "city"}, city=12).events(Moved)


def test_defensive_fire_kills_the_steps_that_would_fire_hardest():
    units = ("35-3 4019 4", "55-1 3919 4", "20dtb-1 3919 2")
    plan = {"55": "assault", "20dtb": "assault"}
    war = War(scored(position(*units, plan=plan, active="20g", terrain={4019: "town"})))
    war.send(NATO, "auto everything")
    war.send(PACT, "assault 4019 with 55 20dtb")
    assert [loss.unit for loss in war.events(LossesTaken)[0].losses] == ["55-1"]


def shelled(*units, guns=3):
    pact = ("55-1 3919 9", f"20g-a1 3519 {guns}", "20g-hq 3519 1")
    war = War(scored(advanced_position(*units, *pact, plan={"55": "march"}, active="20g")))
    war.send(PACT, "strike 4019 with 20g-a1")
    return war


def test_a_stack_that_would_all_die_disrupts():
    war = shelled("35-3 4019 4", guns=4)
    assert (war["35-3"].steps, why(war, "disrupt")) == (1, "it saves 1 step")


def test_a_used_stack_disrupts_and_a_large_one_with_its_turn_to_come_does_not():
    assert shelled("35-3 4019 9 used", guns=1).events(Disrupted)
    units = ("55-1 3919 9", "35-3 4019 2", "35-a1 4419 3", "35-hq 4419 1")
    war = War(scored(advanced_position(*units, plan={"55": "assault"}, active="35")))
    war.send(NATO, "strike 3919 with 35-a1")
    assert why(war, "disrupt") == "it would save 1 step, but the stack's turn is worth more"


def test_a_helicopter_covers_a_defence_through_flak_that_is_worth_the_risk():
    units = ("1/3-5 4019 3", "55-1 3919 9", "57-1 4121 9 used", "60-1 4117 9 used")
    war = assault(*units, build=advanced_position, flights={"ah64-1": 3})
    assert [event.sortie.unit for event in war.events(Launched)] == ["ah64-1"]


@pytest.mark.parametrize(("sam", "steps", "altitude"), [(0, 10, "high"), (6, 1, "low")])
def test_aircraft_come_in_where_the_defences_are_weaker(sam, steps, altitude):
    units = (
        "1/3-5 4019 1",
        "1/3-hq 4419 1",
        f"55-1 3919 {min(9, steps)}",
        f"57-1 3819 {steps - 1}",
    )
    state = advanced_position(*units, active="1/3", stocks={"air:us": 1}, sam=(0, sam))
    war = War(scored(state))
    war.send(NATO, "strike 3919 air")
    assert war.events(Launched)[0].sortie.profile.altitude == altitude


def test_an_hq_returns_out_of_the_enemys_reach():
    state = position("35-3 4019 1", "35-4 4819 1", "55-1 3719 9", phase="reserve", first=NATO)
    state.tracks.lost_hqs, state.tracks.phase = {"35-hq": 1}, Phase.BOOKKEEPING
    assert [event.hex for event in War(scored(state)).events(HqRestored)] == [4819]


def test_a_players_own_value_for_a_hex_overrules_the_judgement():
    state = scored(position("35-3 4019 4", "55-1 3919 9", terrain={4019: "city"}), city=3)
    assert Judgement(state, NATO).hex_worth(4019) > 3
    assert Judgement(state, NATO, {4019: 0}).hex_worth(4019) == 0


def set_up(id_):
    """The position once both sides have taken all that they are offered."""
    war = scenario_war(id_)
    while war.state.tracks.phase is Phase.SETUP:
        side = war.game.awaited
        war.send(side, war.text(war.game.briefing(side).question.offered))
    return war.state


def test_the_offer_in_bear_trap_mans_the_outer_hexes_and_keeps_the_tanks_behind_the_river():
    state = set_up("20.2")
    city = state.board.cities["Würzburg"]
    assert state.markers.pact_cities.isdisjoint(city)
    assert {u.at for u in state.on_map(NATO) if u.at in city} == {5622, 5623, 5721, 5821}
    assert all(unit.kind.infantry for hex_ in city for unit in state.stack(hex_))
    pact_zone = next(c for c in state.scenario.contingents if c.side is PACT).zones[0].hexes
    assert not [
        u for u in state.on_map(NATO) if u.formation.id == "1/3" and u.at in pact_zone - {*city}
    ]


@pytest.mark.slow
@pytest.mark.parametrize("id_", ["20.1", "20.3", "20.4", "31.1", "31.2", "31.3", "31.4", "31.6"])
def test_no_offer_puts_tanks_in_close_terrain_where_the_zone_has_other_ground(id_):
    state = set_up(id_)
    terrain, scenario = state.board.terrain, state.scenario
    confined = {
        pool
        for each in scenario.contingents
        if all(terrain[hex_] is Terrain.CITY for hex_ in each.zones[0].hexes)
        for pool in each.steps
    }
    tanks = [u for u in state.units.values() if u.hex and u.kind.type is UnitType.ARMOR]
    assert tanks
    assert not [
        u.id for u in tanks if terrain[u.at] in CLOSE_TERRAIN and u.counter.pool not in confined
    ]
