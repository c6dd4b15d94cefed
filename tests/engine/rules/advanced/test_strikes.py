"""Fire strikes (25)."""

from dataclasses import replace

import pytest

from engine.events import AirCalled, Disrupted, LossesTaken, Retreated, Spotted
from engine.scenario import Stock
from tests.engine.harness import NATO, PACT, War, advanced_position
from tests.engine.rules.advanced.sky import (
    fired,
    last,
    nato_turn,
    next_turn,
    pact_turn,
    sorties,
    with_tracks,
)
from tests.engine.rules.combat import strengths

GUNS = ("20g-a1 3519 4", "20g-hq 3519 1")
SHELL = "strike 4019 with 20g-a1"
SEEN, UNSEEN = 4, 3
"""Acquisition rolls for a clear hex."""


def shelling(*units, nato=None, **position):
    """20g-a1 has a strength of 16: on a 5, eight hits, or four if the hex is not acquired."""
    war = pact_turn(*units, *GUNS, **position)
    war.send(NATO, nato) if nato else None
    return war


def bombing(*units, points=3, **position):
    return pact_turn("35-1 4019 4", *units, stocks={"air:su": points}, **position)


def steps(war, *ids):
    return tuple(war[id_].steps if id_ in war else 0 for id_ in ids)


@pytest.mark.rule("25.11")
def test_any_number_of_enemy_hexes_can_be_struck_but_each_once_a_segment():
    war = shelling(
        "1/3-1 4019 4", "1/3-2 4021 4", "20g-a2 3519 1", "39g-hq 3419 1", "39g-a1 3419 1"
    )
    assert war.refused(PACT, "strike 4020 with 20g-a1").rule == "25.11"
    assert war.refused(PACT, SHELL + "; strike 4019 with 20g-a2").rule == "25.11"
    assert war.accepts(PACT, SHELL + "; interdict 4019 with 20g-a2")
    war.send(PACT, SHELL + "; strike 4021 with 20g-a2; end")
    war.send(NATO, "pass")
    war.send(PACT, "activate 39g; strike 4019 with 39g-a1")
    assert [each.hex for each in fired(war, "strike")] == [4019, 4021, 4019]


@pytest.mark.rule("25.12", "25.13", "25.14", "25.15")
@pytest.mark.parametrize(
    ("order", "firers"),
    [
        ("with ah64-1", {"ah64-1"}),
        ("with 3m-a1 72fa-a1", {"3m-a1", "72fa-a1"}),
        ("with all ah64-1", {"3m-a1", "72fa-a1", "ah64-1"}),
        ("air", {"air"}),
        ("air with ah64-1", {"air", "ah64-1"}),
    ],
)
def test_the_kinds_of_strike(order, firers):
    war = nato_turn(
        *("55-1 4019 2", "3m-a1 4519 1", "72fa-a1 4519 1", "35-a1 4519 1", "1/3-hq 4520 1"),
        flights={"ah64-1": 1},
        stocks={"air:us": 1},
    )
    war.send(NATO, f"strike 4019 {order}")
    (strike,) = fired(war, "strike")
    assert set(strengths(strike)) == firers
    assert strike.total == sum(strengths(strike).values())


@pytest.mark.rule("25.13")
def test_a_strike_has_one_helicopter_of_the_active_nation():
    war = nato_turn("55-1 4019 2", flights={"ah64-1": 1, "ah64-2": 1, "pah1-1": 1})
    assert war.refused(NATO, "strike 4019 with pah1-1").rule == "23.24"
    assert war.refused(NATO, "strike 4019 with ah64-1; heli ah64-2").rule == "23.21"
    with pytest.raises(AssertionError, match="helicopter"):
        war.lines("strike 4019 with ah64-1 ah64-2")


@pytest.mark.rule("25.14")
def test_natos_guns_are_of_the_brigades_nation_and_under_one_of_its_hqs():
    war = nato_turn(
        *("55-1 4019 2", "3m-a1 4819 1", "3m-a2 3219 1", "35-a1 4519 1", "3m-a3 4029 1"),
        *("2/3-hq 5219 1", "3/3-hq 2819 1", "35-hq 4029 1"),
    )
    assert war.accepts(NATO, "strike 4019 with 3m-a1")
    assert war.accepts(NATO, "strike 4019 with 3m-a2")
    for guns in ("3m-a1 3m-a2", "35-a1", "3m-a3"):
        assert war.refused(NATO, f"strike 4019 with {guns}").rule == "25.14"


