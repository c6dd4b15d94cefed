"""Keeps the snapshot of every type that is stored as JSON: `python -m tools.stored_types`.

The snapshot lists each place in the JSON, with what it may hold and its default. It names no
class or module, so code may be moved and renamed freely. This command records additions. It
refuses any change after which old data would not read as it did, unless a new migration lists
the place in its `REWRITES`.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from alembic.script import ScriptDirectory
from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode
from pydantic_core import core_schema

from engine.briefing import Briefing
from engine.corrections import Correction
from engine.decisions import Answer, Decision
from engine.events import Event
from engine.game import _Saved
from engine.orders import Order
from engine.public_state import Tracks
from engine.record import Answered, Happened, Rolled, Snapshot
from engine.state import State
from engine.view import View
from pbem.archive.format import Fingerprints, Header, Manifest, Step
from pbem.archive.positions import Position, Truth
from pbem.clocks.clocks import Clocks
from pbem.referee.games.terms import Terms
from pbem.referee.games.tournament_records import Tournament
from pbem.reports.letters import Echo, Letter, Report
from pbem.results import Result
from pbem.store.memos import Memo
from pbem.store.opening import Bookmark

ROOT = Path(__file__).parents[1]
SNAPSHOT = ROOT / "tests" / "stored-types.json"

STORED: dict[str, Any] = {
    "saved_game": _Saved,
    "answered": Answered,
    "rolled": Rolled,
    "happened": Happened,
    "snapshot": Snapshot,
    "truth": Truth,
    "letter": Letter,
    "report": Report,
    "echo": Echo,
    "terms": Terms,
    "clocks": Clocks,
    "result": Result,
    "tournament": Tournament,
    "correction": Correction,
    "memo": Memo,
    "bookmark": Bookmark,
    "archive_manifest": Manifest,
    "archive_header": Header,
    "archive_step": Step,
    "archive_fingerprints": Fingerprints,
    "archive_position": Position,
    # Parts of the above, which are listed once and not at each place where they occur.
    "event": Event,
    "order": Order,
    "answer": Answer,
    "decision": Decision,
    "state": State,
    "tracks": Tracks,
    "view": View,
    "briefing": Briefing,
}
"""The types by their names in the snapshot. Those names never change."""

Schema = dict[str, Any]
Places = dict[str, dict[str, Any]]
"""For each place, what it `holds`. A key of an object is also `required` or has a `default`."""

_STRUCTURE = {"properties", "required", "items", "prefixItems", "propertyNames", "type"}
_IGNORED = {"title", "description", "default", "additionalProperties", "discriminator"}


class _WithAllDefaults(GenerateJsonSchema):
    """A JSON Schema generator that also gives the defaults that are made by a function."""

    def get_default_value(self, schema: core_schema.WithDefaultSchema) -> Any:
        factory: Any = schema.get("default_factory")
        return factory() if factory else super().get_default_value(schema)


def places_of(types: Mapping[str, Any]) -> Places:
    """Describe the JSON of these types, place by place."""
    mode: JsonSchemaMode = "serialization"
    roots, shared = TypeAdapter.json_schemas(
        [(name, mode, TypeAdapter(type_)) for name, type_ in types.items()],
        schema_generator=_WithAllDefaults,
    )
    schemas = {name: schema for (name, _), schema in roots.items()}
    return _Flattener(schemas, shared["$defs"]).places


class _Flattener:
    """Turns JSON Schemas, which name their parts after classes, into a list of places."""

    def __init__(self, roots: dict[str, Schema], definitions: dict[str, Schema]) -> None:
        self._definitions = {f"#/$defs/{name}": each for name, each in definitions.items()}
        self._members = {
            name: {each["$ref"] for each in _alternatives(root) if "$ref" in each}
            for name, root in roots.items()
        }
        self._listed_at: dict[str, str] = {}
        for name, refs in self._members.items():
            for ref in sorted(refs):
                self._listed_at.setdefault(ref, name + _tag(self._definitions[ref]))
        self.places: Places = {}
        for name, root in roots.items():
            self._add(name, root)

    def _add(self, place: str, schema: Schema, **facts: Any) -> None:
        left, holds = list(_alternatives(schema)), set()
        for name, refs in self._members.items():
            if name != place and len(refs) > 1 and refs <= {each.get("$ref") for each in left}:
                left = [each for each in left if each.get("$ref") not in refs]
                holds.add(f"@{name}")
        for each in left:
            holds.update(self._describe(place, each))
        holds.update(self.places.get(place, {}).get("holds", ()))
        self.places[place] = {"holds": sorted(holds), **facts}

    def _describe(self, place: str, schema: Schema) -> list[str]:
        """Say what one alternative holds, and add the places inside it."""
        if ref := schema.get("$ref"):
            schema = self._definitions[ref]
            if self._listed_at.get(ref, place + _tag(schema)) != place + _tag(schema):
                return [f"@{self._listed_at[ref]}"]
        if "const" in schema or "enum" in schema:
            return [f"={value}" for value in schema.get("enum") or [schema["const"]]]
        if tag := _tag(schema):
            self.places[place + tag] = {"holds": ["object"]}
        for key, inner in schema.get("properties", {}).items():
            needed = key in schema.get("required", ())
            facts = {"required": True} if needed else {"default": inner.get("default")}
            self._add(f"{place}{tag}.{key}", inner, **facts)
        for index, inner in enumerate(schema.get("prefixItems", ())):
            self._add(f"{place}[{index}]", inner)
        for word, suffix in (
            ("items", "[]"),
            ("propertyNames", "{key}"),
            ("additionalProperties", "{}"),
        ):
            if isinstance(schema.get(word), dict):
                self._add(place + suffix, schema[word])
        bounds = [f"{key}={schema[key]}" for key in sorted(schema.keys() - _STRUCTURE - _IGNORED)]
        return [tag or " ".join([schema.get("type", "anything"), *bounds])]


def _alternatives(schema: Schema) -> Iterator[Schema]:
    if union := schema.get("anyOf") or schema.get("oneOf"):
        for each in union:
            yield from _alternatives(each)
    else:
        yield schema


def _tag(schema: Schema) -> str:
    """The `kind` that tells an object from the others of its union, as `<kind>`."""
    kind = schema.get("properties", {}).get("kind", {}).get("const")
    return f"<{kind}>" if kind else ""


def current() -> Places:
    """The places of today's stored types, and the names of the notices."""
    folder = Path(str(files("pbem") / "templates" / "notices"))
    names = (path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.j2"))
    return places_of(STORED) | {f"notice {name}": {"holds": ["template"]} for name in names}


def breaks(old: Places, new: Places, rewritten: Iterable[str] = ()) -> list[str]:
    """List the changes that would harm old data, less those at or below a `rewritten` place."""
    hashed, rewritten = _in_events(old), tuple(rewritten)
    found = {}
    for place, was in old.items():
        if (now := new.get(place)) is None:
            found[place] = "is gone"
        elif lost := sorted(set(was["holds"]) - set(now["holds"])):
            found[place] = f"no longer holds {', '.join(lost)}"
        elif "default" in was and not _extends(now.get("default", ...), was["default"]):
            found[place] = f"no longer has the default {json.dumps(was['default'])}"
    for place in new.keys() - old.keys():
        owner, is_key = place.rpartition(".")[0], new[place].keys() & {"required", "default"}
        if is_key and any(each.rpartition(".")[0] == owner for each in old):
            if _within(place, hashed):
                found[place] = "is new in an event, whose JSON is hashed into fingerprints"
            elif "required" in new[place]:
                found[place] = "is new and has no default"
    return [
        f"{place} {fault}"
        for place, fault in sorted(found.items())
        if _within(place, hashed) or not _within(place, rewritten)
    ]


def _extends(now: object, was: object) -> bool:
    """Whether a default is as it was, apart from keys that its objects have gained."""
    if was and isinstance(was, dict) and isinstance(now, dict):
        return all(_extends(now.get(key, ...), value) for key, value in was.items())
    return now == was


def _within(place: str, outer: Iterable[str]) -> bool:
    return any(re.match(rf"{re.escape(each)}($|[.<\[{{])", place) for each in outer)


def _in_events(places: Places) -> list[str]:
    """The types that events hold. No migration can rewrite the fingerprints that players have."""
    found = ["event"]
    for name in found:
        held = {what for at in places if _within(at, [name]) for what in places[at]["holds"]}
        found += [what[1:] for what in held if what[0] == "@" and what[1:] not in found]
    return found


def _migrations() -> ScriptDirectory:
    return ScriptDirectory(str(files("pbem.store") / "migrations"))


def recorded(path: Path = SNAPSHOT) -> tuple[Places, list[str]]:
    """Read the snapshot's places, and those that the migrations since then rewrite."""
    snapshot = json.loads(path.read_text(encoding="utf-8"))
    newer = _migrations().iterate_revisions("head", snapshot["migration"])
    rewritten = [place for each in newer for place in getattr(each.module, "REWRITES", ())]
    return snapshot["places"], rewritten


def record(new: Places, path: Path = SNAPSHOT) -> list[str]:
    """Bring the snapshot up to date. If that would hide breaks, return them and write nothing."""
    old, rewritten = recorded(path)
    if found := breaks(old, new, rewritten):
        return found
    lines = ",\n".join(f"{json.dumps(place)}: {json.dumps(new[place])}" for place in sorted(new))
    head = json.dumps(_migrations().get_current_head())
    path.write_text(f'{{"migration": {head}, "places": {{\n{lines}\n}}}}\n', encoding="utf-8")
    return []


if __name__ == "__main__":
    if refused := record(current()):
        sys.exit("\n".join(["Nothing was recorded, since old data would be harmed:", *refused]))
