"""The product offers exactly what tests/promises.txt lists."""

import json
import re
import shlex
import sys

import pytest
from typer.main import get_command

from pbem.cli import main
from pbem.cli.app import app
from pbem.config import _Passwords
from pbem.language.syntax import keywords, order_words
from pbem.referee.commands.registry import PERSON_COMMANDS, SEAT_COMMANDS
from pbem.referee.games.open_game import OpenGame
from pbem.referee.tournaments.settings import _SETTINGS
from tests.pbem.archive.editing import edited
from tests.pbem.docs.pages import ROOT
from tests.support.archiving import fingerprint, resign
from tests.support.club import TINY
from tests.support.hosting import NATO, PACT, open_host
from tools.docs import interface

PROMISED = {
    line
    for line in (ROOT / "tests" / "promises.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("#")
}
COMMANDS = dict(interface.commands())


def assert_kept(promised, offered):
    assert sorted(promised - offered) == [], "these were promised, and must keep working"
    assert sorted(offered - promised) == [], "add these to tests/promises.txt"


def offered_words():
    for words, command in {"pbem": get_command(app), **COMMANDS}.items():
        yield f"command: {words}"
        yield from (f"option: {words} {name}" for name in interface.options(command))
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for place, each in enumerate(arguments, 1):
            yield f"argument: {words} {place} {(each.metavar or each.name).upper()}"
    yield from (f"config: {key}" for key in interface.config_keys())
    prefix = _Passwords.model_config["env_prefix"]
    yield from (f"variable: {prefix}{name.upper()}" for name in _Passwords.model_fields)
    yield from (f"order: {word}" for word in order_words())
    yield from (f"word in an order: {word}" for word in keywords().keys() - order_words())
    yield from ["word in an order: reserve"] * ("reserve" in keywords())  # it can also start one
    in_a_game = {command.words for command in SEAT_COMMANDS}
    yield from (f"mail in a game: {words}" for words in in_a_game - order_words())
    yield from (f"mail to the lobby: {command.words}" for command in PERSON_COMMANDS)
    yield from (f"tournament setting: {name}" for name in _SETTINGS)


def test_commands_options_keys_and_words_are_as_promised():
    promised = {line for line in PROMISED if not line.startswith("json:")}
    assert_kept(promised, set(offered_words()))


def test_each_command_that_prints_json_has_promised_keys():
    printing = {words for words, each in COMMANDS.items() if "--json" in interface.options(each)}
    assert printing == {line.split(": ")[1] for line in PROMISED if line.startswith("json:")}


def keys_in(value, path=""):
    if isinstance(value, list):
        for each in value:
            yield from keys_in(each, f"{path}[]")
    elif isinstance(value, dict):
        for key, each in value.items():
            inner = f"{path}.{re.sub('^[-0-9a-f]{19}$', 'FINGERPRINT', key)}"
            yield inner
            if path not in (".nato", ".pact"):  # a briefing's insides are in stored-types.json
                yield from keys_in(each, inner)


def tour(run, host, monkeypatch):
    """Run every command that prints JSON, at a moment when its lists are not empty."""
    run("scenarios")
    run("scenarios check own/tiny.toml")
    run("doctor")
    run("health")
    for sample in ("ios-mail", "doubt-below-signature"):
        run(f"read {ROOT}/tests/mail-samples/{sample}.eml")
    host.join(NATO, "Ann")
    host.join(PACT, "Bob")
    run("people list")
    run(f"lobby post {NATO} 20.1", as_json=False)
    run("lobby list")
    run("moderators add mod@example.org", as_json=False)
    run("moderators list")

    run(f"game new trial --scenario 20.1 --nato {NATO} --pact {PACT} --clock tournament")
    host.serve()
    with monkeypatch.context() as patch:
        patch.setattr(OpenGame, "close", lambda _: 1 / 0)
        host.write(NATO, "blow all")
    run(f"mail trace {run('mail list')[0]['id']}")
    host.write(NATO, "blow none")
    code = fingerprint(host.latest(PACT))
    run("game list")
    run("game show trial")
    run("moderate checkpoints trial")
    run("moderate inspect trial --because 'of a test'")
    run("upgrade --check")
    host.serve()
    resign(host, NATO)
    run("ratings")
    run("export trial trial.zip")
    run(f"verify trial.zip --fingerprint {code}")
    edited("trial.zip", "bad.zip", "game.json", lambda header: header.update(title="Other"))
    run("verify bad.zip")
    run("site trial.zip --out site")
    run("import trial.zip --name again")
    run("backup copy.db")
    run("init new --local", as_json=False)
    run("restore copy.db", config="new/config.toml")

    run("tournament create cup --format swiss --scenario 20.1")
    for words in (
        "set cup sides bid",
        "invite cup eve@example.org",
        "enter cup ann@example.org bob@example.org cy@example.org",
        "appoint cup mary@example.org",
        "dismiss cup mary@example.org",
        "start cup",
        "extend cup 7 days",
        "replace cup ann@example.org di@example.org",
        "remove cup bob@example.org",
        "standings cup",
        "list",
    ):
        run(f"tournament {words}")
    waiting = run("mail outbox")[0]["id"]
    run(f"mail resend {waiting}")
    run(f"mail drop {waiting}")
    run(f"forget {PACT}")
    run("selfplay --scenario tiny")
    run("demo --scenario tiny --seed 2")


@pytest.mark.slow
def test_the_keys_of_json_output_are_as_promised(tmp_path, monkeypatch, capsys):
    offered = set()

    def run(line, as_json=True, config="config.toml"):
        words = shlex.split(line) + ["--json"] * as_json
        monkeypatch.setattr(sys, "argv", ["pbem", "-c", config, *words])
        with pytest.raises(SystemExit):
            main()
        out, err = capsys.readouterr()
        assert out, err
        printed = json.loads(out) if as_json else None
        name = max((each for each in COMMANDS if f"pbem {line} ".startswith(f"{each} ")), key=len)
        offered.update(f"json: {name}: {key}" for key in keys_in(printed))
        return printed

    monkeypatch.chdir(tmp_path)
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "tiny.toml").write_text(TINY.format(id="tiny"))
    with open_host(tmp_path, monkeypatch) as host:
        config = tmp_path / "config.toml"
        usual = re.sub("(?m)^scenario_dirs.*", "", config.read_text())
        config.write_text(f'scenario_dirs = ["own"]\n{usual}')
        tour(run, host, monkeypatch)
    assert_kept({line for line in PROMISED if line.startswith("json:")}, offered)
