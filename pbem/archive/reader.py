"""Reads an archive from anyone. Nothing in it is ever unpacked to disk."""

import re
import stat
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader, FileIO
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from engine.loading.files import DataFile, ScenarioFiles
from engine.loading.limits import LARGEST_FILE
from pbem.archive import format as fmt
from pbem.archive import limits
from pbem.archive.deltas import Unpacker
from pbem.archive.errors import BadArchive
from pbem.archive.limits import Packed, check, check_game, marks
from pbem.archive.outcomes import tracks_of

T = TypeVar("T")

_JSON: TypeAdapter[fmt.Json] = TypeAdapter(fmt.Json)
_FINGERPRINTS: TypeAdapter[fmt.Fingerprints] = TypeAdapter(fmt.Fingerprints)
_STEP: TypeAdapter[fmt.Step] = TypeAdapter(fmt.Step)


def read_archive(path: Path, *, trusted: bool = False) -> fmt.Archive:
    """Read an archive. Raises BadArchive, here or when a tournament's game is first used.

    The games of a `trusted` archive may be of any length, and cause any amount of work.
    """
    with open_zip(path) as zip_:
        manifest = _manifest(zip_)
        most = 1 + path.stat().st_size // limits.LEAST_PER_GAME
        check("for its size, its list of games", len(manifest.games), most, "games")
        if len(manifest.games) <= 1:
            games = tuple(_game(zip_, name, 1, trusted) for name in manifest.games)
            return fmt.Archive(games, manifest.tournament)
    return fmt.Archive(_Games(path, manifest.games, trusted), manifest.tournament)


class _Games(Sequence[fmt.GameArchive]):
    """Reads a game each time that it is asked for, since all of them might fill the memory."""

    def __init__(self, path: Path, names: Sequence[str], trusted: bool) -> None:
        self._path, self._names, self._trusted = path, names, trusted

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: Any) -> Any:
        name = self._names[index]
        with open_zip(self._path) as zip_:
            return _game(zip_, name, len(self), self._trusted)

    def __iter__(self) -> Iterator[fmt.GameArchive]:
        return map(self.__getitem__, range(len(self)))


def _manifest(zip_: ZipFile) -> fmt.Manifest:
    format_ = _parsed(zip_, "archive.json", _JSON).get("format")
    if isinstance(format_, int) and format_ > fmt.FORMAT:
        raise BadArchive(
            f"it is in format {format_}, and this version reads up to format {fmt.FORMAT}: "
            "upgrade pbem"
        )
    manifest = _parsed(zip_, "archive.json", TypeAdapter(fmt.Manifest))
    if len({name.lower() for name in manifest.games}) < len(manifest.games):
        raise BadArchive(f"it lists a game twice: {AGAIN}")
    if not (manifest.games or manifest.tournament):
        raise BadArchive(f"it lists no game: {AGAIN}")
    return manifest


def _game(zip_: ZipFile, name: str, games: int, trusted: bool) -> fmt.GameArchive:
    """Read one game of the zip, which holds `games` in all."""
    folder = f"games/{name}"
    header = _parsed(zip_, f"{folder}/game.json", TypeAdapter(fmt.Header))
    if header.name != name:
        raise BadArchive(f"{folder} holds a game called {header.name}: {AGAIN}")
    if header.only is None and header.seed is None:
        raise BadArchive(f"{folder}/game.json lacks the seed: {AGAIN}")
    files = (
        DataFile(called, _toml(zip_, f"{folder}/{role}.toml")) for role, called in header.files
    )
    saved = None if header.only else _parsed(zip_, f"{folder}/saved.json", _JSON)
    data_files, name = ScenarioFiles(*files), f"{folder}/steps.jsonl"
    data = read_member(zip_, name, limits.MOST_IN_A_MEMBER).rstrip()
    packed = None if trusted else Packed(zip_.getinfo(name).compress_size, games)
    listed = f"{folder}/fingerprints.json"
    fingerprints = _parsed(zip_, listed, _FINGERPRINTS) if listed in zip_.namelist() else {}
    return fmt.GameArchive(
        header, data_files, _steps(data, name, packed), saved, packed, fingerprints
    )


def _steps(data: bytes, name: str, packed: Packed | None) -> tuple[fmt.Step, ...]:
    if packed:
        check_game(name, data.count(b"\n") + 1, limits.MOST_STEPS, "steps")
        check_game(name, data.count(b"{"), limits.MOST_OBJECTS, "JSON objects")
        check_game(name, marks(data), limits.MARKS.of(packed), "JSON keys and values")
    lines = enumerate(data.split(b"\n"), 1)
    steps = tuple(_valid(line, f"{name}, line {n}", _STEP) for n, line in lines)
    if [n for n, step in enumerate(steps) if isinstance(step, fmt.Start)] != [0]:
        raise BadArchive(f"{name} must have the game's start on its first line alone: {AGAIN}")
    _check_positions(steps, name, packed)
    return steps


