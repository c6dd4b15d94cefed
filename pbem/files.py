"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbem.failure import Failure


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Give a temporary path whose file then replaces `path`, unless there is an error."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".pbem-") as folder:
        draft = Path(folder) / path.name
        yield draft
        draft.replace(path)


def write_whole(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file atomically. A private one is for its owner alone, and is synced first."""
    with drafting(path) as draft:
        draft.touch(mode=0o600 if private else 0o666)
        with draft.open("wb") as file:
            file.write(data)
            if private:
                file.flush()
                os.fsync(file.fileno())


def check_new(path: Path) -> None:
    if path.exists():
        raise Failure(f"{path} exists already: name a new file")
    if not path.parent.is_dir():
        raise Failure(f"there is no folder {path.parent}: make it first")
