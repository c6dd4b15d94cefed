"""A mailbox that is two folders, for trying things with no server."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from threading import Event

from pbem.files import write_whole
from pbem.mail.limits import LARGEST_HEADERS, LARGEST_MAIL
from pbem.mail.transport.interfaces import (
    MEMO_FOLDER,
    Arrival,
    Keeper,
    LiveKeeper,
    MailTrouble,
    StoredMemos,
)

_POLL_SECONDS = 0.3
_MOST_POLLS = 100
_MEMOS = "[0-9]" * 8 + ".memo"
_SELDOM = timedelta(minutes=10)


class FolderMailbox:
    """Reads inbox/*.eml, moving each to inbox/read/, and writes sent/*.eml."""

    def __init__(self, home: Path) -> None:
        self.inbox = home / "inbox"
        self.sent = home / "sent"
        self.memos = self.inbox / MEMO_FOLDER
        self.inbox.mkdir(mode=0o700, exist_ok=True)
        self.sent.mkdir(mode=0o700, exist_ok=True)

    def fetch(self, keeper: LiveKeeper) -> None:
        """Hand over each new file. It arrives now or, between runs from cron, when written."""
        interval = keeper.fetch_interval()
        with _reading():
            for stamp, path, _ in _mails(self.inbox):
                time, written = datetime.now(UTC), datetime.fromtimestamp(stamp, UTC)
                if interval > _SELDOM and time - interval - _SELDOM < written < time:
                    time = written
                keeper.keep(_arrival(path, time, seen=False))
                self._mark_read(path)

    def recover(self, keeper: Keeper) -> None:
        with _reading():
            for folder, seen in ((self.inbox / "read", True), (self.inbox, False)):
                for time, path, _ in _mails(folder):
                    keeper.keep(_arrival(path, datetime.fromtimestamp(time, UTC), seen=seen))

    def add_memo(self, address: str, text: str) -> None:
        """Write a memo to a file. The file `last` names the newest, so that its loss shows."""
        try:
            self.memos.mkdir(mode=0o700, exist_ok=True)
            numbers = (int(path.stem) for path in self.memos.glob(_MEMOS))
            name = f"{max(numbers, default=0) + 1:08}.memo"
            write_whole(self.memos / name, text.encode(), private=True)
            write_whole(self.memos / "last", name.encode(), private=True)
        except OSError as error:
            raise MailTrouble(f"cannot write in {self.memos}: {error.strerror}") from error

    def read_memos(self, newest: int | None = None) -> StoredMemos:
        with _reading():
            paths, last = sorted(self.memos.glob(_MEMOS)), self.memos / "last"
            texts = (path.read_text("ascii", "ignore") for path in paths[-(newest or 0) :])
            whole = last.exists() and (self.memos / last.read_text("ascii", "ignore")).is_file()
            return StoredMemos(tuple(texts), cut_short=bool(paths) and not whole)

    def twin(self) -> "FolderMailbox":
        return self

    def wait(self, stop: Event) -> None:
        """Wait for files that have stopped growing. Deadlines need a quiet mailbox read too."""
        before, polls = None, count(1)
        while not stop.wait(_POLL_SECONDS):
            now = _mails(self.inbox)
            if now == before and (now or next(polls) >= _MOST_POLLS):
                return
            before = now

    def close(self) -> None:
        """There is no connection to close."""

    def send(self, recipient: str, data: bytes) -> None:
        try:
            write_numbered(self.sent, f"to-{recipient}", data)
        except OSError as error:
            raise MailTrouble(f"cannot write in {self.sent}: {error.strerror}") from error

    def _mark_read(self, path: Path) -> None:
        folder = self.inbox / "read"
        folder.mkdir(mode=0o700, exist_ok=True)
        names = (folder / (f"{path.stem}-{n}.eml" if n else path.name) for n in count())
        path.rename(next(name for name in names if not name.exists()))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MailTrouble(f"cannot read {error.filename}: {error.strerror}") from error


def _mails(folder: Path) -> list[tuple[float, Path, int]]:
    """Each mail with its time and size, oldest first."""
    files = ((path, path.stat()) for path in folder.glob("*.eml") if path.is_file())
    return sorted((stat.st_mtime, path, stat.st_size) for path, stat in files if stat.st_size)


def _arrival(path: Path, time: datetime, *, seen: bool) -> Arrival:
    oversized = path.stat().st_size > LARGEST_MAIL
    with path.open("rb") as file:
        raw = file.read(LARGEST_HEADERS if oversized else -1)
    return Arrival(raw, time, oversized=oversized, seen=seen)


def write_numbered(folder: Path, label: str, data: bytes) -> None:
    """Add NNNN-LABEL.eml after the mails already there. No reader sees it half written."""
    numbers = (re.match(r"[0-9]+(?=-)", path.name) for path in folder.glob("*.eml"))
    number = max((int(found[0]) for found in numbers if found), default=0) + 1
    path = folder / f"{number:04}-{re.sub(r'[^a-z0-9@.+-]', '_', label[:100])}.eml"
    write_whole(path, data, private=True)
