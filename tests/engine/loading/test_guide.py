"""docs/reference/writing-scenarios.md, followed as an author would."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from engine.loading import scenario_file
from engine.loading.toml_tables import TomlTable
from engine.scenario import Counted, StageKind
from pbem.catalog import Catalog, check_file
from pbem.cli import scenarios
from tests.engine.loading.custom import refusal

GUIDE = (Path(__file__).parents[3] / "docs/reference/writing-scenarios.md").read_text(
    encoding="utf-8"
)


@pytest.fixture
def folder(tmp_path):
    for name, text in re.findall(r"`mine/(\w+\.toml)`:\n\n```toml\n(.*?)```", GUIDE, re.DOTALL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_the_examples_load_from_a_folder(folder):
    catalog = Catalog([folder])
    added = set(catalog.ids()) - set(Catalog().ids())
    found = {id_: list(catalog.scenario(id_).forces.formations) for id_ in added}
    assert found == {
        "airhead": ["35", "20g", "55", "207"],
        "airhead-standard": ["35", "20g", "55"],
        "volkach": ["35", "20g", "55"],
    }


def test_the_error_is_as_shown(folder):
    path = folder / "volkach.toml"
    path.write_text(path.read_text(encoding="utf-8").replace('"20g"', '"20G"'), encoding="utf-8")
    assert refusal(check_file, path).replace(str(folder), "mine") in GUIDE


def test_check_says_plainly_that_an_example_is_sound(folder):
    result = CliRunner().invoke(scenarios.app, ["check", str(folder / "volkach.toml")])
    assert result.output.endswith(
        'is sound: scenario volkach, "The Bridge at Volkach", loads without fault.\n'
    )


def test_every_key_stage_and_count_is_in_the_reference():
    models = [each for each in vars(scenario_file).values() if isinstance(each, type)]
    keys = {
        field.alias or name
        for model in models
        if issubclass(model, TomlTable)
        for name, field in model.model_fields.items()
    }
    code = " ".join(re.findall("`([^`]+)`", GUIDE[GUIDE.index("### Its Standard variant") :]))
    assert {*keys, *StageKind, *Counted} - set(re.findall(r"\w+", code)) == set()
