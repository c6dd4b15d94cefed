"""Every moderator's command is refused from anyone else, changes nothing and tells nothing."""

import pkgutil
from importlib import import_module

import pytest
from sqlmodel import SQLModel, select

from pbem.referee import commands
from pbem.referee.commands.registry import PERSON_COMMANDS
from pbem.referee.games.timekeeping import clocks_of
from pbem.store.tables.games import GameRow
from tests.support.club import Club, at, confirmation
from tests.support.hosting import open_host

GAME = "cup-r1-1a"
EXAMPLES = {
    "pause game": f"{GAME} because x",
    "resume game": f"{GAME} because x",
    "extend clock": f"{GAME} nato by 2 days because x",
    "list checkpoints": GAME,
    "inspect game": f"{GAME} because x",
    "correct position": f"{GAME} 35-hq used because x",
    "roll back": f"{GAME} to 1 because x",
    "replace player": f"{GAME} nato with bot because x",
    "keep player": f"{GAME} nato because x",
    "declare result": f"{GAME} nato because x",
    "tournament set": "cup length 30 days",
    "tournament invite": f"next {at('Cy')}",
    "tournament start": "next",
    "tournament extend": "cup 7 days",
    "tournament replace": f"cup Ann with {at('Cy')}",
    "tournament appoint": "cup Cy",
    "tournament dismiss": "cup Cy",
    "tournament remove": "next Bob",
    "tournament cancel": "last",
}
"""In an order in which Mary, who moderates all three tournaments, can give them."""
NOT_IN_TOURNAMENTS = ("replace player", "keep player")
MODULES = [f"{commands.__name__}.{it.name}" for it in pkgutil.iter_modules(commands.__path__)]
REGISTERED = [c for name in MODULES for c in getattr(import_module(name), "MODERATOR_COMMANDS", ())]
MARY, OTTO, ANN = at("Mary"), at("Otto"), at("Ann")
FAILED = {"Authentication_Results": "mx.example.org; dmarc=fail header.from=example.org"}
TRAFFIC = {"inbox", "outbox", "pulse", "shift", "clock"}
"""Any mail brings a stored clock up to date, so the clocks are compared as they read."""


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    home = tmp_path_factory.mktemp("club")
    with pytest.MonkeyPatch.context() as monkeypatch, open_host(home, monkeypatch) as host:
        host.config.imap.trusted_server = "mx.example.org"
        club = Club(host, monkeypatch)
        club.begin(["Ann", "Bob"])
        club.join("Otto", "Cy")
        club.say("Otto", "tournament create plate swiss tiny")
        yield club


def stored(host):
    with host.database.reading() as db:
        return {game.id: clocks_of(db, game.id) for game in host.rows(GameRow)} | {
            name: {tuple(row) for row in db.execute(select(*columns))}
            for name, table in SQLModel.metadata.tables.items()
            if name not in TRAFFIC
            for columns in [[column for column in table.columns if column.name != "heard_at"]]
        }


def reasons(mail):
    return [(error.reason, error.advice) for error in mail.errors]


def test_no_command_for_moderators_is_left_out():
    topics = {command.topic for command in REGISTERED}
    offered = {c.words for c in PERSON_COMMANDS if c.topic in topics} - {"take seat"}
    assert {command.words for command in REGISTERED} == set(EXAMPLES) == offered
    assert not any(command.reoffered for command in REGISTERED)


def test_each_is_refused_from_a_player_another_moderator_and_a_forger(club):
    host = club.host
    for name in ("next", "last"):
        club.say("Mary", f"tournament create {name} swiss tiny")
    for name in ("Ann", "Bob"):
        club.say(name, "tournament enter next")
    club.move(GAME, "Ann", "Bob")
    for words, example in EXAMPLES.items():
        line, before = f"{words} {example}", stored(host)
        nonsense = f"{words} {example.split()[0]} fiddlesticks"
        marys, ottos = (host.personal(sender, line) for sender in (MARY, OTTO))
        mails = host.serve(
            club.report("Ann", GAME).reply(line),
            host.personal(ANN, line),
            ottos,
            host.personal(OTTO, nonsense),
            host.fresh(MARY, line),
            ottos.replace(OTTO.encode(), MARY.encode()),
            marys.replace(MARY.encode(), OTTO.encode()),
            host.personal(MARY, line, **FAILED),
        )
        assert stored(host) == before, line
        refusals = [mail for mail in mails if mail.kind in ("refusal", "refused")]
        assert sorted(mail.to for mail in refusals) == [ANN, ANN, OTTO, OTTO], line
        assert all("moderat" in mail.errors[0].reason for mail in refusals), line
        assert len({str(reasons(mail)) for mail in refusals if mail.kind == "refused"}) == 1, line
        warnings = {(mail.to, mail.kind) for mail in mails if mail not in refusals}
        assert warnings <= {
            (MARY, "lobby/welcome"),
            (MARY, "lobby/wrong_address"),
            (OTTO, "lobby/wrong_address"),
        }, line

        answer = next(mail for mail in host.serve(marys) if mail.to == MARY)
        if answer.kind == "confirm":
            answer = club.say("Mary", confirmation(answer))
        assert answer.kind != "refused", line
        if words not in (*NOT_IN_TOURNAMENTS, "list checkpoints"):
            assert stored(host) != before, line


def test_a_game_that_does_not_exist_is_refused_in_the_same_words(club):
    real, unreal = (club.say("Otto", f"list checkpoints {name}") for name in (GAME, "none"))
    assert reasons(real) == reasons(unreal)


def test_a_moderator_who_plays_sees_neither_game_and_one_who_has_looked_plays_neither(club):
    club.say("Mary", "tournament appoint cup Bob")
    for game in (GAME, "cup-r1-1b"):
        assert club.say("Bob", f"inspect game {game} because x").says("or in its mirror")
    club.say("Mary", f"inspect game {GAME} because x")
    request, _ = club.write("Bob", "cup-r1-1b", f"change address {MARY}")
    assert club.host.serve(request.reply("confirm"))[0].says("has seen")