@pytest.mark.rule("25.14")
def test_the_pacts_guns_are_the_divisions_or_the_armys_and_near_its_hq():
    war = shelling(
        "35-1 4019 4", "8ga-a1 3519 1", "39g-a1 3520 1", "8ga-a5 5519 1", "39g-hq 5519 1"
    )
    assert war.refused(PACT, "strike 4019 with 39g-a1").rule == "25.14"
    assert war.refused(PACT, "strike 4019 with 8ga-a5").rule == "25.14"
    war.send(PACT, "strike 4019 with all")
    assert {u.id for u in war.state.units.values() if u.fired} == {"20g-a1", "8ga-a1"}
    assert not war["20g-a1"].used


@pytest.mark.rule("25.14")
@pytest.mark.parametrize(
    ("gun", "rule"),
    [("3919 1", "13.11"), ("2819 1", "13.41"), ("3619 1 fired", "13.21"), ("3622 1", "13.32")],
)
def test_a_gun_must_be_able_to_fire_indirectly(gun, rule):
    war = shelling("35-hq 4019 1", "35-1 3623 1", f"20g-a2 {gun}")
    assert war.refused(PACT, "strike 4019 with 20g-a2").rule == rule


@pytest.mark.rule("25.14")
def test_a_gun_that_has_yet_to_enter_takes_no_part():
    state = advanced_position("35-1 4019 4", *GUNS, "20g-a2 3519 1", active="20g")
    state.units["20g-a2"].hex, state.units["20g-a2"].contingent = None, 0
    war = War(state)
    assert war.refused(PACT, "strike 4019 with 20g-a2").rule == "19.2"
    war.send(PACT, "strike 4019 with all")
    assert set(strengths(fired(war, "strike")[0])) == {"20g-a1"}


@pytest.mark.rule("25.15", "25.16")
def test_aircraft_strike_with_no_guns_and_with_no_pact_helicopter():
    war = bombing(*GUNS, flights={"mi24-1": 1})
    assert war.refused(PACT, "strike 4019 air with mi24-1").rule == "25.15"
    with pytest.raises(AssertionError, match=r"25\.16"):
        war.send(PACT, "strike 4019 air with 20g-a1")


@pytest.mark.rule("25.2", "25.71")
def test_the_steps_of_a_strike():
    war = nato_turn("55-1 4019 6", "1/3-hq 4519 1", flights={"ah64-1": 2}, stocks={"air:us": 1})
    war.send(PACT, "standing disrupt")
    war.send(NATO, "strike 4019 air with ah64-1")
    assert [
        type(event).__name__ for event in war.events(seen_by=PACT) if hasattr(event, "rule")
    ] == [
        *("StrikeOpened", "AirCalled", "Launched", "Launched", "AntiAircraftFired", "Spotted"),
        *("Fired", "Disrupted", "LossesTaken"),
    ]
    assert (war.state.markers.sorties, war.state.tracks.strike) == ([], None)


@pytest.mark.rule("25.31")
def test_points_that_a_nation_lacks_are_paid_in_victory_points_if_the_order_says_so():
    war = bombing(points=1)
    assert war.refused(PACT, "strike 4019 air 2").rule == "25.31"
    war.send(PACT, "strike 4019 air 2 overdraw")
    tracks = war.game.view(NATO).tracks
    assert (tracks.stock(Stock.AIR, "su"), tracks.overdrawn) == (0, {PACT: 1})


@pytest.mark.rule("25.32", "25.72")
@pytest.mark.parametrize(
    ("night", "written", "cost", "size"),
    [(False, "", 1, 4), (False, "2", 2, 6), (True, "", 2, 4), (True, "3", 3, 6)],
)
def test_what_a_call_costs_and_brings(night, written, cost, size):
    war = bombing(night=night)
    assert war.refused(PACT, f"strike 4019 air {1 if night else 3}").rule == "25.32"
    war.send(PACT, f"strike 4019 air {written}")
    assert war.state.tracks.stock(Stock.AIR, "su") == 3 - cost
    assert last(war, AirCalled).steps == size


