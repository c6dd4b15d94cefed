"""The data files that games started with, each kept once under its hash."""

import hashlib

from sqlmodel import Session

from engine.loading.files import DataFile, ScenarioFiles
from pbem.store.tables.games import DataFileRow, GameRow


def keep_file(db: Session, file: DataFile) -> str:
    """Returns the hash by which a game names it. The name counts too: it picks a variant."""
    digest = hashlib.sha256(f"{file.name}\n{file.text}".encode()).hexdigest()
    if db.get(DataFileRow, digest) is None:
        db.add(DataFileRow(digest=digest, name=file.name, text=file.text))
        db.flush()
    return digest


def files_of(db: Session, game: GameRow) -> ScenarioFiles:
    return kept_files(db, (game.scenario_file, game.map_file, game.forces_file))


def kept_files(db: Session, digests: tuple[str, str, str]) -> ScenarioFiles:
    rows = (db.get_one(DataFileRow, digest) for digest in digests)
    return ScenarioFiles(*(DataFile(row.name, row.text) for row in rows))
