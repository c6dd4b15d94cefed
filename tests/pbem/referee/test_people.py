"""Joining, a person's token, his name and his time zone."""

import pytest

from pbem.failure import Failure
from pbem.referee.commands.registry import PERSON_COMMANDS
from pbem.referee.lobby.display_names import checked_name
from tests.support.hosting import HOST, NATO, PACT, who_got_what

ANN, BOB = "ann@example.org", "bob@example.org"


def test_a_mail_with_no_token_runs_nothing_and_its_answer_brings_the_token(host):
    host.config.plus_addresses = False
    (welcome,) = host.serve(host.fresh(ANN, "display name Visit us", Reply_To=BOB))
    assert (welcome.to, welcome.says("Nothing ran"), welcome.says("Visit")) == (ANN, True, False)
    assert (host.person(ANN).name, host.person(ANN).confirmed_at) == (None, None)
    assert host.serve(welcome.reply("display name Bob", From=BOB)) == []
    assert host.write(ANN, "I am away until Monday.")[0].kind == "lobby/no_commands"
    assert host.person(ANN).confirmed_at is None
    _, told = host.write(ANN, "Hello,\ndisplay name Ann O'Neill\nTime zone: tokyo\nJames")
    assert told.says("Ann O'Neill") and told.says("JST (UTC+09:00)")
    assert host.person(ANN).confirmed_at is not None
    warned = host.serve(*(welcome.reply("display name Bob", From=BOB) for _ in range(2)))
    assert who_got_what(warned) == [(ANN, "lobby/wrong_address")]
    host.serve(welcome.reply("renew token"))
    assert host.serve(welcome.reply("help")) == []
    assert host.write(ANN, "help")[0].says("Others see you as Ann O'Neill")


def test_forged_mail_draws_no_answer_if_the_server_sees_through_it(host):
    host.config.imap.trusted_server = "mx.example.org"
    verdict = "mx.example.org; dmarc={} header.from=example.org".format
    assert host.serve(host.fresh(ANN, "help", Authentication_Results=verdict("fail"))) == []
    assert len(host.serve(*(host.fresh(f"ann+{n}@example.org", "help") for n in range(6)))) == 4
    assert host.serve(host.fresh(ANN, "", Authentication_Results=verdict("pass")))
    assert host.ask(ANN, "display name Ann", Authentication_Results=verdict("fail")) == []


def test_one_bad_or_misspelt_line_runs_nothing(host):
    host.join(ANN)
    for line, cure in [
        ("time zone Berlim", "Europe/Berlin"),
        ("time zome Berlin", 'Did you mean "time zone"?'),
        ("display name the host", "Choose another"),
    ]:
        (refusal,) = host.ask(ANN, f"display name Other\n{line}")
        assert ([error.line for error in refusal.errors], refusal.says(cure)) == ([2], True)
    assert host.person(ANN).name == "ann"


def test_a_name_cannot_pass_for_another_or_carry_a_link_or_markup(host):
    host.join(ANN, "Zoë Ann")
    host.join(BOB)
    with host.database.reading() as db:
        bob = db.merge(host.person(BOB))
        for bad in (
            "ZOE-ann",
            "Player 1",
            "bot",
            "a@b",
            "<b>",
            "=1+1",
            "example.org",
            "x" * 31,
            "",
        ):
            with pytest.raises(Failure):
                checked_name(db, bob, bad)
        for good in ("Bob", "J.R. Müller-O'Day", "山田 太郎"):
            assert checked_name(db, bob, good) == good


def test_a_player_reaches_the_lobby_from_a_report_and_is_told_if_he_plays_the_host(game):
    assert not game.latest(PACT).says("referee's host")
    game.config.host_address, game.config.host_aliases = HOST, (NATO,)
    mails = game.write(NATO, "display name Ann\nScenarios like this are fun\nblow none")
    assert who_got_what(mails) == [(NATO, "lobby/profile"), (NATO, "report"), (PACT, "report")]
    assert mails[2].says("against Ann. Your opponent is this referee's host")
    assert not mails[1].says("referee's host") and not mails[1].says(PACT)
    assert game.serve(mails[0].reply("scenarios"))[0].says("31.6")
    assert game.serve(game.fresh(PACT, "", Subject="help"))[0].kind == "lobby/welcome"


def test_help_finds_every_command_and_order(host):
    host.join(ANN)
    topics = list(dict.fromkeys(command.topic for command in PERSON_COMMANDS))
    (guide,) = host.ask(ANN, "help")
    pages = host.serve(*(host.personal(ANN, f"help {topic}") for topic in topics))
    for topic, page in zip(topics, pages, strict=True):
        assert topic in guide.text.partition("More help")[2]
        assert all(page.says(c.words) for c in PERSON_COMMANDS if c.topic == topic)
    assert host.ask(ANN, "help march")[0].says("Air & Armor: help on march")
