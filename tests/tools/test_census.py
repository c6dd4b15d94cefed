import pytest

from engine.decisions import Task
from engine.orders import Conditional, Work
from pbem.catalog import Catalog
from tools import census


def test_kinds_go_by_type_and_by_verb_task_or_word():
    kinds = census.kinds_of("order", Conditional(Work(Task.SWEEP, 4018), ()))
    assert kinds == ["order Conditional", "order Work", "order Work sweep"]
    others = {"order Word look", "order Send low", "event Flew reaction", "decision abort"}
    assert census.every_kind() >= {*kinds, *others}


@pytest.mark.slow
def test_runs_add_up_and_tell_what_never_occurred(tmp_path, capsys):
    keep = tmp_path / "tallies"
    first = census.take(["20.1"], {"random": 1}, keep, workers=1)
    assert "1/1 pbem selfplay --scenario 20.1 --seed 1 " in capsys.readouterr().out
    assert census.take(["20.1"], {"random": 1}, keep) == first
    assert capsys.readouterr().out == ""
    found = census.findings(first)
    assert "never: event GasReleased" in found
    assert not {"never: event Moved", "never: order Move march", "never: decision plan"} & {*found}


@pytest.mark.soak
def test_every_scenario_finishes_and_every_kind_occurs():
    assert census.findings(census.take(Catalog().ids(), {"random": 20, "bot": 5})) == []
