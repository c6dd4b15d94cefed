"""The Advanced Game's orders in a mail: checking them, stopping, sealing and bundling."""

from statistics import fmean

import pytest

from engine.events import Fired, PositionChanged, Stopped, StrikeOpened, Unsealed
from engine.game import Game
from tests.engine.harness import NATO, PACT, War, advanced, advanced_position, field, scenario_war

GUNS = ("20g-a1 3519 3", "20g-hq 3518 1")
PLOT = {"plan": {"55": "assault"}, "points": (2, 2)}


@pytest.mark.rule("21.1")
@pytest.mark.parametrize(
    "order",
    [
        "strike 4019 air",
        "interdict 4019 with 20g-a1",
        "gas 4019 persistent",
        "scatter 4019 with 20g-a1",
        "fly 55-1 to 3720",
        "march 55-1 to 3720 by air",
        "sweep 3719",
        "lay mines at 3719",
        "jam none",
        "standing disrupt ask",
        "standing flak max 2",
        "next engineering",
    ],
)
def test_a_standard_game_refuses_advanced_orders(order):
    war = field("35-1 4019 4", "55-1 3719 9", *GUNS, active="20g", plan={"55": "march"})
    assert "Advanced Game" in war.refused(PACT, order).reason


def jammable():
    units = ("35-1 4019 4", "12pz-hq 4420 1", "55-1 3819 9", "60-1 3005 9", *GUNS)
    return advanced(*units, ew=["12pz-hq"], plan={"55": "assault", "60": "march"}, points=(2, 2))


def test_jamming_of_a_named_unit_holds_the_mail_before_its_strikes():
    war = jammable()
    mail = "activate 20g; strike 4019 with 20g-a1; assault 4019 with 55; move 55 to 3919; end"
    war.send(PACT, mail, dice=[6])
    assert [stop.reason for stop in war.events(Stopped)] == ["Jamming has hit 55-1"]
    assert not war.events(StrikeOpened)
    war.send(PACT, "continue")
    assert war.events(StrikeOpened)
    assert war["55-1"].hex != 3819


@pytest.mark.parametrize(
    ("mail", "roll"),
    [
        ("activate 20g; march 60 to 3006; end", 6),
        ("activate 20g; stop never; assault 4019 with 55; move 55 to 3919; end", 6),
        ("activate 20g; assault 4019 with 55; move 55 to 3919; end", 5),
    ],
)
def test_jamming_that_misses_the_named_units_or_is_braved_stops_nothing(mail, roll):
    war = jammable()
    war.send(PACT, mail, dice=[roll])
    assert not war.events(Stopped)
    assert war.asked == (NATO, "activate")


def test_a_struck_hex_still_counts_as_an_objective_in_the_check():
    war = advanced("35-a1 4019 1", "55-1 3919 9", *GUNS, active="20g", **PLOT)
    mail = "strike 4019 with 20g-a1; assault 4019 with 55; end"
    assert war.accepts(PACT, mail)
    war.send(PACT, mail)
    assert war.events(Stopped)[0].rule == "10.1"  # the strike left nothing to attack


def test_a_march_may_count_on_a_strike_clearing_its_way():
    war = advanced("35-a1 4019 1", "55-1 3719 9", *GUNS, active="20g", plan={"55": "march"})
    assert war.refused(PACT, "march 55 to 4019; end").rule == "8.16"
    war.send(PACT, "strike 4019 with 20g-a1; march 55 to 4019; end")
    assert war["55-1"].hex == 4019


def test_an_air_line_that_the_aircraft_may_not_suit_is_a_warning_and_then_a_question():
    war = advanced("35-1 4019 4", "55-1 3719 9", *GUNS, active="20g", stocks={"air:su": 1}, **PLOT)
    verdict = war.send(PACT, "strike 4019 air; air high standoff at 3419; end").verdict
    assert [warning.rule for warning in verdict.warnings] == ["25.36", "4.46"]
    assert war.asked == (PACT, "air")
    war.send(PACT, "air high bombing; continue")
    assert war.events(Fired)
    assert war.asked == (NATO, "activate")


