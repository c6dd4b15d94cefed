"""Asking for a take-back, and answering."""

import pytest

from pbem.referee.games.terms import Terms
from pbem.referee.moderating.takebacks import unrated_games
from tests.support.hosting import NATO, PACT, open_host, who_got_what
from tests.support.moderated import MOD, acts, last_report, make_moderator, play, set_up, told

NEWS = "moderating/takeback"


@pytest.fixture
def one(tmp_path, monkeypatch):
    """On one database only."""
    with open_host(tmp_path, monkeypatch) as host:
        yield host


def why(mails):
    (answer,) = mails
    return answer.errors[0].reason


def unrated(host):
    with host.database.reading() as db:
        return unrated_games(db)


@pytest.mark.slow
def test_a_granted_takeback_undoes_the_move_and_each_one_goes_further_back(game):
    assert "no move" in why(play(game, NATO, "ask takeback"))
    set_up(game)
    for stage, topic in (("deploy", "place"), ("blow", "blow")):
        mails = play(game, NATO, "ask takeback because I slipped")
        assert who_got_what(mails) == [(NATO, NEWS), (PACT, NEWS)]
        assert mails[1].says(f"before NATO's {stage} stage") and mails[1].says("I slipped")
        assert "No request" in why(play(game, NATO, "grant takeback"))
        mails = game.serve(mails[1].reply("grant takeback"))
        assert [mail.kind for mail in told(mails, NATO)] == [NEWS, "report"]
        assert last_report(game, NATO).briefing.view.decision.topic == topic
        assert "No request" in why(play(game, PACT, "grant takeback"))
    assert [act for act, _, _ in acts(game)] == ["ask takeback", "grant takeback"] * 2
    assert unrated(game) == set()


@pytest.mark.slow
def test_a_request_is_refused_once_and_lapses_when_its_asker_is_next_asked(one):
    one.start()
    one.serve()
    play(one, NATO, "blow none")
    play(one, NATO, "ask takeback")
    saved = one.saved()
    assert "awaits" in why(play(one, NATO, "ask takeback"))
    assert play(one, PACT, "grant takeback\nplan all none")[0].errors
    assert told(play(one, PACT, "refuse takeback"), NATO)[0].says("has refused")
    assert "was refused" in why(play(one, NATO, "ask takeback"))
    assert "No request" in why(play(one, PACT, "grant takeback"))
    assert one.saved() == saved
    play(one, PACT)
    play(one, NATO, "ask takeback")
    play(one, NATO)
    assert "No request" in why(play(one, PACT, "grant takeback"))


def test_the_computer_grants_it_at_once_and_the_game_is_unrated(one):
    one.start(pact="bot")
    one.serve()
    play(one, NATO, "blow none")
    news, report = play(one, NATO, "ask takeback")
    assert news.says("not rated") and report.briefing.view.decision.topic == "blow"
    assert unrated(one) == {1}
    assert play(one, NATO, "blow none")[0].briefing.view.decision.topic == "place"


def test_the_terms_may_forbid_it(one):
    one.start(terms=Terms(takebacks=False))
    one.serve()
    play(one, NATO, "blow none")
    assert "allow no take-backs" in why(play(one, NATO, "ask takeback"))


@pytest.mark.slow
def test_it_never_undoes_a_correction(one):
    one.start()
    make_moderator(one)
    set_up(one)
    one.ask(MOD, "correct position trial 35-1 used because x")
    assert "correction" in why(play(one, NATO, "ask takeback"))
    play(one, PACT, "pass")
    assert play(one, PACT, "ask takeback")[0].says("at its start, with a correction")
