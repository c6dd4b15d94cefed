import re
from pathlib import Path

from tests.engine.harness import NATO, PACT, scenario_war
from tests.engine.test_sample_game import ENTRY, PLAN, SET_UP

README = (Path(__file__).parents[3] / "README.md").read_text(encoding="utf-8")


def test_the_error_that_it_shows_is_what_the_referee_says():
    war = scenario_war("20.1")
    for side, mail in ((NATO, SET_UP), (PACT, PLAN), (PACT, ENTRY)):
        war.send(side, mail)
    error = war.refused(NATO, "\n".join(re.findall("^> (.*)", README, re.MULTILINE)))
    said = f"  {error.reason} (rule {error.rule}).\n  {error.advice} {war.text(error.fix)}\n"
    assert said in README
