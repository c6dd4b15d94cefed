import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
SAMPLES = ROOT / "tests" / "mail-samples"
NEW = "game new trial --scenario 20.1 --nato nato@example.org --pact bot"


def test_a_game_is_started_listed_and_shown(pbem):
    pbem("init home --local")
    assert json.loads(pbem("-c home/config.toml game list --json")) == []
    started = json.loads(pbem(f"-c home/config.toml {NEW} --seed 3 --json"))
    assert started == {
        "name": "trial",
        "scenario": "20.1",
        "nato": "nato@example.org",
        "pact": "bot",
        "status": "playing",
        "turn": 1,
        "awaited": "nato",
        "result": None,
        "ending": None,
        "terms": started["terms"] | {"bank": None, "expiry": "wait", "auto": True},
        "seed_hash": started["seed_hash"],
        "guessable": True,
        "problems": [],
    }
    assert json.loads(pbem("-c home/config.toml game list --json")) == [started]
    assert json.loads(pbem("-c home/config.toml game show trial --json")) == started
    assert "awaits nato" in pbem("-c home/config.toml game list")
    assert f"{started['seed_hash']} (guessable)" in pbem("-c home/config.toml game show TRIAL")


def test_a_backup_is_restored_only_into_an_empty_database(pbem, tmp_path):
    pbem("init . --local")
    started = pbem(f"{NEW} --json")
    pbem("backup copy.db")
    assert [path.stat().st_mode & 0o077 for path in tmp_path.glob("copy.db*")] == [0]
    assert "is in use" in pbem("restore copy.db", status=1)
    pbem("init new --local")
    (tmp_path / "cut.db").write_bytes((tmp_path / "copy.db").read_bytes()[:-5000])
    assert "damaged" in pbem("-c new/config.toml restore cut.db", status=1)
    restored = json.loads(pbem("-c new/config.toml restore copy.db --json"))
    assert {key for key in restored if restored[key]} == {"games"}
    assert pbem("-c new/config.toml game show trial --json") == started
    assert "is not held" in pbem("game resume trial", status=1)
    assert json.loads(pbem("mail list --json")) == []


def test_read_needs_no_config(pbem):
    assert json.loads(pbem("read --json", SAMPLES / "ios-mail.eml")) == {
        "kind": "orders",
        "orders": ["activate 35", "march 35-1 to 4120", "end"],
    }
    assert pbem("read", SAMPLES / "away-gmail.eml") == "Kind: auto-reply\nNo orders.\n"


def test_scenarios_need_no_config(pbem):
    first = json.loads(pbem("scenarios --json"))[0]
    assert first == {"id": "20.1", "title": "Race for the Bridges", "turns": 5}
    assert first["title"] in pbem("scenarios")
    assert json.loads(pbem("scenarios check --json", ROOT / "scenarios" / "20.1.toml")) == [first]


def test_a_hosts_own_scenario_is_offered(pbem, tmp_path):
    text = (ROOT / "scenarios" / "20.1.toml").read_text(encoding="utf-8")
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "club.toml").write_text(text.replace('"20.1"', '"club"'), encoding="utf-8")
    (tmp_path / "config.toml").write_text('address = "judge@example.org"\nscenario_dirs = ["own"]')
    assert "club" in [scenario["id"] for scenario in json.loads(pbem("scenarios --json"))]
    assert "Started" in pbem(NEW.replace("20.1", "club"))


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("-c gone.toml game list", 1, "gone.toml does not exist"),
        ("init .", 1, "exists already"),
        ("game show trial", 1, "no game called 'trial'"),
        (NEW.replace("20.1", "99"), 1, "20.1"),
        ("game new trial", 2, "Missing option '--scenario'"),
        (f"{NEW} --seed many", 2, "--seed"),
        ("game resume trial", 1, "no game called 'trial'"),
        ("mail retry 7", 1, "no mail 7 is set aside"),
        ("health", 1, "no `pbem serve` is running"),
        ("backup config.toml", 1, "exists already"),
        ("backup gone/copy.db", 1, "no folder gone"),
        ("restore config.toml", 1, "not made by `pbem backup`"),
        ("restore gone.db", 1, "gone.db: No such file"),
        ("gmae", 2, "No such command"),
        ("read gone.eml", 1, "gone.eml: No such file"),
        ("scenarios check config.toml", 1, "config.toml"),
    ],
)
def test_failure_is_one_clear_line(pbem, command, status, words):
    pbem("init . --local")
    (line,) = pbem(command, status=status).splitlines()
    assert line.startswith("pbem: ")
    assert words in line


def test_a_game_is_exported_verified_imported_and_checked_for_an_upgrade(pbem):
    pbem("init . --local")
    pbem(NEW)
    assert "keep it private" in pbem("export trial whole.zip")
    assert "exists already" in pbem("export trial whole.zip", status=1)
    assert "trial is sound" in pbem("verify whole.zip")
    pbem("export trial nato.zip --side nato")
    assert "only NATO's history" in pbem("verify nato.zip")
    assert "--nato" in pbem("import whole.zip --name copy", status=1)
    assert "it holds trial" in pbem("import whole.zip --game other", status=1)
    copy = json.loads(pbem("import whole.zip --name copy --nato new@example.org --json"))
    assert (copy["nato"], copy["pact"], copy["awaited"]) == ("new@example.org", "bot", "nato")
    assert "copy goes on" in pbem("upgrade --check")
    assert json.loads(pbem("upgrade --json"))["ok"]
    assert "still plays in copy" in pbem("forget new@example.org", status=1)
    assert "knows nobody" in pbem("forget other@example.org", status=1)
