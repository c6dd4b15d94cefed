"""New databases of both kinds. tests/postgresql.sh starts a server for PBEM_TEST_POSTGRESQL."""

import os
import secrets
from contextlib import contextmanager

import psycopg
import pytest
from sqlalchemy import make_url

KINDS = ("sqlite", "postgresql")


@contextmanager
def new_database(kind, folder):
    """What `database` in a config may be."""
    if kind == "sqlite":
        yield folder / f"{secrets.token_hex(4)}.db"
        return
    url, name = _server(), f"pbem_{secrets.token_hex(8)}"
    run_on_server(f"CREATE DATABASE {name}")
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
