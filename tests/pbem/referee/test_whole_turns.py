"""A game turn's opening report, by mail. In turn 1 of 20.1 the Pact has the initiative."""

from dataclasses import replace

import pytest

from engine.forces import Side
from pbem.referee.games.terms import read_terms
from pbem.referee.games.timekeeping import clocks_of
from tests.pbem.reports.reading import RENDERER
from tests.support.hosting import NATO, PACT, who_got_what

PLAN = "plan all march"
NATO_TURN = "activate 35\nblow none\nend\nredeploy none"
PACT_TURN = f"{PLAN}\nactivate 20g\nend"


@pytest.fixture
def make_database():
    return lambda **_: None


def second_turn(host, first_words="", **options):
    """Play turn 1 so that the Pact's mail ends it. Returns the mails that open turn 2."""
    host.start(**options)
    host.serve()
    host.write(NATO, f"{first_words}\nblow none")
    host.write(PACT, PLAN)
    host.write(NATO, f"place rest\nend\n{NATO_TURN}")
    return host.write(PACT, "activate 20g\nmarch 55 60 20g from 2516 toward 3019\nend")


def skeleton(mail):
    lines = [line.strip() for line in mail.text.splitlines()]
    start = next(i for i, line in enumerate(lines) if line.startswith(("activate", "# plan")))
    return "\n".join(lines[start : lines.index("redeploy none", start) + 1])


def test_a_turn_opens_with_a_report_to_both_sides(host):
    pact, nato = second_turn(host)
    assert who_got_what([pact, nato]) == [(PACT, "report"), (NATO, "report")]
    assert nato.briefing.question is None
    assert nato.says("Your clock is not running")
    assert all(mail.says("undecided") for mail in (pact, nato))


def test_a_report_names_the_formations_that_are_best_left_undecided(host):
    _, nato = second_turn(host)
    assert not nato.says("Best left")
    invitation = replace(nato.briefing.invitation, best_left=("35",))
    report = replace(nato.body, briefing=replace(nato.briefing, invitation=invitation))
    text = " ".join(RENDERER.render(replace(nato.letter, body=report)).text.split())
    assert "Best left until asked, being near the enemy: 35." in text


def test_a_player_who_asks_for_everything_gets_no_opening_report(host):
    assert who_got_what(second_turn(host, "ask everything")) == [(PACT, "report")]


def test_an_early_answer_is_not_told_to_the_opponent_and_runs_with_his(host):
    second_turn(host)
    assert who_got_what(host.write(NATO, NATO_TURN)) == [(NATO, "report")]
    host.write(PACT, PACT_TURN)
    assert [host.latest(each).briefing.view.tracks.turn for each in (NATO, PACT)] == [3, 3]


@pytest.mark.parametrize("checked", [False, True])
def test_a_reply_to_the_opening_report_still_runs_after_the_next_report(host, checked):
    _, opening = second_turn(host)
    if checked:
        (opening,) = host.serve(opening.reply(f"check\n{NATO_TURN}"))
    host.write(PACT, PACT_TURN)
    assert host.latest(NATO).briefing.question
    host.serve(opening.reply("confirm" if checked else NATO_TURN))
    assert host.latest(PACT).briefing.view.tracks.turn == 3
    (again,) = host.serve(opening.reply(NATO_TURN))
    assert again.says("play has moved on")


def test_each_skeleton_can_be_sent_back_unchanged(host):
    for opening in second_turn(host):
        (answer,) = host.serve(opening.reply(skeleton(opening)))
        assert not answer.errors
        assert answer.briefing.invitation == opening.briefing.invitation


def test_a_side_that_is_only_invited_has_no_clock_and_no_reminder(host, clock):
    second_turn(host, terms=read_terms(bank="5 days", expiry="wait"))
    with host.database.reading() as db:
        assert [bool(clocks_of(db, 1).running(side)) for side in Side] == [False, True]
    before = len(host.mails)
    clock.wait(days=4)
    host.serve()
    assert {mail.to for mail in host.mails[before:]} == {PACT}


def test_the_computer_moves_before_its_opponent_is_sent_the_opening_report(host):
    host.start(pact="bot")
    host.serve()
    host.write(NATO, "blow none")
    host.write(NATO, "place rest\nend")
    (report,) = host.write(NATO, NATO_TURN)
    assert report.briefing.view.tracks.turn == 2
    assert report.briefing.question


def test_a_regiment_put_in_reserve_among_the_missions_is_in_the_plan(host):
    second_turn(host)
    host.write(PACT, "activate 20g\n55 toward Werneck\n60 in reserve\nend")
    assert host.latest(PACT).says("plan 60 reserve")
