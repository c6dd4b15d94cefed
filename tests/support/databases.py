"""New databases of both kinds. tests/postgresql.sh starts a server for PBEM_TEST_POSTGRESQL."""

import atexit
import os
import secrets
import shutil
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
from sqlalchemy import make_url

from pbem.store.database import Database

KINDS = ("sqlite", "postgresql")


@cache
def _with_tables(kind):
    """A database to copy, so that the migrations run once."""
    stack = ExitStack()
    atexit.register(stack.close)
    where = stack.enter_context(new_database(kind, Path(stack.enter_context(TemporaryDirectory()))))
    Database(where).close()
    return where


@contextmanager
def new_database(kind, folder, *, with_tables=False):
    """What `database` in a config may be."""
    if kind == "sqlite":
        path = folder / f"{secrets.token_hex(4)}.db"
        yield Path(shutil.copy(_with_tables(kind), path)) if with_tables else path
        return
    url, name = _server(), f"pbem_{secrets.token_hex(8)}"
    template = make_url(_with_tables(kind)).database if with_tables else "template1"
    run_on_server(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield make_url(url).set(database=name).render_as_string(hide_password=False)
    finally:
        run_on_server(f"DROP DATABASE {name} WITH (FORCE)")


def run_on_server(statement, *values):
    with psycopg.connect(_server(), autocommit=True) as server:
        server.execute(statement, values or None)


def _server():
    if url := os.environ.get("PBEM_TEST_POSTGRESQL"):
        return url
    give_up = pytest.fail if os.environ.get("PBEM_REQUIRE_POSTGRESQL") else pytest.skip
    return give_up("needs PBEM_TEST_POSTGRESQL: see tests/postgresql.sh")
