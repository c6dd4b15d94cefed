import os
from contextlib import closing

import pytest

from pbem.store.database import Database


@pytest.mark.slow
def test_no_other_user_can_read_a_file_that_holds_a_secret(pbem, tmp_path):
    before = os.umask(0o022)
    try:
        pbem("init . --local")
        pbem("game new trial --scenario 20.1 --nato nato@example.org --pact pact@example.org")
        with closing(Database(tmp_path / "pbem.db")):  # So that its log and index stay.
            pbem("serve --once")
            pbem("backup backup.db")
            pbem("export trial whole.zip")
            pbem("export trial nato.zip --side nato")
            (tmp_path / "maps").mkdir()
            (tmp_path / "maps" / "nato.png").touch()
            pbem("moderate inspect trial --because curious --maps maps")
            modes = {
                str(path.relative_to(tmp_path)): path.stat().st_mode & 0o077
                for path in tmp_path.rglob("*")
            }
    finally:
        os.umask(before)
    assert {"pbem.db-wal", "pbem.db.locks/lease", "maps/pact.png", "sent"} <= modes.keys()
    shared = {name for name, mode in modes.items() if mode and not name.startswith("cache")}
    assert shared == {"maps"}
