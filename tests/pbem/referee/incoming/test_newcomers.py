"""The lobby answers people and not junk, and says so before it falls silent."""

import re
from datetime import timedelta
from pathlib import Path

import pytest
import time_machine

from pbem.store.tables.columns import now
from pbem.store.tables.people import PersonRow
from tests.support.club import on_sqlite
from tests.support.hosting import HOST, who_got_what

pytestmark = on_sqlite
ANN = "ann@example.org"
LINES = Path(__file__).with_name("first_mails.txt").read_text(encoding="utf-8").splitlines()
SAMPLES = [[part.strip() for part in line.split("|", 2)] for line in LINES[1:]]


def later(**time):
    return time_machine.travel(now() + timedelta(**time))


@pytest.mark.slow
def test_newcomers_are_answered_and_junk_is_not_whatever_the_provider_thinks(host, monkeypatch):
    monkeypatch.setattr("pbem.referee.lobby.welcome_limits.MOST_STRANGERS", len(SAMPLES))
    mails = {
        f"{kind}{n}@example.net": (subject, re.sub(" ?// ", "\\n", body))
        for n, (kind, subject, body) in enumerate(SAMPLES)
    }
    raws = (host.fresh(a, body, Subject=s, X_Spam_Flag="YES") for a, (s, body) in mails.items())
    answered = {mail.to for mail in host.serve(*raws)}
    assert [mails[a] for a in mails if (a in answered) != a.startswith("person")] == []
    assert {person.address for person in host.rows(PersonRow)} == answered


def test_junk_uses_up_nobodys_allowance(host):
    senders = [ANN] * 12 + [f"victim{n}@example.net" for n in range(60)]
    assert host.serve(*(host.fresh(a, "Buy now", Subject="Cheap watches") for a in senders)) == []
    assert len(host.serve(host.fresh(ANN, "how do I start?"))) == 1


@pytest.mark.slow
def test_one_address_gets_few_answers_and_is_told_how_long_to_wait(host):
    answers = host.serve(*(host.fresh(ANN, "help") for _ in range(9)))
    assert [mail.says("no more answers until") for mail in answers] == [False] * 3 + [True]
    for day in range(1, 29, 3):
        with later(days=day, minutes=1):
            answers += host.serve(*(host.fresh(ANN, "help") for _ in range(5)))
    assert len(answers) == 10
    with later(days=30, minutes=1):
        assert host.serve(host.fresh(ANN, "help"))
        assert host.serve(answers[0].reply("games"))[0].kind == "lobby/games"


def test_a_flood_like_newcomers_leaves_room_for_one_who_differs_and_the_host_is_told(
    host, monkeypatch
):
    monkeypatch.setattr("pbem.referee.lobby.welcome_limits.MOST_STRANGERS", 2)
    host.config.host_address = HOST
    flood = [host.fresh(f"a{n}@example.net", "help") for n in range(9)]
    flood += [host.fresh(f"b@site{n}.example", "help") for n in range(9)]
    mails = host.serve(*flood, host.fresh(ANN, "how do I start?"))
    assert len(mails) == 2 + 3 + 2
    assert {(HOST, "alerts/flood"), (ANN, "lobby/welcome")} <= set(who_got_what(mails))
    with later(minutes=61):
        assert host.serve(host.fresh("carl@example.net", "help"))


@pytest.mark.slow
@pytest.mark.parametrize(("words", "most"), [("Thank you.", 10), ("tournamnet show cup", 30)])
def test_a_member_is_told_before_the_referee_falls_silent(host, words, most):
    host.join(ANN)
    answers = host.serve(*(host.personal(ANN, words) for _ in range(most + 3)))
    assert [mail.kind for mail in answers] == ["lobby/no_commands"] * most + ["going_quiet"]
    assert answers[-1].says("will not answer more mails like this one until")
    assert host.ask(ANN, "games")[0].kind == "lobby/games"
    with later(days=1, minutes=1):
        assert host.ask(ANN, words)[0].kind == "lobby/no_commands"


def test_the_daily_limit_says_that_nothing_ran_and_until_when(host):
    host.config.limits.answers_per_day = 1
    host.join(ANN)
    (told,) = host.serve(*(host.personal(ANN, "display name Other") for _ in range(2)))
    assert told.says("Nothing ran") and told.says("Send your mail again after")
    assert host.person(ANN).name == "ann"
