"""Writes an archive. The same content gives the same bytes.

The wording of its README and of its games' logs is in templates/archive/.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from io import BytesIO
from typing import Any, cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import TypeAdapter

from engine.events import Event
from engine.forces import Side
from engine.game import RULES_VERSION
from engine.record import Answered, Snapshot
from engine.view import View
from pbem.archive.fingerprints import after_each_step
from pbem.archive.format import FORMAT, Archive, GameArchive, Header, Manifest, Played, Step
from pbem.archive.moments import Moment, moments
from pbem.archive.positions import Position
from pbem.reports.layout import Layout
from pbem.reports.page import Page
from pbem.reports.wording import Wording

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


@cache
def _templates() -> tuple[Wording, Layout]:
    return Wording(), Layout()


def read_me(archive: Archive) -> str:
    wording, layout = _templates()
    return layout.text(wording.fill("archive/readme.j2", None, archive=archive))


def log_of(game: GameArchive) -> str:
    wording, layout = _templates()
    header = game.header
    prints = after_each_step(game)
    page = wording.fill("archive/opening.j2", None, header=header)
    for moment in moments(game):
        number = moment.number
        changed = {side: own[number] for side, own in prints.items() if number in own}
        page.blocks += _step(moment, header.only, header=header, fingerprints=changed).blocks
    return layout.text(page)


def _step(moment: Moment, viewer: Side | None, **facts: object) -> Page:
    return _templates()[0].fill(
        "archive/step.j2",
        _view(moment, viewer),
        moment=moment,
        played=isinstance(moment.step, Played),
        events=moment.events[viewer],
        body=moment.step,
        **facts,
    )


def _view(moment: Moment, viewer: Side | None) -> View:
    """The view to tell a step from. With no viewer it has no side, so the story names both."""
    seen = moment.position.seen_by(viewer or Side.NATO)
    assert seen is not None
    if viewer or moment.position.full is None:
        return seen.view
    return replace(seen.view, side=cast(Side, None), markers=moment.position.full.state.markers)