@pytest.mark.rule("25.32")
def test_each_nation_spends_its_own_points_and_three_a_turn_at_most():
    stocks = {"air:us": 9, "air:wg": 9}
    war = nato_turn("55-1 4019 9", "57-1 4025 9", stocks=stocks)
    war.send(NATO, "strike 4019 air 2")
    assert war.refused(NATO, "strike 4025 air 2").rule == "25.32"
    war.send(NATO, "strike 4025 air; end")
    war.send(PACT, "pass")
    war.send(NATO, "activate 35; strike 4019 air 2")
    assert war.state.tracks.stocks == {"air:us": 6, "air:wg": 7}
    next_turn(war)
    war.send(PACT, "plan all none; pass")
    assert war.accepts(NATO, "activate 1/3; strike 4025 air 2")


AIR_CALLS = {
    "20g": "4 su17, 4 mig27, 4 mig29, 4 su24, 4 su25, 6 su17, 6 mig27, 6 mig29, 6 su24, 6 su25",
    "1/3": "2 a10, 2 a10, 3 f4e, 3 f16, 3 a10, 3 a10, 4 f4e, 4 f16, 4 a10, 4 a10",
    "35": "2 alpha, 2 alpha, 3 f4f, 3 f4f, 3 tornado, 3 tornado, "
    "4 f4f, 4 f4f, 4 tornado, 4 tornado",
    "4cmbg": "2 f18, 2 f18, 3 f18, 3 f18, 3 f18, 3 f18, 4 f18, 4 f18, 4 f18, 4 f18",
}


@pytest.mark.rule("25.33", "25.72")
@pytest.mark.parametrize("active", AIR_CALLS)
def test_the_air_call_table(active):
    state = advanced_position("35-1 4019 1" if active == "20g" else "55-1 4019 1", active=active)
    came = []
    for roll in range(1, 11):
        war = War(state.copy())
        war.send(war.asked[0], "strike 4019 air overdraw", dice=[roll])
        came += [f"{sortie.steps} {sortie.airframe}" for sortie in sorties(war, war.asked[0].enemy)]
    assert ", ".join(came) == AIR_CALLS[active]


@pytest.mark.rule("25.72")
def test_a_call_is_never_worse_than_the_first_row():
    war = with_tracks("35-1 4019 1", active="20g", tracks={"air_hits": {PACT: 4}})
    war.send(PACT, "strike 4019 air overdraw", dice=[2])
    assert (sorties(war)[0].airframe, sorties(war)[0].steps) == ("su17", 4)


@pytest.mark.rule("25.34", "25.36", "25.37")
@pytest.mark.parametrize(
    ("how", "reach", "fire"),
    [
        ("high bombing", 0, 5),
        ("low bombing", 0, 6),
        ("high standoff", 4, 3),
        ("low standoff", 2, 3),
    ],
)
def test_mode_and_altitude_are_chosen_after_the_call_and_set_range_and_strength(how, reach, fire):
    war = nato_turn("55-1 4019 1", stocks={"air:us": 1})
    war.send(NATO, "strike 4019 air; air ask")
    assert (war.asked, last(war, AirCalled).aircraft) == ((NATO, "air"), "a10")
    assert war.refused(NATO, f"air {how} at {4020 + reach}").rule == "25.36"
    war.send(NATO, f"air {how} at {4019 + reach}")
    assert fired(war, "strike")[0].total == 3 * fire


@pytest.mark.rule("25.34")
def test_an_attack_that_the_aircraft_cannot_make_stops_the_strike_for_another():
    war = bombing()
    war.send(PACT, "strike 4019 air; air low standoff; end")
    assert war.asked == (PACT, "air")
    war.send(PACT, "air high standoff; continue")
    assert (len(fired(war, "strike")), war.asked) == (1, (NATO, "activate"))


@pytest.mark.parametrize(
    ("active", "standing", "how"),
    [
        ("1/3", "", ("low", "bombing")),
        ("20g", "", ("high", "bombing")),
        ("1/3", "standing air low standoff; ", ("low", "standoff")),
        ("20g", "standing air low standoff; ", ("high", "bombing")),
    ],
)
def test_by_default_nato_bombs_low_and_the_pact_high(active, standing, how):
    war = nato_turn("35-1 4019 1" if active == "20g" else "55-1 4019 1", active=active)
    war.send(war.asked[0], standing + "strike 4019 air overdraw")
    assert (sorties(war)[0].profile.altitude, sorties(war)[0].profile.mode) == how


