"""What a dry run foretells of strikes, flak, retreats and points."""

from collections import Counter
from statistics import fmean

import pytest

from engine.briefing import Struck
from engine.events import Fired
from engine.game import Game
from engine.rules.victory import steps_lost
from tests.engine.harness import NATO, PACT, advanced

GUNS = ("20g-a1 3519 3", "20g-hq 3518 1")
ASSAULT = {"active": "20g", "plan": {"55": "assault"}, "points": (2, 2)}
STRIKE_AND_ASSAULT = "strike 4019 with 20g-a1; assault 4019 with 55; end"


def tried(war, side, mail):
    run = war.game.dry_run(side, war.lines(mail))
    assert not run.verdict.errors, run.verdict.errors
    return run


def played(war, side, mail, trials):
    saved, lines = war.game.save(), war.lines(mail)
    for seed in range(trials):
        game = Game.load(war.scenario, b"%d" % seed, saved)
        assert not game.submit(side, lines).verdict.errors
        yield game


@pytest.mark.rule("25.63")
def test_an_attack_meets_what_the_strike_above_leaves_on_a_middle_roll():
    war = advanced("35-3 4019 4 used", "55-1 3919 9", *GUNS, **ASSAULT)
    war.send(NATO, "standing react never")
    (odds,) = tried(war, PACT, STRIKE_AND_ASSAULT).odds
    war.send(PACT, STRIKE_AND_ASSAULT)
    (met,) = (event for event in war.events(Fired) if event.fire == "defensive")
    assert odds.defensive == met.shots
    assert odds.struck == (Struck("35-3", 4, met.shots[0].steps, disrupted=True),)
    assert met.shots[0].steps < 4


def test_a_strike_that_may_leave_nothing_is_told_and_refuses_no_attack():
    war = advanced("35-3 4019 2", "55-1 3919 9", *GUNS, **ASSAULT)
    run = tried(war, PACT, STRIKE_AND_ASSAULT)
    assert 0 < run.strikes[0].empties < 1
    assert run.odds[0].targets[0].steps == run.odds[0].struck[0].left > 0


def test_a_neighbour_that_only_the_best_roll_would_destroy_still_fires():
    war = advanced("35-1 4019 4", "35-3 4020 3", "55-1 3919 9", *GUNS, **ASSAULT)
    (odds,) = tried(war, PACT, "strike 4020 with 20g-a1; assault 4019 with 55; end").odds
    (struck,) = odds.struck
    assert 0 < struck.left < 3
    assert [shot.steps for shot in odds.defensive if shot.unit == "35-3"] == [struck.left]


def with_helicopter(*units, **how):
    how |= {"flights": {"pah1-1": 4}, "stocks": {"air:wg": 1}}
    return advanced("35-1 4019 4", "35-hq 4119 1", "55-1 3919 9", *units, **how)


@pytest.mark.rule("24.4")
@pytest.mark.parametrize(
    "mail", ["strike 3919 with pah1-1; heli gunnery", "hasty 3919 with 35-1; heli gunnery"]
)
def test_nine_pact_steps_abort_a_helicopter_half_the_time(mail):
    run = tried(with_helicopter(active="35"), NATO, mail)
    (flak,) = (*run.strikes, *run.odds)[0].flak
    assert (flak.unit, flak.strength, flak.guessed) == ("pah1-1", 4, False)
    assert flak.abort == pytest.approx(0.5)


def test_high_aircraft_meet_sams_and_a_landing_meets_flak():
    units = ("26ll-1 4119 2", "26ll-hq 4119 1")
    war = with_helicopter(*units, active="35", sam=(0, 2), transport=(4, 0))
    (sams,) = tried(war, NATO, "strike 3919 air; air high").strikes[0].flak
    assert (sams.sam, sams.strength, sams.abort) == (True, 2, pytest.approx(0.3))
    war = with_helicopter(*units, active="26ll", transport=(4, 0))
    flights = tried(war, NATO, "fly 26ll-1 to 3917").flights
    assert [(flak.hex, flak.strength) for flak in flights] == [(4119, 4), (3917, 4)]


def test_a_stack_that_is_likely_to_be_disrupted_has_no_flak():
    war = advanced("35-3 4019 4 used", "55-1 3919 9", *GUNS, flights={"mi24-1": 3}, **ASSAULT)
    attack = "assault 4019 with 55; heli gunnery"
    assert tried(war, PACT, attack).odds[0].flak[0].strength is not None
    assert tried(war, PACT, f"strike 4019 with 20g-a1; {attack}").odds[0].flak[0].strength is None


@pytest.mark.slow
def test_a_strike_by_aircraft_and_a_helicopter_agrees_with_real_ones():
    war, mail = with_helicopter(active="35"), "strike 3919 air with pah1-1"
    (odds,) = tried(war, NATO, mail).strikes
    ends = [game.state for game in played(war, NATO, mail, 400)]
    assert fmean(steps_lost(end, PACT) for end in ends) == pytest.approx(odds.kills, abs=0.15)
    disrupted = fmean(end.units["55-1"].marks.disrupted for end in ends)
    assert disrupted == pytest.approx(odds.disrupts, abs=0.08)


