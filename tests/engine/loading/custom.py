"""Scenarios written in a test, on the packaged map and forces."""

from dataclasses import replace
from functools import cache

import pytest

from engine.loading.files import DataError, DataFile
from engine.loading.scenario import load_scenario
from pbem.catalog import Catalog

FRAME = """
format = 1
id = "test"
title = "Test"
summary = "A test."
rows = [25, 70]
turns = 3
victory.scale = { marginal = 6 }
"""

FORCES = """
[[reinforcement]]
turn = 1
forces = ["35"]
zone = { text = "the south edge", edge = "south" }

[[reinforcement]]
turn = 1
forces = ["55"]
zone = { text = "the north edge", edge = "north" }
"""


@cache
def packaged(id_="20.1"):
    return Catalog().files(id_)


def scenario_from(text):
    return load_scenario(replace(packaged(), scenario=DataFile("test.toml", text)))


def custom(tables=""):
    """Three turns in rows 25 to 70, with `35`, `55` and whatever the TOML text adds."""
    return scenario_from(FRAME + tables + FORCES)


def edited(part, old, new, id_="20.1"):
    """A packaged scenario, with the first `old` in its "scenario", "map" or "forces" changed."""
    file = getattr(packaged(id_), part)
    assert old in file.text
    changed = replace(file, text=file.text.replace(old, new, 1))
    return load_scenario(replace(packaged(id_), **{part: changed}))


def refusal(load, *arguments):
    with pytest.raises(DataError) as raised:
        load(*arguments)
    return str(raised.value)
