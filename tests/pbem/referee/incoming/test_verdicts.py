"""A mail is accepted, proposed or refused, and its answer says which."""

import pytest

from pbem.store.tables import Submission
from tests.support.hosting import NATO, PACT


def verdicts(mails):
    return [(mail.to, mail.message["X-Pbem-Verdict"]) for mail in mails]


def test_an_accepted_mail_shows_and_stores_the_standard_form_beside_its_own(game):
    mails = game.write(NATO, "Blow all the bridges")
    assert verdicts(mails) == [(NATO, "accepted"), (PACT, None)]
    assert "> Blow all the bridges\n  = blow all\n" in mails[0].text
    assert game.rows(Submission)[-1].text == "blow all  # Blow all the bridges"


@pytest.mark.parametrize("answer", ["confirm", "Yes please"])
def test_a_proposal_runs_nothing_until_it_is_confirmed_and_then_loses_nothing(game, answer):
    saved = game.saved()
    (proposal,) = game.write(NATO, "say Good luck!\n\nblow Obertheers")
    assert (verdicts([proposal]), game.saved()) == ([(NATO, "proposed")], saved)
    assert proposal.body.echo.corrected == ("blow Obertheres", "say Good luck!")
    assert proposal.says("the nearest is Obertheres")
    assert verdicts(game.write(NATO, answer))[0] == (NATO, "accepted")
    assert game.latest(PACT).says("Good luck!")
    assert game.rows(Submission)[-1].text.startswith("blow Obertheres")


@pytest.mark.parametrize(
    ("words", "verdict"),
    [("no bridges", "accepted"), ("blow Obertheers", "proposed"), ("blow 4321/4421", "refused")],
)
def test_a_check_gets_the_verdict_that_the_mail_would_have_had(game, words, verdict):
    saved = game.saved()
    assert verdicts(game.write(NATO, f"check\n{words}")) == [(NATO, verdict)]
    assert game.saved() == saved


def test_a_refusal_gives_the_mail_back_and_withdraws_an_earlier_proposal(game):
    game.write(NATO, "blow Obertheers")
    (refusal,) = game.write(NATO, "destroy the Haßfurt bridge\nblow 9999/9998")
    assert verdicts([refusal]) == [(NATO, "refused")]
    assert "    blow Haßfurt\n    blow 9999/9998\n" in refusal.text
    assert [mail.kind for mail in game.write(NATO, "confirm")] == ["nothing_to_confirm"]


def test_a_mail_that_only_asks_is_accepted_and_one_with_nothing_in_it_is_not(game):
    assert verdicts(game.write(NATO, "check\nshow clock")) == [(NATO, "accepted")]
    assert verdicts(game.write(NATO, "Hello there")) == [(NATO, "refused")]


def test_an_edited_copy_of_a_proposal_runs_though_confirm_was_copied_with_it(game):
    game.write(NATO, "blow Obertheers\nblow Haßfurt")
    assert verdicts(game.write(NATO, "blow Haßfurt\n\nconfirm"))[0] == (NATO, "accepted")
    assert game.rows(Submission)[-1].text == "blow Haßfurt"


def test_other_orders_beside_confirm_are_refused_and_the_proposal_is_kept(game):
    game.write(NATO, "blow Obertheers")
    assert verdicts(game.write(NATO, "blow Haßfurt\nconfirm")) == [(NATO, "refused")]
    assert verdicts(game.write(NATO, "confirm"))[0] == (NATO, "accepted")
    assert game.rows(Submission)[-1].text.startswith("blow Obertheres")