@pytest.mark.slow
def test_cover_and_a_retreat_agree_with_real_defences():
    war = with_helicopter(**ASSAULT)
    war.send(NATO, "standing react never; standing cover ask")
    war.send(PACT, "standing shoot never; assault 4019 with 55; advance none")
    mail = "cover pah1-1 gunnery; defend all; retreat"
    (odds,) = tried(war, NATO, mail).odds
    assert (odds.retreating, odds.flak[0].strength) == (True, 4)
    met = Counter(
        (game.state.tracks.losses.get(war["35-1"].counter.pool, 0), steps_lost(game.state, PACT))
        for game in played(war, NATO, mail, 400)
    )
    given = Counter()
    for outcome in odds.outcomes:
        given[outcome.own_losses, outcome.enemy_losses] += outcome.chance
    assert {k: met[k] / 400 for k in given} == pytest.approx(given, abs=0.07)


@pytest.mark.rule("25.31")
def test_the_victory_points_for_overdrawing_are_told():
    war = with_helicopter(active="35")
    assert tried(war, NATO, "strike 3919 air").overdrawn == 0
    assert tried(war, NATO, "strike 3919 air 2 overdraw").overdrawn == 1


def test_points_are_those_of_the_turn_in_which_the_last_is_spent():
    war = advanced("35-1 4019 4", "55-1 3919 1", "60-1 3005 9", active="35", points=(1, 0))
    war.state.tracks.lost_hqs["35-hq"] = 1
    mail = "hasty 3919 with 35-1; end; redeploy none; next activation; activate 35; end"
    run = tried(war, NATO, mail)
    assert ([(p.source, p.left) for p in run.points], run.points_turn) == ([("offmap", 0)], None)
    assert tried(war, NATO, "end; activate 35; hasty 3919 with 35-1; end").points_turn == 2


def cleared(odds):
    return sum(outcome.chance for outcome in odds.outcomes if outcome.cleared)


def air_assault(*more, spotting):
    units = ("26ll-1 5019 4", "26ll-hq 5019 1", "20g-hq 4019 1", *more)
    war = advanced(
        *units, active="26ll", transport=(4, 0), points=(2, 2), intelligence=(spotting, 0)
    )
    war.send(PACT, "standing retreat never")
    return war, "hasty 4019 with 26ll-1; fly 26ll-1 to 4119; end"


@pytest.mark.rule("30.17")
def test_an_air_assault_is_only_as_likely_as_its_acquisition():
    (sure,), (unsure,) = (
        tried(war, NATO, mail).odds for war, mail in (air_assault(spotting=n) for n in (3, -1))
    )
    assert (sure.acquisition, unsure.acquisition) == (1, 0.6)
    assert cleared(unsure) == pytest.approx(0.6 * cleared(sure), abs=0.01)
    assert unsure.shots == sure.shots and cleared(sure) > 0.3


@pytest.mark.slow
def test_the_odds_of_an_air_assault_through_flak_are_those_of_play():
    war, mail = air_assault("55-1 3919 9", spotting=-1)
    (odds,) = tried(war, NATO, mail).odds
    taken = fmean("20g-hq" not in game.state.units for game in played(war, NATO, mail, 150))
    assert cleared(odds) == pytest.approx(taken, abs=0.09)


def test_a_second_attack_on_a_hex_meets_what_the_first_leaves():
    plan = {"55": "hasty", "60": "hasty"}
    war = advanced("35-3 4019 6", "55-1 3919 4", "60-1 4018 4", active="20g", plan=plan)
    (alone,) = tried(war, PACT, "hasty 4019 with 60; end").odds
    first, second = tried(war, PACT, "hasty 4019 with 55; hasty 4019 with 60; end").odds
    assert first.targets == alone.targets
    assert second.targets[0].steps == second.struck[0].left < 6
    assert cleared(second) > cleared(alone)
    assert sum(outcome.chance for outcome in second.outcomes) == pytest.approx(1)


@pytest.mark.rule("27.22", "29.35")
@pytest.mark.parametrize(
    ("strike", "stock"),
    [("gas 4019 nonpersistent", "gas:su"), ("scatter 4019 with 20g-a4", "adm:su")],
)
def test_an_attack_allows_for_the_steps_that_gas_or_mines_may_kill_first(strike, stock):
    def odds(spotting):
        units = ("35-3 4019 6", "55-1 3819 6", "20g-a4 3519 1", "20g-hq 3518 1")
        war = advanced(*units, stocks={stock: 1}, intelligence=(0, spotting), **ASSAULT)
        return tried(war, PACT, f"{strike}; assault 4019 with 55; move 55 to 3919; end").odds[0]

    def own_losses(odds):
        return sum(outcome.chance * outcome.own_losses for outcome in odds.outcomes)

    assert own_losses(odds(spotting=9)) < own_losses(odds(spotting=-9))
