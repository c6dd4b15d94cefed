import shutil
from pathlib import Path

import pytest
from sqlalchemy import inspect, text

from pbem.failure import Failure
from pbem.referee.games.names import game_called
from pbem.referee.upkeep.upgrades import UpgradeOutlook, upgrade_outlooks
from pbem.store import schema
from pbem.store.backups import upgraded_copy
from pbem.store.tables.game_status import TermsRow
from tests.support.hosting import NATO

NEW_KEY = {"key": '{"renamed":1,'}
NEWER = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "newer", "{}"


def upgrade():
    op.create_table("novelty", sa.Column("id", sa.Integer(), primary_key=True))
"""


@pytest.fixture
def newer_version(game, tmp_path, monkeypatch):
    """From here on the package has one more migration than the database."""
    folder = shutil.copytree(Path(schema.__file__).parent / "migrations", tmp_path / "migrations")
    (folder / "versions" / "newer.py").write_text(NEWER.format(schema._known()[0]))
    config = schema._config()
    config.set_main_option("script_location", str(folder))
    monkeypatch.setattr(schema, "_config", lambda: config)


def tables(database):
    return inspect(database.backend.reader).get_table_names()


def test_a_check_tries_each_live_game_on_a_copy(game, newer_version):
    game.start("stranded")
    with game.database.transaction() as db:
        row = game_called(db, "stranded")
        row.saved, row.rules_version = row.saved.replace('"position":"', '"position":"0'), 0
    with upgraded_copy(game.config.database) as copy:
        assert "novelty" in tables(copy)
        assert upgrade_outlooks(copy) == [
            UpgradeOutlook("trial", None, rules_changed=False),
            UpgradeOutlook(
                "stranded", "its answers and rolls now lead to a different position", True
            ),
        ]
    assert "novelty" not in tables(game.database)
    assert game.summary("stranded").status == "playing"


def test_a_missing_database_is_not_passed_as_an_empty_one(tmp_path):
    with pytest.raises(Failure, match="there is no database"), upgraded_copy(tmp_path / "no.db"):
        pass
    assert not (tmp_path / "no.db").exists()


def test_a_game_is_held_rather_than_lose_a_key_that_has_been_renamed(game):
    with game.database.transaction() as db:
        row = game_called(db, "trial")
        row.saved = row.saved.replace('"lines":', '"queue":')
    assert "no longer fits" in upgrade_outlooks(game.database)[0].problem
    game.write(NATO, "pass")
    assert game.summary().status == "held" and '"queue":' in game.saved()[0]


def test_a_check_finds_an_unknown_key_in_any_of_a_games_json(game):
    for table, column, name in (
        ("history", "data", "history"),
        ("outbox", "letter", "letters"),
        ("seat", "last_report", "latest reports"),
        (TermsRow.__tablename__, "terms", "terms"),
    ):
        with game.database.transaction() as db:
            db.exec(
                text(f"UPDATE {table} SET {column} = :key || substr({column}, 2)"), params=NEW_KEY
            )
        assert upgrade_outlooks(game.database)[0].problem == f"this version cannot read its {name}"