def _check_positions(steps: Sequence[fmt.Step], name: str, packed: Packed | None) -> None:
    """Check that every change fits, and that a few changes do not unfold to too much."""
    snapshots, positions, unfolded = Unpacker(), Unpacker(), 0

    def measured(value: fmt.Json, where: str) -> fmt.Json:
        nonlocal unfolded
        size = len(to_json(value))
        unfolded += size
        check(f"{where}: a position", size, limits.LARGEST_POSITION, "bytes")
        if packed:
            most = limits.UNFOLDED.of(packed)
            check_game(f"{where}: the game so far", unfolded, most, "bytes of positions")
        return value

    for number, step in enumerate(steps, 1):
        where = f"{name}, line {number}"
        try:
            if isinstance(step, fmt.Played):
                for delta in step.snapshots:
                    measured(snapshots.unpack(delta), where)
                position = measured(positions.unpack(step.position), where)
                if not isinstance(tracks_of(position)["turn"], int):
                    raise TypeError
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            cause = error if type(error) is ValueError else "its position is not well formed"
            raise BadArchive(f"{where}: {cause}: {AGAIN}") from error


def _toml(zip_: ZipFile, name: str) -> str:
    try:
        # A file in another encoding grows when it is stored as UTF-8.
        return read_member(zip_, name, 4 * LARGEST_FILE).decode()
    except UnicodeDecodeError:
        raise BadArchive(f"{name} is not UTF-8 text: {AGAIN}") from None


def _parsed(zip_: ZipFile, name: str, adapter: TypeAdapter[T]) -> T:
    return _valid(read_member(zip_, name, limits.LARGEST_JSON), name, adapter)


def _valid(data: bytes, where: str, adapter: TypeAdapter[T]) -> T:
    check(where, len(data), limits.LARGEST_JSON, "bytes")
    check(where, marks(data), limits.MOST_MARKS_IN_JSON, "JSON keys and values")
    try:
        return adapter.validate_json(data)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        key = ".".join(map(str, first["loc"]))
        cause = ascii(f"{key}: {first['msg']}" if key else first["msg"])[1:-1][:200]
        raise BadArchive(f"{where}: {cause}: {AGAIN}") from None


AGAIN = "get another copy"
_DAMAGE = (BadZipFile, EOFError, zlib.error, NotImplementedError, ValueError, OverflowError)


class _Guarded(BufferedReader):
    """A file that limits the size of the zip's list, which zipfile would parse unchecked."""

    listing = True

    def read(self, size: int | None = -1, /) -> bytes:
        if self.listing:
            check("its list of files", size or 0, limits.LARGEST_DIRECTORY, "bytes")
        return super().read(size)


@contextmanager
def open_zip(path: Path) -> Iterator[ZipFile]:
    """Open and check a zip. Any damage found inside the block is raised as BadArchive."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadArchive("it is no plain file: name a zip file")
        check("the file", status.st_size, limits.MOST_BYTES, "bytes")
        with _Guarded(FileIO(path)) as file, ZipFile(file) as zip_:
            file.listing = False
            _check_members(zip_.infolist(), status.st_size)
            yield zip_
    except BadArchive as error:
        raise BadArchive(f"{path}: {error}") from error
    except _DAMAGE as error:
        raise BadArchive(f"{path} is cut short, damaged or no zip file: {AGAIN}") from error
    except OSError as error:
        raise BadArchive(f"{path} cannot be read: {error.strerror}") from error


def read_member(zip_: ZipFile, name: str, most: int) -> bytes:
    """Read one file of the zip. Raises BadArchive if it is missing or has over `most` bytes."""
    try:
        member = zip_.getinfo(name)
    except KeyError:
        raise BadArchive(f"it lacks {name}, so it is no whole archive of pbem's") from None
    check(name, member.file_size, most, "bytes")
    with zip_.open(member) as file:
        return file.read(member.file_size + 1)


def _check_members(members: list[ZipInfo], size: int) -> None:
    """Refuse unsafe paths and sizes. zipfile never unpacks more than a file's stated size."""
    check("the zip", len(members), limits.MOST_MEMBERS, "files")
    for member in members:
        name = member.orig_filename
        leaves = re.search(r"^/|^[A-Za-z]:|[\\\0]|(^|/)\.\.(/|$)", name)
        if leaves or stat.S_ISLNK(member.external_attr >> 16):
            raise BadArchive(f"the path {name[:80]!r} leaves its folder: do not unpack this file")
        plain = member.compress_type in (ZIP_STORED, ZIP_DEFLATED) and not member.flag_bits & 1
        if not plain or member.compress_size > 1.01 * member.file_size + 100:
            raise BadArchive(f"{name[:80]!r} is encrypted or oddly packed: zip it the plain way")
        check(repr(name[:80]), member.file_size, limits.MOST_IN_A_MEMBER, "bytes")
    if len({member.filename for member in members}) < len(members):
        raise BadArchive(f"it holds two files of one name: {AGAIN}")
    if sum(member.compress_size for member in members) > size:
        raise BadZipFile
    most = min(limits.MOST_UNPACKED, limits.MOST_SHRINKAGE * size)
    check("the zip", sum(member.file_size for member in members), most, "bytes when unpacked")