@pytest.mark.rule("25.35")
@pytest.mark.parametrize("line", ["", "air", "standing air high standoff"])
def test_with_a_helicopter_aircraft_bomb_from_low_altitude(line):
    war = nato_turn("55-1 4019 9", flights={"ah64-1": 1}, stocks={"air:us": 1})
    order = "strike 4019 air with ah64-1; "
    verdict = war.game.check(NATO, war.lines(order + "air high"))
    assert "25.35" in [problem.rule for problem in verdict.errors + verdict.warnings]
    war.send(NATO, order + line)
    assert (sorties(war)[0].profile.altitude, sorties(war)[0].profile.mode) == ("low", "bombing")


@pytest.mark.rule("25.37")
@pytest.mark.parametrize(
    ("night", "terrain", "total"), [(False, "town", 9), (True, "clear", 9), (True, "town", 4)]
)
def test_terrain_and_night_each_halve_aircraft(night, terrain, total):
    war = nato_turn("55-1 4019 1", stocks={"air:us": 2}, night=night, terrain={4019: terrain})
    war.send(NATO, "strike 4019 air; air low bombing")
    assert fired(war, "strike")[0].total == total


@pytest.mark.rule("25.38")
def test_an_air_unit_is_gone_after_its_strike():
    war = bombing()
    war.send(PACT, "strike 4019 air")
    assert sorties(war)
    assert (war.state.markers.sorties, war.state.flights) == ([], {})


@pytest.mark.rule("25.41")
@pytest.mark.parametrize(
    ("neighbour", "hq", "spotter"),
    [
        ("1/3-1", "1/3-hq 4919 1", "1/3-1"),
        ("3m-e1", "1/3-hq 4919 1", "3m-e1"),
        ("1/3-1", "1/3-hq 5219 1", "1/3-hq"),
        ("2/3-1", "1/3-hq 4919 1", "1/3-hq"),
        ("1/3-1", "3m-hq 4919 1", None),
    ],
)
def test_a_spotter_is_in_the_command_of_the_formations_hq_and_sure_if_adjacent(
    neighbour, hq, spotter
):
    war = nato_turn("55-1 4019 1", f"{neighbour} 4119 1", hq, terrain={4019: "city"})
    war.send(NATO, "strike 4019 air overdraw")
    spotted = last(war, Spotted, PACT)
    assert (spotted.spotter, spotted.acquired) == (spotter, spotter == neighbour)
    assert (spotted.roll is not None) == (spotter == "1/3-hq")


@pytest.mark.rule("25.41", "25.73")
@pytest.mark.parametrize("asked", [False, True])
def test_a_chosen_spotter_rolls_with_the_distance_of_the_nearest(asked):
    war = shelling("35-1 4019 4", "55-1 3919 1", "57-1 2319 1", "112-1 3719 1")
    assert war.refused(PACT, SHELL + "; spotter 112-1").rule == "25.41"
    if asked:
        war.send(PACT, "standing spotter ask; " + SHELL)
        assert war.asked == (PACT, "spotter")
    war.send(PACT, "spotter 57-1" if asked else SHELL + "; spotter 57-1", dice=[SEEN])
    spotted = last(war, Spotted)
    assert (spotted.spotter, spotted.roll, spotted.factors) == ("57-1", SEEN, ())


@pytest.mark.rule("25.42", "25.43", "25.73")
@pytest.mark.parametrize(
    ("terrain", "needed"),
    [("clear", 4), ("light woods", 7), ("heavy woods", 9), ("town", 10), ("city", 11)],
)
@pytest.mark.parametrize("short", [0, 1])
def test_the_acquisition_table(terrain, needed, short):
    war = shelling("35-1 4019 4", terrain={4019: terrain}, intelligence=(7, 2))
    war.send(PACT, SHELL, dice=[needed - 2 - short])
    assert last(war, Spotted).acquired == (not short)


@pytest.mark.example("acquire-in-heavy-woods")
@pytest.mark.rule("25.44", "25.73")
@pytest.mark.parametrize(
    ("hq", "roll", "acquired"), [(2419, 9, True), (2419, 8, False), (2519, 7, True)]
)
def test_all_four_modifiers_at_once(hq, roll, acquired):
    war = pact_turn(
        *("35-1 4019 4", f"20g-hq {hq} 1", f"8ga-a5 {hq} 1"),
        terrain={4019: "heavy woods"},
        positions=[4019],
        intelligence=(0, 4),
        night=True,
    )
    war.send(PACT, "strike 4019 with 8ga-a5", dice=[roll])
    spotted, far = last(war, Spotted), {"distance": -2} if hq == 2419 else {}
    assert dict(spotted.factors) == {"improved position": -1, "intelligence": 4, "night": -1} | far
    assert (spotted.needed, spotted.acquired) == (9, acquired)


