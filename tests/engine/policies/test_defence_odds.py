"""The odds in a reaction question, and `check` of a defence plan."""

from dataclasses import replace

from engine.events import GunsDeclared
from pbem.reports.letters import CheckResult, Echo
from tests.engine.harness import NATO, PACT, advanced, field
from tests.engine.policies.test_plan import ASSAULT, NATO_REAR, PACT_REAR, attacked
from tests.pbem.reports.reading import render
from tests.pbem.reports.samples import report


def words(body):
    return " ".join(render(body).text.split())


def before_the_attack(*units, attacker="55-1 3819 6"):
    return field(
        attacker,
        "35-3 4019 2",
        "20g-hq 3619 1",
        *NATO_REAR,
        *units,
        plan={"55": "assault"},
        first=NATO,
        points=(2, 0),
    )


def tried(war, mail):
    return war.game.dry_run(NATO, war.lines(mail)).defence


def test_the_question_has_the_odds_of_no_reaction_and_of_each_sensible_one():
    war = attacked("", "35-1 4219 4", "35-4 4218 1")
    question = war.game.briefing(NATO).question
    none, *others = question.reactions
    assert war.text(none.reaction) == "react none" and none.points == 0
    assert {war.text(each.reaction) for each in others} == {
        "react 35-1",
        "react 35-4",
        "react 35-1 35-4",
    }
    assert all(each.holds >= none.holds and each.losses_in_retreat is None for each in others)
    assert question.quick == tuple(each.reaction[0] for each in question.reactions)


def test_the_odds_and_the_guns_are_those_of_check_and_of_play():
    war = attacked("", "35-1 4219 4")
    for option in war.game.briefing(NATO).question.reactions:
        mail = war.text(option.reaction)
        (odds,) = war.game.dry_run(NATO, war.lines(mail)).odds
        assert abs(option.holds - sum(o.chance for o in odds.outcomes if not o.cleared)) < 1e-6
        played = attacked("", "35-1 4219 4")
        played.send(NATO, mail)
        assert option.guns == tuple(gun for e in played.events(GunsDeclared) for gun, _ in e.guns)


def test_a_reaction_by_air_is_among_the_options():
    units = "112-1 3918 3", "39g-hq 3718 1", "26ll-2 4018 1", "26ll-1 5020 4", "26ll-hq 5020 1"
    war = advanced(*units, plan={"112": "assault"}, active="39g", transport=(4, 4))
    war.send(PACT, "assault 4018 with 112")
    none, flown, *_ = war.game.briefing(NATO).question.reactions
    assert war.text(flown.reaction) == "react 26ll-1 by air" and flown.holds > none.holds


def test_a_gun_that_the_players_orders_hold_back_is_not_promised():
    for orders in ("keep 35-a1 back", "standing guns never"):
        question = attacked(orders, "35-1 4219 4").game.briefing(NATO).question
        assert [each.guns for each in question.reactions] == [(), ()]


def test_the_question_is_worded_with_its_odds_and_guns():
    briefing = attacked("standing guns all", "35-1 4219 4").game.briefing(NATO)
    none, one = briefing.question.reactions
    text = words(replace(report(briefing), short=True))
    assert f'"react none" holds {none.holds:.0%}; you lose {none.own_losses:g}' in text
    assert f'"react 35-1" (1 point) holds {one.holds:.0%}' in text
    assert "35-a1 fires." in text


def test_check_shows_what_the_plan_would_do_and_play_bears_it_out():
    war = before_the_attack("35-1 4219 4")
    first, *_ = tried(war, "hold 4019; keep 35-a1 for 4019")
    assert (first.hex, first.activity, first.when) == (4019, "assault", "this turn")
    assert (war.text(first.odds.reaction), first.odds.guns) == ("react 35-1", ("35-a1",))
    assert first.lines == (1, 2) and not first.asked
    war.send(NATO, "hold 4019; keep 35-a1 for 4019; pass")
    war.send(PACT, f"activate 20g; {ASSAULT}; move 55 to 3919")
    assert war["35-1"].hex == 4019 and war["35-a1"].fired


def test_check_allows_for_the_moves_in_the_same_mail():
    war = before_the_attack("35-1 4219 4")
    trials = tried(war, "activate 35; march 35-1 to 4220; end; hold 4019")
    assert [war.text(t.odds.reaction) for t in trials if t.hex == 4019] == [""]


def test_check_tries_a_place_that_the_enemy_cannot_reach_yet():
    war = before_the_attack("35-1 6030 4")
    assert [t.when for t in tried(war, "hold 6030") if t.hex == 6030] == ["later"]


def test_check_of_a_plan_rests_on_the_view_alone():
    wars = [before_the_attack("35-1 4219 4", attacker=f"55-1 3819 {n}") for n in (0, 1, 9)]
    assert len({tried(war, "hold 4019") for war in wars}) == 1


def test_only_a_mail_about_the_plan_has_it_tried():
    war = before_the_attack()
    assert tried(war, "") is None
    war.send(NATO, "hold 4019")
    assert tried(war, "pass") is None and tried(war, "")


def test_check_status_and_the_report_tell_of_the_plan():
    war = field(
        "55-1 3919 6",
        "35-3 4019 2",
        "35-1 4219 4",
        *NATO_REAR,
        *PACT_REAR,
        plan={"55": "assault"},
        active="20g",
        points=(2, 0),
    )
    dry_run = war.game.dry_run(NATO, war.lines("hold 4019"))
    text = words(CheckResult(Echo((), dry_run.verdict), dry_run))
    assert '1. "hold 4019"' in text and "Line 1 of your plan applies" in text
    assert "Assault on 4019, this turn" in text and '"react 35-1", for 1 command point' in text
    war.send(NATO, "hold 4019")
    war.send(PACT, ASSAULT)
    text = words(report(war.game.briefing(NATO)))
    assert 'By line 1 of your plan, "hold 4019"' in text
    assert 'Your defence plan ----------------- - 1. "hold 4019"' in text
