import csv
import json
import re

from tests.support.club import GUIDE


def test_the_guides_commands_run_a_tournament(pbem):
    pbem("init . --local")
    assert "no tournaments" in pbem("tournament list")
    lines = re.search(r"```sh\n(.*?)```", GUIDE, re.DOTALL)[1].splitlines()
    *_, standings, ratings = (pbem(line.removeprefix("pbem ")) for line in lines)
    event = json.loads(standings)
    assert (event["status"], event["round"], event["rounds"]) == ("playing", 1, 1)
    assert [pairing["bidding"] for pairing in event["pairings"]] == [True]
    assert "@" not in standings
    assert "No rated game" in ratings
    assert "bidding for sides" in pbem("tournament standings autumn")
    assert "has begun" in pbem("tournament enter autumn cy@example.org", status=1)
    later = json.loads(pbem("tournament extend autumn 7 days --json"))
    assert later["ends"] > event["ends"]
    assert json.loads(pbem("tournament appoint autumn mary@example.org --json"))["moderators"]
    assert not json.loads(pbem("tournament dismiss autumn mary@example.org --json"))["moderators"]
    pbem("tournament replace autumn ann@example.org eve@example.org")
    assert "over" in pbem("tournament remove autumn bob@example.org")
    rows = list(csv.reader(pbem("tournament standings autumn --csv").splitlines()))
    assert [row[1:3] for row in rows[1:]] == [["Player 1", "1"], ["Player 2 (withdrawn)", "0"]]
    assert "Final standings" in pbem("tournament standings autumn --html")
    assert "only one" in pbem("tournament standings autumn --html --csv", status=1)
    assert [each["name"] for each in json.loads(pbem("tournament list --json"))] == ["autumn"]
    assert json.loads(pbem("ratings --json")) == []


def test_one_that_has_not_begun_is_deleted(pbem):
    pbem("init . --local")
    pbem("tournament create cup --format knockout --scenario 20.1")
    assert "address" in pbem("tournament invite cup a@b@c", status=1)
    pbem("tournament invite cup ann@example.org")
    pbem("tournament start cup --on tomorrow")
    assert "Deleted" in pbem("tournament cancel cup")
    assert "no tournament" in pbem("tournament standings cup", status=1)
