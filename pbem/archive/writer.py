"""Writes an archive. The same content gives the same bytes."""

import json
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import TypeAdapter

from engine.events import Event
from engine.game import RULES_VERSION
from engine.record import Answered, Snapshot
from pbem.archive.fingerprints import after_each_step
from pbem.archive.format import FORMAT, Archive, GameArchive, Header, Manifest, Step
from pbem.archive.log import log_of, read_me
from pbem.archive.positions import Position

_DESCRIBED: dict[str, Any] = {
    "Manifest": Manifest,
    "Header": Header,
    "Step": Step,
    "Position": Position,
    "Snapshot": Snapshot,
    "Answered": Answered,
    "Event": Event,
}


def archive_bytes(archive: Archive) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as zip_:
        for name, text in _members(archive):
            member = ZipInfo(name)
            member.external_attr = 0o644 << 16
            zip_.writestr(member, text, ZIP_DEFLATED, 9)
    return buffer.getvalue()


def _members(archive: Archive) -> Iterator[tuple[str, str]]:
    manifest = Manifest(
        format=FORMAT,
        package_version=version("air-armor-pbem"),
        rules_version=RULES_VERSION,
        games=tuple(game.header.name for game in archive.games),
        tournament=archive.tournament,
    )
    yield "README.txt", read_me(archive)
    yield "archive.json", manifest.model_dump_json(indent=2) + "\n"
    yield "schema.json", _schema()
    for game in archive.games:
        for name, text in _game_members(game):
            yield f"games/{game.header.name}/{name}", text


def _game_members(game: GameArchive) -> Iterator[tuple[str, str]]:
    yield "log.txt", log_of(game)
    yield "game.json", game.header.model_dump_json(indent=2) + "\n"
    yield "steps.jsonl", "".join(map(_line, game.steps))
    yield "fingerprints.json", json.dumps(after_each_step(game)) + "\n"
    yield "scenario.toml", game.files.scenario.text
    yield "map.toml", game.files.map.text
    yield "forces.toml", game.files.forces.text
    if game.saved is not None:
        yield "saved.json", json.dumps(game.saved) + "\n"


def _line(step: Step) -> str:
    """One step as a line of JSON, with its kind first and its long parts last."""
    fields = step.model_dump(mode="json")
    ordered = sorted(fields, key=lambda k: (k != "kind", isinstance(fields[k], list | dict)))
    return json.dumps({k: fields[k] for k in ordered}, separators=(",", ":")) + "\n"


@cache
def _schema() -> str:
    roots, shared = TypeAdapter.json_schemas(
        [(name, "serialization", TypeAdapter(type_)) for name, type_ in _DESCRIBED.items()]
    )
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Archives of pbem, format {FORMAT}",
        "properties": {name: root for (name, _), root in roots.items()},
        **shared,
    }
    return json.dumps(schema, indent=1) + "\n"