@pytest.mark.rule("25.45")
def test_acquisition_shows_the_steps_and_shows_a_dummy_without_removing_it():
    war = shelling("1/3-1 4019 4", "1/3-2 4019 0", nato="standing disrupt never")
    war.send(PACT, SHELL, dice=[SEEN])
    assert last(war, Spotted, PACT).units == (("1/3-1", 4), ("1/3-2", 0))
    seen = {u.id: u.last_seen.steps for u in war.game.view(PACT).units if u.side is NATO}
    assert seen == {"1/3-1": 3, "1/3-2": 0}


@pytest.mark.parametrize("nato", ["standing disrupt", "standing disrupt ask; standing lose ask"])
def test_an_unacquired_strike_that_kills_nothing_tells_nothing(nato):
    wars = [shelling(f"1/3-1 4019 {n}", nato=nato) for n in (0, 1, 9)]
    for war in wars:
        war.send(PACT, SHELL, dice=[UNSEEN])
        asked = []
        while war.asked[0] is NATO:
            asked.append(war.asked[1])
            war.send(NATO, "disrupt" if asked[-1] == "disrupt" else "lose none")
        assert asked == ["disrupt", "lose"] * ("ask" in nato)
        assert war.events(seen_by=PACT) == wars[0].events(seen_by=PACT)
        view = replace(war.game.view(PACT), scenario=None)
        assert view == replace(wars[0].game.view(PACT), scenario=None)


def test_each_side_keeps_its_steps_to_itself_in_an_unacquired_strike():
    war = shelling("35-3 4019 9", nato="standing disrupt never")
    war.send(PACT, SHELL, dice=[UNSEEN])
    (loss,) = last(war, LossesTaken, PACT).losses
    assert (loss.steps, loss.left) == (2, None)
    assert strengths(fired(war, "strike", NATO)[0]) == {"20g-a1": None}


@pytest.mark.rule("25.51", "25.52")
@pytest.mark.parametrize(
    ("spotting", "roll", "hits"), [(SEEN, 5, 11), (SEEN, 1, 8), (UNSEEN, 5, 5), (UNSEEN, 10, 8)]
)
def test_hits_are_half_the_strength_or_a_quarter_if_unacquired(spotting, roll, hits):
    war = shelling("35-3 4019 9", "8ga-a1 3519 1")
    war.send(PACT, "strike 4019 with all", dice=[spotting, roll])
    assert (fired(war, "strike")[0].total, fired(war, "strike")[0].hits) == (22, hits)


@pytest.mark.rule("25.53")
def test_nobody_retreats_and_defense_is_as_against_any_but_offensive_fire():
    war = shelling(
        "35-3 4019 9",
        "55-1 3919 1",
        nato="standing retreat; standing disrupt never",
        terrain={4019: "town"},
        positions=[4019],
    )
    war.send(PACT, SHELL)
    assert (war["35-3"].hex, war["35-3"].steps, war.events(Retreated)) == (4019, 7, [])


@pytest.mark.rule("25.61")
@pytest.mark.parametrize(("answer", "left"), [("disrupt", 6), ("disrupt none", 1)])
def test_disruption_absorbs_the_best_defense_and_uses_the_stack(answer, left):
    war = shelling("1/3-1 4019 1", "3m-a1 4019 9", nato="standing disrupt ask")
    war.send(PACT, SHELL, dice=[SEEN])
    assert war.asked == (NATO, "disrupt")
    war.send(NATO, answer)
    disrupted = answer == "disrupt"
    assert steps(war, "1/3-1", "3m-a1") == (1, left)
    assert {(u.hex, u.used, u.marks.disrupted) for u in war.state.on_map(NATO)} == {
        (4019, disrupted, disrupted)
    }
    assert (war["3m-a1"].fired, war["1/3-1"].fired) == (disrupted, False)
    assert len(war.events(Disrupted, PACT)) == disrupted


