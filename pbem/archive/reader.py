"""Reads an archive from anyone. Nothing in it is ever unpacked to disk."""

import re
import stat
import zlib
from pathlib import Path
from typing import TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import TypeAdapter, ValidationError

from engine.loading.files import DataFile, ScenarioFiles
from pbem.archive.format import (
    FORMAT,
    Archive,
    GameArchive,
    Header,
    Json,
    Manifest,
    Start,
    Step,
)
from pbem.archive.outcomes import unpacked
from pbem.archive.refusal import BadArchive

T = TypeVar("T")

_MB = 1_000_000
MOST_BYTES = 200 * _MB
MOST_UNPACKED = 1000 * _MB
MOST_IN_A_MEMBER = 60 * _MB
MOST_MEMBERS = 10_000
MOST_SHRINKAGE = 100
"""Games shrink to about a twentieth. Whatever shrinks far more was made to fill the memory."""

_AGAIN = "get another copy"
_JSON: TypeAdapter[Json] = TypeAdapter(Json)
_STEP: TypeAdapter[Step] = TypeAdapter(Step)


def read_archive(path: Path) -> Archive:
    """Raises BadArchive."""
    try:
        size = path.stat().st_size
        if size > MOST_BYTES:
            raise BadArchive(_too_large("it has", size, MOST_BYTES))
        with ZipFile(path) as zip_:
            _check_members(zip_.infolist(), size)
            return _archive(zip_)
    except BadArchive as error:
        raise BadArchive(f"{path}: {error}") from error
    except (
        BadZipFile,
        EOFError,
        zlib.error,
        NotImplementedError,
        ValueError,
        OverflowError,
    ) as error:
        raise BadArchive(f"{path} is cut short, damaged or no zip file: {_AGAIN}") from error
    except OSError as error:
        raise BadArchive(f"{path} cannot be read: {error.strerror}") from error


def _too_large(what: str, size: int, limit: int) -> str:
    return f"it is too large: {what} {size:,} bytes, and at most {limit:,} are read"


def _check_members(members: list[ZipInfo], size: int) -> None:
    """zipfile never unpacks more than a member's stated size, so the stated sizes are enough."""
    if len(members) > MOST_MEMBERS:
        raise BadArchive(f"it is too large: it holds over {MOST_MEMBERS:,} files")
    for member in members:
        name = member.orig_filename
        leaves = re.search(r"^/|^[A-Za-z]:|[\\\0]|(^|/)\.\.(/|$)", name)
        if leaves or stat.S_ISLNK(member.external_attr >> 16):
            raise BadArchive(f"the path {name[:80]!r} leaves its folder: do not unpack this file")
        if member.flag_bits & 1 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadArchive(f"{name[:80]!r} is encrypted or oddly packed: zip it the plain way")
        if member.file_size > MOST_IN_A_MEMBER:
            what = f"{name[:80]!r} unpacks to"
            raise BadArchive(_too_large(what, member.file_size, MOST_IN_A_MEMBER))
    if len({member.filename for member in members}) < len(members):
        raise BadArchive(f"it holds two files of one name: {_AGAIN}")
    total, limit = sum(m.file_size for m in members), min(MOST_UNPACKED, MOST_SHRINKAGE * size)
    if total > limit:
        raise BadArchive(_too_large("it unpacks to", total, limit))


def _archive(zip_: ZipFile) -> Archive:
    format_ = _parsed(zip_, "archive.json", _JSON).get("format")
    if isinstance(format_, int) and format_ > FORMAT:
        raise BadArchive(
            f"it is in format {format_}, and this version reads up to format {FORMAT}: upgrade pbem"
        )
    manifest = _parsed(zip_, "archive.json", TypeAdapter(Manifest))
    if len({name.lower() for name in manifest.games}) < len(manifest.games):
        raise BadArchive(f"it lists a game twice: {_AGAIN}")
    if not (manifest.games or manifest.tournament):
        raise BadArchive(f"it lists no game: {_AGAIN}")
    return Archive(tuple(_game(zip_, name) for name in manifest.games), manifest.tournament)


def _game(zip_: ZipFile, name: str) -> GameArchive:
    folder = f"games/{name}"
    header = _parsed(zip_, f"{folder}/game.json", TypeAdapter(Header))
    if header.name != name:
        raise BadArchive(f"{folder} holds a game called {header.name}: {_AGAIN}")
    if header.only is None and header.seed is None:
        raise BadArchive(f"{folder}/game.json lacks the seed: {_AGAIN}")
    files = (
        DataFile(called, _text(zip_, f"{folder}/{role}.toml")) for role, called in header.files
    )
    saved = None if header.only else _parsed(zip_, f"{folder}/saved.json", _JSON)
    return GameArchive(header, ScenarioFiles(*files), _steps(zip_, f"{folder}/steps.jsonl"), saved)


def _steps(zip_: ZipFile, name: str) -> tuple[Step, ...]:
    lines = _text(zip_, name).rstrip().split("\n")
    steps = tuple(_valid(line, f"{name}, line {n}", _STEP) for n, line in enumerate(lines, 1))
    if [n for n, step in enumerate(steps) if isinstance(step, Start)] != [0]:
        raise BadArchive(f"{name} must have the game's start on its first line alone: {_AGAIN}")
    sound = 0
    try:
        for _, outcome in unpacked(steps):
            if outcome and not isinstance(outcome.tracks["turn"], int):
                raise TypeError
            sound += 1
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = error if isinstance(error, ValueError) else "its position is not well formed"
        raise BadArchive(f"{name}, line {sound + 1}: {cause}: {_AGAIN}") from error
    return steps


def _text(zip_: ZipFile, name: str) -> str:
    try:
        member = zip_.getinfo(name)
        with zip_.open(member) as file:
            return file.read(member.file_size + 1).decode()
    except KeyError:
        raise BadArchive(f"it lacks {name}, so it is no whole archive of pbem's") from None
    except UnicodeDecodeError:
        raise BadArchive(f"{name} is not UTF-8 text: {_AGAIN}") from None


def _parsed(zip_: ZipFile, name: str, adapter: TypeAdapter[T]) -> T:
    return _valid(_text(zip_, name), name, adapter)


def _valid(text: str, where: str, adapter: TypeAdapter[T]) -> T:
    try:
        return adapter.validate_json(text)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        cause = ascii(f"{key}: {first['msg']}" if key else first["msg"])[1:-1][:200]
        raise BadArchive(f"{where}: {cause}: {_AGAIN}") from None