def test_a_route_into_a_minefield_is_warned_of():
    war = advanced("35-1 5019 4", "55-1 3719 9", active="20g", plan={"55": "march"}, mines=[3720])
    (warning,) = war.game.check(PACT, war.lines("march 55 to 3720; end")).warnings
    assert (warning.line, warning.rule) == (1, "29.24")


def test_a_sealed_strike_is_held_if_its_target_has_gone():
    war = advanced("35-1 4019 4", "35-2 4119 2", "55-1 3719 9", *GUNS, first=NATO, **PLOT)
    war.send(PACT, "next activation; activate 20g; strike 4019 with 20g-a1; end")
    war.send(NATO, "activate 35; march 35-1 to 4119; end")
    assert "4019" in war.events(Stopped)[0].reason
    assert not war.events(Unsealed)


def after_the_missions():
    units = ("35-1 4019 4", "35-e1 4219 1", "55-1 3005 9")
    return advanced(*units, phase="reserve", first=NATO, points=(1, 0))


def test_engineers_are_not_asked_about_again_after_the_reserves():
    war = after_the_missions()
    assert war.game.briefing(NATO).question.engineers == ("35-e1",)
    war.send(NATO, "redeploy none")
    assert war.asked == (PACT, "plan")


@pytest.mark.parametrize("standing", ["standing engineer ask", "standing redeploy never"])
def test_engineers_are_asked_about_if_wished_or_if_the_reserves_were_not(standing):
    war = advanced("35-1 4019 4", "35-e1 4219 1", "55-1 3005 9", points=(1, 0))
    war.send(NATO, standing)
    war.send(PACT, "pass")
    war.send(NATO, "pass" + "; redeploy none" * ("engineer" in standing))
    assert war.asked == (NATO, "engineer")
    war.send(NATO, "dig 4219")
    assert war.events(PositionChanged)[0].engineer == "35-e1"


def test_a_dry_run_gives_a_strikes_mean_result():
    units = ("35-3 4019 6", "55-1 3719 9", "20g-a4 3419 1", *GUNS)
    state = advanced_position(*units, active="20g", terrain={4019: "light woods"}, **PLOT)
    state.seen["35-3"] = War(advanced_position("35-3 4019 6", "55-1 3919 9")).state.seen["35-3"]
    war, mail = War(state), "strike 4019 with all"
    (odds,) = war.game.dry_run(PACT, war.lines(mail)).strikes
    saved, hits, kills = war.game.save(), [], []
    for rolls in ([spot, fire] for spot in (6, 7) for fire in range(1, 11)):
        war.game = Game.load(war.scenario, b"", saved)
        war.send(PACT, mail, dice=rolls)
        weight = 6 if rolls[0] == 6 else 4  # 7 or more acquires
        hits += [war.events(Fired)[-1].hits] * weight
        kills += [sum(war.state.tracks.losses.values())] * weight
    assert (odds.acquisition, odds.strength, odds.guessed) == (0.4, 20, (("35-3", 6),))
    assert (odds.hits, odds.kills) == pytest.approx((fmean(hits), fmean(kills)))


def test_work_for_an_engineer_who_will_have_moved_is_warned_of():
    war = after_the_missions()
    verdict = war.game.check(NATO, war.lines("redeploy 35-e1 to 4220; dig 4220"))
    assert [warning.line for warning in verdict.warnings] == [2]


def test_aircraft_with_a_helicopter_must_bomb_low_whatever_the_standing_orders():
    units = ("35-1 4019 4", "35-hq 4119 1", "55-1 3919 9")
    war = advanced(*units, active="35", flights={"pah1-1": 4}, stocks={"air:wg": 1})
    assert war.refused(NATO, "strike 3919 air with pah1-1; air high").rule == "25.35"
    war.send(NATO, "standing heli never; standing air ask; strike 3919 air with pah1-1; end")
    assert sorted(shot.unit for shot in war.events(Fired)[0].shots) == ["air", "pah1-1"]


@pytest.mark.parametrize(("hexes", "tried"), [(2, True), (1, False)])
def test_a_jam_waits_until_its_own_target_is_near_any_of_ones_units(hexes, tried):
    war = jammable()
    war.send(NATO, f"standing jam never; standing jam 55 with 12pz-hq if enemy within {hexes}")
    war.send(PACT, "activate 20g")
    assert bool(war.state.tracks.ew_used) is tried


