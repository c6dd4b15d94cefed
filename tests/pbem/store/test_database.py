import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import make_url
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel, text

from pbem.failure import Failure
from pbem.store import database as database_module
from pbem.store.database import Database, StoreTrouble
from pbem.store.tables.games import Task
from pbem.store.tables.mail import FolderRow
from tests.support.databases import new_database, run_on_server


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd ?name%" / "pbem.db"


@pytest.fixture
def where(make_database):
    return make_database()


@pytest.fixture
def database(where):
    with closing(Database(where)) as database:
        yield database


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_the_migrations_make_the_tables_of_the_models(database):
    with database.reading() as db:
        assert (
            compare_metadata(MigrationContext.configure(db.connection()), SQLModel.metadata) == []
        )


def test_only_its_owner_can_read_the_file(path):
    Database(path).close()
    assert path.stat().st_mode & 0o077 == 0


def test_a_newer_database_is_refused(database, where):
    with database.transaction() as db:
        db.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(Failure, match=r"newer pbem \(format 9999\): upgrade pbem"):
        Database(where)


def test_another_programs_database_is_refused(tmp_path):
    run_sql(tmp_path / "other.db", "CREATE TABLE recipes (name)")
    with pytest.raises(Failure, match="another program's"):
        Database(tmp_path / "other.db")


def test_a_file_that_is_no_database_is_refused(tmp_path):
    (tmp_path / "notes").write_text("notes " * 100)
    with pytest.raises(StoreTrouble, match="not a database"):
        Database(tmp_path / "notes")


def test_a_failed_transaction_leaves_nothing(database):
    with pytest.raises(IntegrityError), database.transaction() as db:
        db.add(FolderRow(folder="INBOX", uid=1, validity=1, stamp=""))
        db.flush()
        db.add(Task(seat_id=99, question=1))
    with database.reading() as db:
        assert db.get(FolderRow, ("INBOX", 1)) is None


def test_writers_take_turns(database):
    def increment(_):
        with database.transaction() as db:
            db.get_one(FolderRow, ("INBOX", 1)).validity += 1

    with database.transaction() as db:
        db.add(FolderRow(folder="INBOX", uid=1, validity=2**32 - 1, stamp=""))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(increment, range(40)))
    with database.reading() as db:
        assert db.get_one(FolderRow, ("INBOX", 1)).validity == 2**32 + 39


def test_a_locked_database_is_trouble_for_writers_only(path, monkeypatch):
    monkeypatch.setattr(database_module, "_BUSY_SECONDS", 0)
    with closing(Database(path)) as database, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with database.reading() as db:
            assert db.get(FolderRow, ("INBOX", 1)) is None
        with pytest.raises(StoreTrouble, match="locked"), database.transaction() as db:
            db.add(FolderRow(folder="INBOX", uid=1, validity=1, stamp=""))


def test_a_lane_is_taken_in_all_processes_and_leaves_the_others_free(database, where, monkeypatch):
    monkeypatch.setattr(database_module, "_BUSY_SECONDS", 0)
    with database.transaction("one") as first, closing(Database(where)) as other:
        first.get(FolderRow, ("INBOX", 1))
        with other.transaction("two") as db:
            db.add(FolderRow(folder="INBOX", uid=1, validity=1, stamp=""))
        with pytest.raises(StoreTrouble, match="one is locked"), other.transaction("one"):
            pass
        first.add(FolderRow(folder="Junk", uid=1, validity=1, stamp=""))


def is_free(database, lane):
    with database.transaction_if_free(lane) as db:
        return db is not None


def test_a_lane_excludes_the_other_threads_of_its_process(database):
    with ThreadPoolExecutor(1) as pool:
        with database.transaction("one"):
            assert not pool.submit(is_free, database, "one").result()
        assert pool.submit(is_free, database, "one").result()


def test_any_thread_may_ask_who_leads_or_give_up_the_lead(database, where):
    with ThreadPoolExecutor(1) as pool, closing(Database(where)) as first:
        assert [pool.submit(first.leads).result(), first.leads()] == [True, True]
    assert database.leads()


@pytest.mark.slow
def test_a_killed_process_frees_its_lane_and_the_lead(tmp_path):
    holder = """if True:
        import pathlib, sys
        from pbem.store.database import Database
        database = Database(pathlib.Path(sys.argv[1]))
        with database.transaction("one"):
            print(database.leads(), flush=True)
            input()"""
    command, pipe = [sys.executable, "-c", holder, tmp_path / "pbem.db"], subprocess.PIPE
    with (
        closing(Database(tmp_path / "pbem.db")) as database,
        subprocess.Popen(command, stdin=pipe, stdout=pipe) as process,
    ):
        assert process.stdout.readline() == b"True\n"
        assert [is_free(database, "one"), database.leads()] == [False, False]
        process.kill()
        process.wait()
        assert [is_free(database, "one"), database.leads()] == [True, True]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_a_lock_file_that_root_makes_is_private_to_the_owner_of_the_folder(tmp_path):
    (locks := tmp_path / "pbem.db.locks").mkdir()
    os.chown(locks, 12345, -1)
    with closing(Database(tmp_path / "pbem.db")) as database:
        assert is_free(database, "one")
    status = (locks / "one").stat()
    assert (status.st_uid, status.st_mode & 0o777) == (12345, 0o600)


def test_one_leads_until_it_closes(database, where):
    with closing(Database(where)) as first:
        assert [first.leads(), database.leads(), first.leads()] == [True, False, True]
    assert database.leads()


def test_a_leader_that_is_cut_off_finds_out(tmp_path):
    with (
        new_database("postgresql", tmp_path) as url,
        closing(Database(url)) as first,
        closing(Database(url)) as second,
    ):
        assert first.leads()
        run_on_server(
            "SELECT pg_terminate_backend(pid, 9999) FROM pg_stat_activity WHERE datname = %s",
            first.backend.name,
        )
        assert second.leads()
        with pytest.raises(StoreTrouble):
            first.leads()
        assert not first.leads()


def test_a_server_out_of_reach_is_named_without_its_password(tmp_path):
    with pytest.raises(StoreTrouble, match="cannot use the database games") as raised:
        Database(f"postgresql://pbem:hidden@/games?host={tmp_path}")
    assert "hidden" not in str(raised.value)


@pytest.mark.parametrize("in_url", [True, False])
def test_the_hosts_own_postgresql_options_are_kept(tmp_path, monkeypatch, in_url):
    options = "-c statement_timeout=77s"
    with new_database("postgresql", tmp_path) as url:
        if in_url:
            url = make_url(url).update_query_dict({"options": options}).render_as_string(False)
        else:
            monkeypatch.setenv("PGOPTIONS", options)
        with closing(Database(url)) as database, database.reading() as db:
            assert db.scalar(text("SHOW statement_timeout")) == "77s"
            assert db.scalar(text("SHOW lock_timeout")) != "0"


def test_trouble_with_the_database_is_no_refusal():
    assert not issubclass(StoreTrouble, Failure)
