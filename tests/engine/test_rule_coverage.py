"""Every numbered rule of chapters 3 to 19 and 21 to 31, and every example, has a passing test."""

import pytest

RULES = """
    3.1 3.2
    4.11 4.12 4.13 4.14 4.15 4.21 4.22 4.23 4.24 4.25 4.26 4.31 4.32 4.41 4.42 4.43 4.44 4.45
    4.46 4.47 4.48 4.51 4.52 4.53 4.54 4.55 4.56 4.57 4.61 4.62 4.63 4.64 4.7
    5.11 5.12 5.13 5.14 5.21 5.22 5.23 5.31 5.32 5.33 5.34 5.35 5.36 5.41 5.42 5.43
    6.11 6.12 6.13 6.14 6.15 6.16 6.17 6.21 6.22 6.23 6.24 6.25 6.26 6.31 6.32 6.41 6.42 6.43
    7.1 7.2 7.3
    8.11 8.12 8.13 8.14 8.15 8.16 8.17 8.2 8.21 8.22 8.3 8.31 8.32 8.4 8.51 8.52 8.53 8.54 8.6
    8.71 8.72 8.73 8.8
    9.1 9.11 9.12 9.13 9.21 9.22 9.23 9.24
    10.1 10.21 10.22 10.23 10.31 10.32 10.33 10.34 10.4
    11.11 11.12 11.21 11.22 11.24 11.25 11.26 11.31 11.32 11.33 11.34 11.35 11.36 11.37 11.38
    11.41 11.42 11.43 11.51 11.52 11.53 11.54 11.55 11.56 11.61 11.62 11.63 11.64 11.65 11.66
    11.67 11.71 11.72 11.73 11.81 11.82 11.83 11.84 11.85 11.91 11.92
    12.11 12.12 12.13 12.14 12.15 12.16 12.17 12.21 12.22 12.23 12.24 12.31 12.32 12.41 12.42
    12.43 12.51 12.52 12.53
    13.11 13.12 13.13 13.14 13.15 13.21 13.22 13.23 13.31 13.32 13.41 13.42 13.43 13.51 13.52
    13.53 13.61 13.62 13.63 13.7
    14.11 14.12 14.13 14.14 14.15 14.16 14.21 14.22 14.23 14.24 14.31 14.32
    15.1 15.2 15.3
    16.1 16.2 16.3
    17.1 17.2 17.3 17.4 17.5
    18.1 18.2 18.3 18.4 18.5
    19.11 19.12 19.13 19.21 19.22 19.23 19.24 19.25 19.26 19.27 19.28 19.29 19.31 19.32 19.33
    19.34
    21.1 21.2 21.3
    22.11 22.12 22.13 22.21 22.22 22.23 22.24 22.25 22.26 22.27 22.28 22.29 22.31 22.32 22.33
    22.34 22.35 22.36 22.41 22.42 22.43
    23.11 23.12 23.13 23.14 23.21 23.22 23.23 23.24 23.25 23.26 23.27 23.28 23.29 23.31 23.32
    23.33 23.34 23.41 23.42
    24.11 24.12 24.13 24.14 24.15 24.21 24.22 24.23 24.24 24.31 24.32 24.33 24.4
    25.11 25.12 25.13 25.14 25.15 25.16 25.2 25.31 25.32 25.33 25.34 25.35 25.36 25.37 25.38
    25.41 25.42 25.43 25.44 25.45 25.51 25.52 25.53 25.61 25.62 25.63 25.64 25.65 25.71 25.72
    25.73
    26.1 26.2 26.3 26.4 26.5 26.6
    27.11 27.12 27.13 27.14 27.15 27.16 27.21 27.22 27.23 27.31 27.32 27.33 27.34 27.35 27.41
    27.42 27.43 27.5
    28.11 28.12 28.13 28.21 28.22 28.23 28.3 28.41 28.42 28.43 28.44 28.5 28.61 28.62 28.63 28.7
    28.8
    29.11 29.12 29.13 29.14 29.21 29.22 29.23 29.24 29.25 29.31 29.32 29.33 29.34 29.35 29.36
    29.37
    30.11 30.12 30.13 30.14 30.15 30.16 30.17 30.18 30.19 30.21 30.22 30.31 30.32 30.33 30.34
    31.11 31.12 31.13 31.14 31.15 31.16 31.17 31.18 31.19 31.21 31.22 31.23 31.24 31.25 31.26
    31.27 31.28 31.29 31.31 31.32 31.33 31.34 31.35 31.36 31.37 31.38 31.41 31.42 31.43 31.44
    31.45 31.46 31.47 31.48 31.49 31.51 31.52 31.53 31.54 31.55 31.56 31.57 31.58 31.59 31.61
    31.62 31.63 31.64 31.65 31.66 31.67 31.68 31.69
"""

EXAMPLES = """
    passing-and-activation two-opening-passes command-cost-per-hex deploy-spread-out
    deploy-massed steps-keep-their-type no-transfer-between-types no-transfer-between-values
    no-transfer-between-regiments nato-changes-brigade masking-after-retreat base-fire-strength
    armor-over-river armor-from-heavy-woods armor-from-heavy-woods-over-river
    hits-from-strength-one hits-from-strength-23 retreat-absorbs-best-defense too-few-hits
    losses-standing losses-retreating retreat-priorities hex-neighbours
    lowest-priority-labels-a-hex entry-on-road-hexes jam-city-hex jam-clear-hex jammed-allowances
    acquire-in-heavy-woods
"""

NOT_FOR_A_REFEREE = {
    "11.11": "only lists the kinds of fire, which 11.81 to 11.85 define",
    "11.12": "only points to 11.8",
    "11.36": "a choice among one hex's terrains, and the map gives each hex just one",
    "14.16": "a tick on the paper roster",
    "18.5": "only points to rules of the Advanced Game",
    **dict.fromkeys([f"31.{n}1" for n in range(1, 7)], "a scenario's story"),
    **dict.fromkeys(["31.19", "31.29", "31.38", "31.49", "31.59", "31.69"], "advice to players"),
}


def marked(items, name):
    return {value for item in items for mark in item.iter_markers(name) for value in mark.args}


def test_every_rule_and_example_is_marked_on_a_test_of_this_run(request):
    """The run fails unless those tests pass: see tests/conftest.py."""
    config, items, rules = request.config, request.session.items, RULES.split()
    if config.args != config.getini("testpaths") or config.option.keyword:
        pytest.skip("only a run of the whole suite can show this")
    tested = marked(items, "rule")
    assert set(NOT_FOR_A_REFEREE) <= set(rules) - tested
    assert [rule for rule in rules if rule not in {*tested, *NOT_FOR_A_REFEREE}] == []
    assert sorted(marked(items, "example")) == sorted(EXAMPLES.split())