@pytest.mark.parametrize(
    ("units", "nato", "disrupts"),
    [
        (("35-3 4019 9",), None, True),
        (("35-3 4019 9 used",), None, True),
        (("1/3-1 4019 3",), None, True),
        (("35-a1 4019 9",), None, True),
        (("35-3 4019 2",), None, False),
        (("35-a1 4019 9",), "standing disrupt never", False),
        (("35-3 4019 9",), "standing disrupt never; standing disrupt if saves >= 1", True),
        (("35-3 4019 9",), "standing disrupt never; standing disrupt if saves >= 2", False),
    ],
)
def test_when_a_stack_disrupts_without_being_asked(units, nato, disrupts):
    war = shelling(*units, nato=nato)
    war.send(PACT, SHELL, dice=[SEEN])
    assert bool(war.events(Disrupted)) == disrupts


@pytest.mark.rule("25.62")
def test_the_striker_picks_the_losses_of_an_acquired_stack():
    war = shelling("1/3-1 4019 2", "1/3-5 4019 5", nato="ask everything; standing disrupt never")
    war.send(PACT, SHELL + "; kill 1/3-1 1/3-5", dice=[SEEN])
    assert steps(war, "1/3-1", "1/3-5") == (1, 4)


@pytest.mark.rule("25.62")
def test_the_owner_of_an_unacquired_stack_picks_losses_that_absorb_the_most():
    war = shelling("35-1 4019 2", "35-3 4019 3", nato="standing disrupt never; standing lose ask")
    war.send(PACT, SHELL, dice=[UNSEEN])
    assert war.asked == (NATO, "lose")
    for order in ("lose 35-1", "lose 35-3", "lose none"):
        assert war.refused(NATO, order).rule == "25.62"
    war.send(NATO, "lose 35-3 35-3")
    assert steps(war, "35-1", "35-3") == (2, 1)


@pytest.mark.parametrize(
    ("standing", "left"), [("", (1, 5, 1)), ("; standing lose artillery first", (1, 1, 3))]
)
def test_by_default_hqs_and_guns_are_spared(standing, left):
    units = ("35-hq 4019 1", "35-a1 4019 5", "35-3 4019 3")
    war = shelling(*units, nato="standing disrupt never" + standing)
    war.send(PACT, SHELL, dice=[UNSEEN])
    assert steps(war, "35-hq", "35-a1", "35-3") == left


def test_disruption_and_losses_can_be_answered_in_one_mail():
    war = shelling("35-3 4019 3", "35-4 4019 3", nato="ask everything")
    war.send(PACT, SHELL + "; end", dice=[UNSEEN])
    war.send(NATO, "disrupt; lose 35-4")
    assert (steps(war, "35-3", "35-4"), war.asked) == ((3, 2), (NATO, "activate"))


@pytest.mark.rule("25.63")
@pytest.mark.parametrize(("rivers", "fire"), [([], 6), ([(3919, 4019)], 4)])
def test_a_disrupted_unit_fires_at_half_but_never_below_its_steps(rivers, fire):
    war = pact_turn(
        "1/3-5 4019 4", "55-1 3919 6", marks={"1/3-5": {"disrupted": True}}, rivers=rivers
    )
    war.send(PACT, "assault 4019 with 55")
    assert fired(war, "defensive")[0].total == fire


@pytest.mark.rule("25.63", "25.64")
def test_a_disrupted_hq_spends_nothing_until_bookkeeping_clears_it():
    war = shelling("1/3-hq 4019 1", "1/3-1 4019 1", "1/3-2 4219 6", nato="standing disrupt")
    war.send(PACT, SHELL + "; end", dice=[UNSEEN])
    attack = "activate 1/3; hasty with 1/3-2"
    assert war.refused(NATO, attack).rule == "5.33"
    next_turn(war)
    assert not any(unit.marks.disrupted for unit in war.state.units.values())
    war.send(PACT, "pass")
    assert war.accepts(NATO, attack)


@pytest.mark.rule("25.65")
def test_a_disrupted_stack_can_only_lose_steps():
    war = shelling("35-3 4019 9", marks={"35-3": {"disrupted": True}}, nato="standing disrupt ask")
    war.send(PACT, SHELL, dice=[SEEN])
    assert (war["35-3"].steps, war.asked) == (5, (PACT, "mission"))


@pytest.mark.rule("25.65")
def test_in_a_mixed_stack_only_the_fresh_units_absorb():
    marks = {"1/3-1": {"disrupted": True}}
    war = shelling("1/3-1 4019 1", "1/3-5 4019 5", marks=marks, nato="standing disrupt")
    war.send(PACT, SHELL, dice=[SEEN])
    assert last(war, LossesTaken).absorbed == 2
