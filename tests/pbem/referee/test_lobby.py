"""Challenges, open games and invitations."""

import re
import shlex
from datetime import timedelta
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
import time_machine
from typer.testing import CliRunner

from pbem.cli.app import app
from pbem.config import Config
from pbem.failure import Failure
from pbem.referee.forgetting.leaving import forget
from pbem.referee.games.terms import read_terms, terms_of
from pbem.referee.lobby.proposals import read_open_game
from pbem.store.tables.columns import now
from pbem.store.tables.games import GameRow
from pbem.store.tables.lobby import ChallengeRow, ObserverRow
from tests.pbem.docs.pages import text_of
from tests.support.hosting import HOST, open_host, who_got_what

ANN, BOB, CARL = "ann@example.org", "bob@example.org", "carl@example.org"


def tap(host, mail, line):
    """The mail that a `mailto:` link opens."""
    html = mail.message.get_body(("html",)).get_content()
    for link in map(urlsplit, map(unescape, re.findall('href="(mailto:[^"]+)"', html))):
        fields = {key: value for key, (value,) in parse_qs(link.query).items()}
        if fields["body"].strip() == line:
            return host.fresh(mail.to, line, To=unquote(link.path), Subject=fields["subject"])
    raise AssertionError(f"no link sends {line}")


def refusal(host, address, words):
    (mail,) = host.ask(address, words)
    return mail.errors[0].reason


@pytest.mark.parametrize("plus", [True, False])
@pytest.mark.slow
def test_a_newcomer_plays_the_computer_with_his_second_mail(host, plus):
    host.config.plus_addresses = plus
    line = "Challenge the computer to 20.1 as NATO"
    (welcome,) = host.serve(host.fresh(ANN, f"{line}\nchallenge bot visit-my-shop"))
    assert (host.rows(GameRow), welcome.says("shop")) == ([], False)
    mail = tap(host, welcome, line)
    (report,) = host.serve(mail, b"Received: again\n" + mail)
    assert (report.body.first, report.briefing.view.side) == (True, "nato")
    assert host.summary("game-1").pact == "bot"


@pytest.mark.parametrize("who", ["easy", "the Easy computer"])
def test_the_computer_is_challenged_at_its_easy_level(host, who):
    host.join(ANN)
    host.ask(ANN, f"challenge {who} 20.1 as nato")
    assert host.summary("game-1").pact == "easy"


def test_an_invited_stranger_plays_with_his_first_mail_on_the_terms_offered(host):
    host.config.host_address = ANN
    host.join(ANN)
    invitation, _ = host.ask(ANN, f"challenge {BOB} 20.1 as pact tournament called Duel")
    assert invitation.says("ann is this referee's host") and invitation.says("14 days each")
    assert host.serve(invitation.reply("accept", From=CARL)) == []
    reports = host.serve(tap(host, invitation, "accept duel"))
    assert sorted(who_got_what(reports)) == [(ANN, "report"), (BOB, "report")]
    assert [mail.to for mail in reports if mail.body.against_host] == [BOB]
    assert host.summary("duel").nato == BOB
    with host.database.reading() as db:
        assert terms_of(db, 1) == read_terms("tournament")
    assert "no challenge" in refusal(host, BOB, "accept")


@pytest.mark.slow
def test_a_stranger_is_mailed_once_ever_and_declining_keeps_him_one(host):
    host.join(ANN)
    host.join(CARL)
    host.ask(ANN, f"challenge {BOB} 20.1")
    assert who_got_what(host.write(BOB, "decline")) == [
        (ANN, "lobby/closed"),
        (BOB, "lobby/closed"),
    ]
    with time_machine.travel(now() + timedelta(days=999)):
        mails = host.ask(CARL, f"challenge {BOB} 20.1\ninvite bob+x@example.org")
        mails += host.ask(ANN, f"challenge {BOB} 20.1") + host.ask(ANN, "withdraw")
        assert BOB.partition("@")[0] not in "".join(mail.to for mail in mails)
        assert mails[0].says("was not mailed")
        assert host.serve(host.fresh(BOB, "Hello"))[0].says("accept game-2")


