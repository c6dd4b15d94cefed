"""That each benchmark runs to its end. What it measures is not judged here."""

import json

import pytest

from tools.bench import run
from tools.bench.figures import CannotRun, Figure, Run
from tools.bench.scripts import SMALL, script_of


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("bench")


@pytest.mark.slow
@pytest.mark.parametrize("row", run.ROWS)
def test_a_row_runs_at_a_small_size(row, cache, capsys):
    run.main([row, "--quick", "--json"], cache)
    figures = json.loads(capsys.readouterr().out)["figures"]
    if why := figures[0].get("not_run"):
        pytest.skip(why)
    assert all(figure["value"] > 0 for figure in figures)
    assert figures[0]["baseline"]
    assert figures[0]["met"] in (True, False)


@pytest.mark.slow
def test_a_recorded_game_that_no_longer_fits_is_recorded_again(tmp_path):
    trial = Run(tmp_path, tmp_path, quick=True)
    script = script_of(trial, SMALL)
    (path,) = tmp_path.glob("*.json")
    path.write_text(json.dumps([move._replace(text="activate nobody") for move in script]))
    assert run.measure("crowd", trial)[0]["value"] > 0
    assert script_of(trial, SMALL) == script


@pytest.mark.parametrize(("value", "met"), [(0.79, False), (0.8, True), (1.2, True), (1.21, False)])
def test_a_figure_meets_its_target_only_within_both_bounds(value, met):
    assert Figure("Loading", value, "times", at_most=1.2, at_least=0.8).met is met


def test_the_table_tells_a_miss_and_why_a_row_did_not_run(monkeypatch, tmp_path, capsys):
    def unable(_):
        raise CannotRun("it needs a server")

    slow = Figure("A mail", 3, "s", "1 s bare", at_most=2)
    monkeypatch.setattr(run, "ROWS", {"one": lambda _: [slow], "two": unable})
    run.main([], tmp_path)
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()[1:]] == [
        "one A mail 3.00 s at most 2 MISSED 1 s bare",
        "two not run: it needs a server",
    ]
