import pytest

from engine.decisions import Topic
from pbem.referee.incoming import computer
from pbem.store.tables.mail import InboxRow
from tests.support.hosting import NATO, PACT, who_got_what


def crash(*_):
    raise ValueError


def mistype(*_):
    return "mrach 35-1 to 4120"


def dawdle(*_):
    return "standing react never"


def replace_players(monkeypatch, player, *, offer_too):
    monkeypatch.setattr(computer, "PLAYERS", dict.fromkeys(computer.PLAYERS, player))
    if offer_too:
        monkeypatch.setattr(computer, "_as_offered", player)


def test_the_computer_in_a_seat_answers_by_itself(host):
    host.start(nato="bot")
    first, asked = host.serve()
    assert (first.to, first.body.against_computer) == (PACT, True)
    assert (asked.to, asked.briefing.question.decision.topic) == (PACT, Topic.PLAN)


def test_auto_runs_the_players_lines_and_shows_the_computers_in_one_report(game):
    mails = game.write(NATO, "standing react never\nauto", Message_ID="<auto@example.org>")
    assert sorted(who_got_what(mails)) == [(NATO, "report"), (PACT, "report")]
    report = game.latest(NATO)
    assert report.echoed[:2] == ["standing react never", "auto"]
    assert report.echoed[2].startswith("blow ")
    assert report.body.echo.written[2].number == 3
    assert len(report.briefing.standing) == 1
    assert report.message["In-Reply-To"] == "<auto@example.org>"


@pytest.mark.slow
def test_auto_finishes_what_the_player_began(game):
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    game.write(NATO, "place 35-4 at Arnstein\nauto")
    assert game.latest(PACT).briefing.question is not None


def test_auto_with_no_question_to_answer(game):
    assert who_got_what(game.write(PACT, "auto")) == [(PACT, "refusal")]
    nato, _ = game.write(NATO, "blow none\nauto")
    assert 2 in [warning.line for warning in nato.body.echo.verdict.warnings]


@pytest.mark.slow
def test_auto_sent_twice_answers_one_question(game):
    game.write(NATO, "blow none")
    game.write(PACT, "plan 55 60 march")
    asked = game.latest(NATO)
    mails = game.serve(asked.reply("auto"), asked.reply("auto"))
    assert [bool(mail.errors) for mail in mails if mail.to == NATO] == [False, True]


@pytest.mark.parametrize("player", [crash, mistype, dawdle])
@pytest.mark.slow
def test_a_failing_computer_falls_back_on_the_offered_answer(host, monkeypatch, player):
    replace_players(monkeypatch, player, offer_too=False)
    host.start(nato="bot")
    assert host.serve()[-1].briefing.question is not None


def test_a_computer_with_no_answer_holds_the_game_until_the_next_start(host, monkeypatch):
    host.start(nato="bot")
    with monkeypatch.context() as patch:
        replace_players(patch, mistype, offer_too=True)
        assert who_got_what(host.serve()) == [(PACT, "report"), (PACT, "game_held")]
    assert host.summary().status == "held"
    assert len(host.rows(InboxRow)) == 8
    assert host.serve()[-1].briefing.question is not None


def test_a_failed_auto_hands_the_question_back(game, monkeypatch):
    replace_players(monkeypatch, mistype, offer_too=True)
    (report,) = game.write(NATO, "auto")
    assert "The computer found no answer" in report.text
    assert len(game.write(NATO, "blow none")) == 2


def test_one_report_tells_of_a_players_move_and_the_computers_answer(host):
    host.start(pact="bot")
    host.serve()
    (report,) = host.write(NATO, "blow none", Message_ID="<mine@example.org>")
    assert report.briefing.question.decision.topic is Topic.PLACE
    assert (report.echoed, report.body.whole_map) == (["blow none"], True)
    assert report.message["In-Reply-To"] == "<mine@example.org>"


@pytest.mark.parametrize("level", ["bot", "easy"])
def test_a_seat_is_played_at_its_level(host, monkeypatch, level):
    monkeypatch.setattr(computer, "PLAYERS", {level: lambda *_: "blow none", "random": crash})
    host.start(nato=level.title())
    assert host.serve()[-1].briefing.question.decision.topic is Topic.PLAN
    assert host.summary().nato == level
