"""Stored JSON keeps its shape, so that what an older version wrote reads as it did."""

import json
from dataclasses import field, make_dataclass
from enum import StrEnum
from typing import Literal

import pytest

from tools import stored_types
from tools.stored_types import breaks, current, places_of, record, recorded

LINES = ("lines", list[str], field(default_factory=list))
KIND = ("kind", Literal["moved"], "moved")


def shape(*fields, name="Desk", root="saved"):
    return places_of({root: make_dataclass(name, fields)})


def sides(*names):
    return ("side", StrEnum("Side", names))


def test_the_stored_types_are_as_recorded():
    (old, rewritten), new = recorded(), current()
    assert breaks(old, new, rewritten) == [], "undo these changes, or write a migration"
    assert new == old, "record what is new: python -m tools.stored_types"


def test_the_name_module_and_docstring_of_a_class_do_not_count():
    inner = make_dataclass("PendingOrders", [LINES])
    inner.__module__, inner.__doc__ = "elsewhere", "Other words."
    assert shape(("desk", inner), name="Game") == shape(("desk", make_dataclass("Desk", [LINES])))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ([LINES], [("queue", list[str], field(default_factory=list))], "saved.lines is gone"),
        ([LINES], [("lines", list[int], field(default_factory=list))], "no longer holds string"),
        ([LINES], [("lines", list[str])], "no longer has the default []"),
        ([("turn", int, 1)], [("turn", int, 0)], "no longer has the default 1"),
        ([LINES], [("turn", int), LINES], "saved.turn is new and has no default"),
        ([sides("nato", "pact")], [sides("nato", "east")], "no longer holds =pact"),
        ([KIND], [("kind", Literal["went"], "went")], "no longer holds <moved>"),
    ],
)
def test_a_change_that_harms_old_data_cannot_be_recorded(tmp_path, old, new, fault):
    text = json.dumps({"migration": "0009", "places": shape(*old)})
    (path := tmp_path / "snapshot.json").write_text(text)
    assert fault in record(shape(*new), path)[0]
    assert path.read_text() == text


def test_additions_are_recorded(tmp_path):
    old, new = shape(sides("nato")), shape(sides("nato", "pact"), LINES)
    (path := tmp_path / "snapshot.json").write_text(
        json.dumps({"migration": "0009", "places": old})
    )
    assert record(new, path) == [] and recorded(path)[0] == new


def test_only_a_migration_newer_than_the_snapshot_excuses_a_rename(tmp_path, monkeypatch):
    migrations = stored_types._migrations()
    module = migrations.get_revision("0010").module
    monkeypatch.setattr(module, "REWRITES", ["saved.lines"], raising=False)
    monkeypatch.setattr(stored_types, "_migrations", lambda: migrations)
    path, renamed = tmp_path / "snapshot.json", shape(("queue", int, 0))
    for migration, refused in (("0010", True), ("0009", False)):
        path.write_text(json.dumps({"migration": migration, "places": shape(LINES)}))
        assert bool(record(renamed, path)) is refused


def test_nothing_may_be_added_to_an_event_or_to_what_it_holds():
    def types(*more):
        order = make_dataclass("Order", [("hex", int), *more])
        return places_of({"event": make_dataclass("E", [("order", order), KIND]), "order": order})

    assert "hashed" in breaks(types(), types(LINES), rewritten=["order"])[0]
    assert "hashed" in breaks(shape(KIND, root="event"), shape(KIND, LINES, root="event"))[0]
