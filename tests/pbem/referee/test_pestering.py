"""A member cannot have others mailed without end."""

import pytest

from tests.support.club import Club, at, on_sqlite

pytestmark = [on_sqlite, pytest.mark.slow]


@pytest.fixture
def club(host, monkeypatch):
    return Club(host, monkeypatch)


def mailed(club, name, lines, to):
    """How many mails these lines send to someone else. The last must be refused."""
    mails = club.host.serve(*(club.host.personal(at(name), line) for line in lines))
    assert "refused" in [mail.kind for mail in mails if mail.to == at(name)][-2:]
    return sum(mail.to == at(to) for mail in mails)


def test_creating_inviting_and_cancelling_reaches_a_member_three_times(club):
    club.join("Mal", "Ann")
    lines = ["tournament create x swiss tiny\ntournament invite x Ann", "tournament cancel x"]
    assert mailed(club, "Mal", lines * 6, to="Ann") == 3


def test_one_who_blocks_challenges_is_not_brought_into_a_tournament(club):
    club.open(["Bob"])
    club.join("Ann")
    club.say("Ann", "block challenges")
    for line in ("invite cup Ann", f"appoint cup {at('Ann')}", "replace cup Bob with Ann"):
        assert "takes no challenges" in club.refusal("Mary", f"tournament {line}")
    assert club.say("Ann", "tournament enter cup").says("You are entered")


def test_the_news_that_one_person_causes_is_bounded(club):
    club.open(["Ann"])
    assert mailed(club, "Mary", ["tournament set cup pace manual"] * 23, to="Ann") == 20
    lines = ["tournament withdraw cup", "tournament enter cup"] * 12
    assert mailed(club, "Ann", lines, to="Mary") == 19


def test_a_moderators_acts_in_a_game_are_bounded(club):
    club.begin(["Ann", "Bob"], "sides balanced")
    lines = ["extend clock cup-r1-1 nato by 1 day because x"] * 22
    assert mailed(club, "Mary", lines, to="Ann") == 20


def test_newcomers_named_on_several_lines_of_one_mail_are_each_made_once(club, host):
    club.join("Mary")
    lines = ["create cup swiss tiny", "show cup", f"invite cup {at('Ann')} {at('Bob')}"]
    lines += [f"appoint cup {at('Bob')}"]
    mails = host.ask(at("Mary"), "\n".join(f"tournament {line}" for line in lines))
    assert sorted(mail.to for mail in mails) == [at("Ann"), at("Bob"), at("Mary")]
    assert club.say("Bob", "tournament set cup entry invited").kind != "refused"
    assert club.say("Ann", "tournament enter cup").says("You are entered")


def test_one_mail_starts_three_games_at_most(club):
    club.join("Ann")
    assert [error.line for error in club.say("Ann", "challenge bot tiny\n" * 4).errors] == [4]
