"""The data files that games started with, each kept once under its hash."""

import hashlib

from sqlmodel import Session, col, select

from engine.loading.files import DataFile, ScenarioFiles
from pbem.store.tables import DataFileRow, GameRow


def digest_of(file: DataFile) -> str:
    """The hash by which a game names a file. The name counts too: it picks a variant."""
    return hashlib.sha256(f"{file.name}\n{file.text}".encode()).hexdigest()


def keep_file(db: Session, file: DataFile) -> str:
    """Store a file unless it is there, and return its hash."""
    digest = digest_of(file)
    if db.get(DataFileRow, digest) is None:
        db.add(DataFileRow(digest=digest, name=file.name, text=file.text))
        db.flush()
    return digest


def files_of(db: Session, game: GameRow) -> ScenarioFiles:
    return kept_files(db, (game.scenario_file, game.map_file, game.forces_file))


def kept_files(db: Session, digests: tuple[str, str, str]) -> ScenarioFiles:
    rows = db.exec(select(DataFileRow).where(col(DataFileRow.digest).in_(digests)))
    files = {row.digest: DataFile(row.name, row.text) for row in rows}
    return ScenarioFiles(*(files[digest] for digest in digests))