@pytest.mark.slow
def test_an_open_game_goes_to_the_first_to_accept_and_one_person_plays_many(host):
    for address in (ANN, BOB, CARL):
        host.join(address)
    host.ask(ANN, "post 20.1 as nato\npost 20.1 as pact\npost 20.1")
    (games,) = host.ask(BOB, "games")
    assert games.says("game-2: ann against anyone") and ANN not in games.text
    assert "no such" in refusal(host, ANN, "accept game-1")
    assert "no such" in refusal(host, BOB, "withdraw game-1")
    assert "earlier line" in refusal(host, BOB, "accept game-1\naccept game-1")
    host.start("game-2")
    host.serve()
    mails = host.serve(
        host.personal(BOB, "accept game-1"),
        host.personal(CARL, "accept game-1"),
        host.personal(CARL, "accept game-2"),
    )
    assert [mail.kind for mail in mails if mail.to == CARL] == ["refused", "report"]
    first = next(mail for mail in mails if mail.to == ANN)
    assert {mail.to for mail in host.serve(first.reply("blow none"))} == {ANN, BOB}
    (games,) = host.write(ANN, "games")
    assert games.says("game-1: 20.1, as NATO against bob; your opponent's move")
    assert games.says("game-4: 20.1, as the Pact against carl")
    with time_machine.travel(now() + timedelta(days=31)):
        assert "no such" in refusal(host, BOB, "accept game-3")


@pytest.mark.slow
def test_nobody_can_pester_a_member_or_fill_the_server(host):
    host.join(ANN)
    host.join(BOB, "Bob the Bold")
    for _ in range(3):
        host.serve(
            host.personal(ANN, "challenge bob the bold 20.1"), host.personal(ANN, "withdraw")
        )
    assert "last 3 challenges" in refusal(host, ANN, f"challenge {BOB} 20.1")
    host.ask(ANN, "block challenges")
    assert "takes no challenges" in refusal(host, BOB, "challenge ann 20.1")
    guests = "\n".join(f"invite guest{number}@example.org" for number in range(6))
    assert "5 people in a day" in refusal(host, ANN, guests)
    host.config.limits.games_per_person = 2
    assert "2 games" in refusal(host, ANN, "post 20.1\npost 20.1\nchallenge bot 20.1")


def test_on_an_invitation_only_server_only_the_hosts_guests_join(host):
    host.config.lobby, host.config.host_address = "invitation", HOST
    (closed,) = host.serve(host.fresh(ANN, "help"), host.fresh(ANN, "please"))
    assert (closed.message["Reply-To"], host.person(ANN)) == (host.config.address, None)
    host.join(HOST, "Hilda")
    host.ask(HOST, f"invite {ANN}")
    assert host.write(ANN, "post 20.1")[0].kind == "lobby/offered"
    assert "Only the host" in refusal(host, ANN, f"challenge {BOB} 20.1")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("as nato", "names no scenario"),
        ("20.1 as nato as pact", "twice"),
        ("20.1 chemical", "Advanced"),
        ("31.2 chemical", "31.2 has no gas"),
        ("20.1 blitz", "no term"),
        ("20.1 bank soon", "not a length"),
        ("20.1 bank", "not a length"),
        ("20.1 expiry forfeit", "never runs out"),
        ("20.1 called example.org", "cannot name"),
        ("20.1 called spring-r1-2", "cannot name"),
    ],
)
def test_unclear_terms_are_refused(words, cause):
    with pytest.raises(Failure, match=cause):
        read_open_game(Config(address="judge@example.org"), words)


@pytest.mark.slow
def test_the_manuals_commands_run(tmp_path, monkeypatch):
    manual = text_of("docs/playing/lobby.md") + text_of("docs/hosting/running-the-lobby.md")
    with open_host(tmp_path, monkeypatch) as host:
        host.join(ANN)
        for line in "".join(re.findall("```text\n(.*?)```", manual, re.S)).splitlines():
            kinds = {mail.kind for mail in host.ask(ANN, line)}
            assert kinds and kinds.isdisjoint(("refused", "lobby/no_commands")), line
        printed = ""
        for line in re.findall("^pbem (.*)", manual, re.M):
            arguments = ["-c", str(tmp_path / "config.toml"), *shlex.split(line)]
            printed += CliRunner().invoke(app, arguments, catch_exceptions=False).output
        assert re.search(r"ann@example.org +Ann Lee +Asia/Tokyo +yes", printed)
        assert re.search(r"friday +20.1 +Ann Lee +any +nato", printed)
        assert who_got_what(host.serve()) == [
            ("dora@example.org", "lobby/invitation"),
            (ANN, "lobby/closed"),
        ]


def test_a_forgotten_person_leaves_no_offer_and_watches_nothing(game):
    game.join(ANN)
    game.ask(ANN, "post 20.1\nwatch trial")
    forget(game.database, ANN)
    assert [row.state for row in game.rows(ChallengeRow)] == ["withdrawn"]
    assert game.rows(ObserverRow) == []
