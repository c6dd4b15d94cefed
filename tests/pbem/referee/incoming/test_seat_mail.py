"""Who is mailed what. In 20.1 NATO blows bridges, the Pact plans, and NATO deploys."""

import pytest

from engine.decisions import Topic
from tests.support.hosting import NATO, PACT, who_got_what


def topic(mail):
    return mail.briefing.question and mail.briefing.question.decision.topic


def test_both_sides_get_a_first_report(game):
    nato, pact = game.mails
    assert who_got_what(game.mails) == [(NATO, "report"), (PACT, "report")]
    assert (topic(nato), topic(pact)) == (Topic.BLOW, None)
    for mail in game.mails:
        assert mail.body.first
        assert mail.body.whole_map
        assert mail.body.seed is None
        assert game.summary().seed_hash in mail.text
        assert mail.message["Auto-Submitted"] == "auto-generated"


def test_a_hand_over_sends_each_side_one_report(game):
    nato, pact = mails = game.write(NATO, "Good evening,\nblow none")
    assert who_got_what(mails) == [(NATO, "report"), (PACT, "report")]
    assert nato.echoed == ["Good evening,", "blow none"]
    assert (pact.body.echo, topic(pact)) == (None, Topic.PLAN)
    assert not any(mail.body.first or mail.body.whole_map for mail in mails)
    assert nato.message["Auto-Submitted"] == "auto-replied"


def test_a_stop_in_ones_own_move_is_not_mailed_to_the_opponent(game):
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    assert who_got_what(game.write(NATO, "place 35-4 at Arnstein")) == [(NATO, "report")]


def test_standing_orders_out_of_turn_leave_no_trace_for_the_opponent(game):
    (report,) = game.write(PACT, "standing react never")
    assert (report.to, len(report.briefing.standing)) == (PACT, 1)
    nato, _ = game.write(NATO, "blow none")
    assert ".2@" in nato.message["Reply-To"]


@pytest.mark.parametrize("words", ["blow none\nmrach 35-9 to 4120", "activate 20g"])
def test_a_wrong_line_runs_nothing_and_overtakes_nothing(game, words):
    first, saved = game.latest(NATO), game.saved()
    (refusal,) = game.write(NATO, words)
    assert (refusal.to, refusal.kind, game.saved()) == (NATO, "refusal", saved)
    assert len(game.serve(first.reply("blow none"))) == 2


def test_errors_above_an_unreadable_line_are_told_with_it(game):
    (refusal,) = game.write(NATO, "blow 4321/4421\nmrach 35-9 to 4120")
    assert [error.line for error in refusal.errors] == [1, 2, 2]


@pytest.mark.parametrize("words", ["place rest\nend", "auto", "confirm", "check\nplace rest"])
@pytest.mark.slow
def test_an_answer_to_an_old_question_gets_the_current_report(game, words):
    old = game.latest(NATO)
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    saved = game.saved()
    (report,) = game.serve(old.reply(words))
    assert (report.to, topic(report), game.saved()) == (NATO, Topic.PLACE, saved)
    assert report.errors
    assert len(game.serve(report.reply("place rest\nend"))) == 2


def test_a_standing_order_may_reply_to_an_old_report(game):
    old = game.latest(NATO)
    game.write(NATO, "blow none")
    (report,) = game.serve(old.reply("standing react never"))
    assert (report.errors, len(report.briefing.standing)) == ((), 1)


def test_a_mail_without_orders_is_told_so(game):
    assert who_got_what(game.write(NATO, "Good evening")) == [(NATO, "no_orders")]


def test_one_game_is_one_thread(game):
    first = game.latest(NATO).message
    nato, pact = game.write(NATO, "blow none", Message_ID="<orders@example.org>")
    assert nato.message["In-Reply-To"] == "<orders@example.org>"
    assert nato.message["References"].split()[0] == first["Message-ID"]
    assert nato.message["Subject"] == first["Subject"]
    assert pact.message["References"].split() == [
        m.message["Message-ID"] for m in (game.mails[1], pact)
    ]


def test_check_changes_nothing_and_confirm_sends_what_it_tried(game):
    saved = game.saved()
    assert who_got_what(game.write(NATO, "check\nblow all")) == [(NATO, "check")]
    game.write(NATO, "check\nblow none")
    game.write(NATO, "status")
    assert game.saved() == saved
    nato, pact = game.write(NATO, "confirm")
    assert nato.echoed == ["blow none"]
    assert pact.briefing.view.markers.blown == set(pact.briefing.view.scenario.blown)
    assert who_got_what(game.write(NATO, "confirm")) == [(NATO, "nothing_to_confirm")]


@pytest.mark.parametrize("since", ["check\nblow 9999", "check\nmrach 35-1 to 4120", "blow all"])
@pytest.mark.slow
def test_confirm_never_sends_an_earlier_or_overtaken_check(game, since):
    game.write(NATO, "check\nblow none")
    game.write(NATO, since)
    assert who_got_what(game.write(NATO, "confirm")) == [(NATO, "nothing_to_confirm")]


@pytest.mark.parametrize(
    "words",
    [
        "confirm\nblow all",
        "check\nauto",
        "auto\nblow all",
        "reach 35-1",
        "\n".join(f"map 40{row}" for row in range(10, 21)),
    ],
)
@pytest.mark.slow
def test_requests_that_cannot_be_met_are_refused(game, words):
    game.write(NATO, "check\nblow none")
    saved = game.saved()
    assert who_got_what(game.write(NATO, words)) == [(NATO, "refusal")]
    assert game.saved() == saved


@pytest.mark.parametrize("asker", [NATO, PACT])
@pytest.mark.slow
def test_queries_are_answered_to_their_sender_and_change_nothing(game, asker):
    first, saved = game.latest(asker), game.saved()
    mails = game.write(asker, "map\nmap 4019\nmap\nhelp march\nstatus")
    assert who_got_what(mails) == [(asker, "map")]
    assert mails[0].text.count("The whole map\n") == mails[0].text.count("Your forces") == 1
    assert game.saved() == saved
    assert {mail.message["Reply-To"] for mail in mails} == {first.message["Reply-To"]}


def test_queries_with_orders_see_the_position_after_them(game):
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    reach, report = game.write(NATO, "place 35-4 at Arnstein\nreach 35-4\nreach 35-1")
    assert (reach.kind, reach.body.reach.unit) == ("reach", "35-4")
    assert [warning.line for warning in report.body.echo.verdict.warnings if warning.line] == [3]


def test_resend_repeats_the_last_report(game):
    _, report = game.write(NATO, "blow all")
    game.write(PACT, "status")
    (again,) = game.write(PACT, "resend")
    assert again.text == report.text
    assert again.message["Reply-To"] == report.message["Reply-To"]
    assert again.message["Message-ID"] != report.message["Message-ID"]


def test_a_check_answers_queries_and_runs_no_other_command(game):
    mails = game.write(NATO, "check\nblow none\nrule 30.15\nsay hello")
    assert who_got_what(mails) == [(NATO, "check")] and mails[0].says("Rule 30.15")
