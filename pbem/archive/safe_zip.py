"""Opening a zip file from anyone, and reading its members into memory."""

import re
import stat
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, FileIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from pbem.archive import limits
from pbem.archive.errors import BadArchive
from pbem.archive.limits import check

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
