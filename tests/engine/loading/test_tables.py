import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.scenario import Scenario
from tests.engine.loading.custom import (
    FORCES,
    FRAME,
    custom,
    edited,
    packaged,
    refusal,
    scenario_from,
)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "format: This is missing. Write `format = 1` at the top of the file."),
        ("format = 1", "format = 2", "format: Format 2 is newer than this program reads."),
        ("format = 1", 'format = "1"', 'format: Write the number 1, not "1".'),
        ("format = 1", "format = true", "format: Write the number 1, not true."),
        ("title =", "titel =", 'titel: No such key belongs here. Did you mean "title"?'),
        ("title =", "xyz =", "xyz: No such key belongs here. Use one of: id, title, summary,"),
        ("turns = 5", "", "turns: This is missing. Add it."),
        ("turns = 5", "turns = true", "turns: Write a whole number, without quotes, not true."),
        ("turns = 5", "turns = 0", "turns: Write 1 or more, not 0."),
        ('"Race for the Bridges"', '" "', "title: This is blank. Write some text."),
        ("[[exit]]", "[exit]", "exit: Write a list in square brackets, not a table."),
        ('side = "pact"', 'side = "WP"', 'support[1].side: Write "nato" or "pact", not "WP".'),
    ],
)
def test_a_wrong_key_or_value_is_named(old, new, message):
    assert refusal(edited, "scenario", old, new).startswith(f"20.1.toml: {message}")


@pytest.mark.parametrize(
    ("text", "place", "cure"),
    [
        ("format = 1\nid = test", "line 2", "brackets in or just before: id = test"),
        ("format = 1\nid = \u201ctest\u201d", "line 2", "Retype the character U+201C"),
        ("format =\u00a01", "line 1", "Retype the character U+00A0"),
        ("format = 1\nformat = 1\n", "line 2", "Give this key only once: format = 1"),
        ("a = { b = 1,\n  c = 2 }", "line 1", "Keep a table in braces on one line"),
        ("```toml\nformat = 1\n```", "line 1", "Remove the Markdown fences"),
        ('format = 1\nid = """test\n', "last line", "Close the quote or bracket"),
    ],
)
def test_text_that_is_not_toml_is_shown_with_its_line(text, place, cure):
    message = refusal(scenario_from, f"{text}\n")
    assert message.startswith(f"test.toml: {place}: This is not TOML (")
    assert cure in message


TOO_LOW = "This has fallen under a [header]. Move it to the top of the file, above them all."


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ("[zones]\nno_charges = [1]", f"zones.no_charges: {TOO_LOW}"),
        ('[zones]\nsurprise = { side = "nato", turns = [1] }', f"zones.surprise: {TOO_LOW}"),
        ('[[support]]\nside = "nato"\new = ["35-hq"]', f"support[1].ew: {TOO_LOW}"),
        ('[[support]]\nside = "nato"\nturns = 2', 'belongs here. Did you mean "turn"?'),
        ('[[setup]]\nside = "nato"\nstage = "lay"\nzones = []', 'Did you mean "zone"?'),
        ('[standard]\nnotes.advanced.both = ["x"]', "Use one of: both, nato, pact."),
        ('[zones]\nexit = { edge = "up" }', 'or "west", not "up".'),
        (
            '[[setup]]\nside = "nato"\nstage = "deploy"\nforces = ["36"]',
            "It is a key of `group`. Put that table's [[header]] above it.",
        ),
        ('[[setup]]\nside = "nato"\nstage = "deploy"\n[setup.group]', "pairs: [[setup.group]]."),
    ],
)
def test_a_key_under_the_wrong_header_is_sent_to_the_right_one(tables, message):
    assert refusal(custom, tables).endswith(message)


def test_missing_victory_conditions_are_described():
    text = FRAME.replace("victory.scale", "#") + FORCES
    assert "victory: This is missing. Add a [victory] table, with" in refusal(scenario_from, text)


def test_an_empty_file_is_called_empty():
    assert refusal(scenario_from, "# nothing\n").startswith("test.toml: The file is empty.")


VALUE = re.compile(r'(?<== )("[^"\n]*"|[-+]?\d+|true|false|\[[^][\n]*\]|\{[^{}\n]*\})')
SLIPS = ["0", "-1", "9999", "1.5", "true", '""', '"x"', '"a\\nb"', "[]", "[1]", '["x"]', "[[]]"]
SLIPS += ["{}", "[{}]", "{ x = 1 }", "[4106, 4106]", '"nato"', '"20g"', "06:00:00", "nan"]


def check_any_slip(data):
    files = packaged(data.draw(st.sampled_from(["20.1", "20.2", "20.3", "20.4"])))
    part = data.draw(st.sampled_from(["scenario", "scenario", "map", "forces"]))
    file = getattr(files, part)
    start, end = data.draw(st.sampled_from([found.span() for found in VALUE.finditer(file.text)]))
    text = file.text[:start] + data.draw(st.sampled_from(SLIPS)) + file.text[end:]
    try:
        outcome = load_scenario(replace(files, **{part: replace(file, text=text)}))
    except DataError as error:
        assert re.fullmatch(r"[\w.]+\.toml: .+", str(error))
        assert not re.search("Input should|<text>|<table>", str(error))
    else:
        assert isinstance(outcome, Scenario)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.data())
def test_any_wrong_value_loads_or_gets_one_plain_line(data):
    check_any_slip(data)


@pytest.mark.soak
@settings(derandomize=True, deadline=None, max_examples=2000)
@given(st.data())
def test_any_wrong_value_at_length(data):
    check_any_slip(data)