@pytest.mark.parametrize(
    ("standing", "firers"),
    [
        ("standing shoot never for 55-1", ["mi24-1"]),
        ("standing shoot never; standing shoot with mi24-1", ["mi24-1"]),
        ("standing shoot with all", ["55-1", "mi24-1"]),
        ("standing shoot never", []),
    ],
)
def test_a_helicopter_follows_its_own_standing_order_for_retreat_fire(standing, firers):
    units = ("35-1 4019 9", "55-1 3919 9", "60-1 4119 1", "60-2 4118 1", "60-3 4018 1")
    war = advanced(*units, active="20g", flights={"mi24-1": 3}, **PLOT)
    war.send(NATO, "standing retreat; standing defend never")
    mail = "standing shoot never for 60; assault 4019 with 55; heli gunnery; end"
    war.send(PACT, f"{standing}; {mail}")
    shots = [shot.unit for e in war.events(Fired) if e.fire == "retreat" for shot in e.shots]
    assert shots == firers


def test_a_warning_does_not_hide_an_error_in_the_same_line():
    units = ("35-1 5019 4", "55-1 3719 6", "55-2 3721 6")
    war = advanced(*units, active="20g", plan={"55": "march"}, mines=[3720])
    assert war.refused(PACT, "march 55-1 55-2 to 3720; end").rule == "9.1"


def warned(war, side, mail):
    verdict = war.game.check(side, war.lines(mail))
    assert not verdict.errors
    return [(warning.line, warning.rule) for warning in verdict.warnings]


def test_plain_waste_is_warned_of():
    units = ("35-1 4419 4", "35-a1 4519 2", "35-hq 4519 1", "55-1 3005 9")
    war = advanced(*units, active="35", dummy_mines=[4420])
    assert warned(war, NATO, "march 35-1 to 4420; end") == [(1, "29.13")]
    barrage = "interdict 4319 with 35-a1"
    assert warned(war, NATO, f"{barrage}; march 35-1 to 4319; end") == [(2, "26.5")]
    war.state.tracks.activated.add("20g")
    assert warned(war, NATO, f"{barrage}; end") == [(1, "26.6")]


def test_a_retreat_after_a_reaction_is_warned_of():
    war = advanced(
        "35-1 4019 4", "35-2 4219 2", "35-hq 4519 1", "55-1 3919 9", active="20g", **PLOT
    )
    war.send(PACT, "assault 4019 with 55; end")
    assert warned(war, NATO, "react none; retreat") == []
    assert warned(war, NATO, "react 35-2; retreat") == [(2, "11.64")]


SET_UP = "place 55hs near 6614; end"


def test_a_set_up_lists_its_hexes_and_its_check_shows_every_work():
    war = scenario_war("31.2")
    mail = f"{SET_UP}; dig all; lay mines at 6312 6412; lay dummy mines at 6912 7012; blow Volkach"
    run = war.game.dry_run(NATO, war.lines(mail))
    war.send(NATO, mail)
    markers, held = war.state.markers, {unit.hex for unit in war.state.on_map(NATO)}
    assert markers.positions == held == {e.hex for e in run.events if e.kind == "position_changed"}
    assert {hex_: field.dummy for hex_, field in markers.mines.items()} == {
        6312: False,
        6412: False,
        6912: True,
        7012: True,
    }
    assert {e.bridge for e in run.events if e.kind == "bridge_attacked"} == markers.blown
    assert [points.source for points in run.points] == ["55hs-hq", "offmap"]


@pytest.mark.parametrize("line", ["dig all", "dig 4019 4020", "lay dummy mines at 4019 4020 4021"])
def test_a_line_of_several_hexes_is_written_as_it_was_read(line):
    war = after_the_missions()
    assert war.text([war.lines(line)[0].order]) == line


def test_each_hex_of_a_line_takes_its_own_engineer():
    units = ("35-e1 4219 1", "55hs-e1 4419 1", "55-1 3005 9")
    war = advanced(*units, phase="reserve", first=NATO)
    assert war.refused(NATO, "dig all").rule == "28.8"
    assert war.refused(NATO, "dig 4219 4319").rule == "28.13"
    war.send(NATO, "dig 4219 4419")
    assert war.state.markers.positions == {4219, 4419}
