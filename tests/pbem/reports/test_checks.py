"""The wording of checks of real positions."""

from pbem.maps.layers.plans import deployed
from pbem.reports.letters import CheckResult, Echo
from tests.engine.harness import NATO, advanced, scenario_war
from tests.pbem.reports.samples import report
from tests.pbem.reports.test_advanced import render, says


def checked(war, mail):
    run = war.game.dry_run(NATO, war.lines(mail))
    return run, render(CheckResult(Echo((), run.verdict), run))


def test_a_check_tells_of_flak_of_the_strike_above_and_of_overdrawing():
    units = ("35-1 4019 4", "35-hq 4119 1", "55-1 3919 9 used")
    war = advanced(*units, active="35", flights={"pah1-1": 4})
    _, mail = checked(war, "strike 3919 air overdraw with pah1-1; hasty 3919 with 35-1; end")
    assert says(mail, "Flak on pah1-1 at 3919: strength 4. 50% that steps abort")
    assert says(mail, "After the likely result of your strikes above")
    assert says(mail, "55-1 has 7 of its 9 steps left, disrupted.")
    assert says(mail, "Overdrawing air points would cost you 1 victory point")


def test_a_set_up_may_go_in_one_mail_and_its_check_tells_and_draws_it_all():
    war = scenario_war("31.2")
    assert says(render(report(war.game.briefing(NATO))), "can go in the same mail")
    run, mail = checked(war, "place 55hs near 6614; end; dig 6614; blow Volkach")
    assert says(mail, "You would dig an improved position at 6614.")
    assert says(mail, "You would blow 1 bridge before play: Volkach")
    markers = deployed(run.view, run.events).markers
    assert (markers.positions, len(markers.blown)) == ({6614}, 1)
