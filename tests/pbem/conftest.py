import os
import shutil
import sys
from contextlib import ExitStack
from importlib import import_module

import pytest
import time_machine

from pbem.cli import main
from pbem.cli.app import COMMANDS
from pbem.store.tables.columns import now
from tests.support.databases import KINDS, new_database
from tests.support.hosting import open_host
from tests.support.real_servers import running_real_servers
from tests.support.timing import SimulatedClock

# A command that was first imported during a test would keep that test's patches for good.
for where, _ in COMMANDS.values():
    import_module(f"pbem.cli.{where.partition('.')[0]}")

QUICK_ON_POSTGRESQL = (
    "store/",
    "referee/test_inbox.py",
    "referee/test_outbox.py",
    "test_a_finished_game_imports_as_it_is",
    "test_every_table_works_on_every_database",
)
"""The other tests run on PostgreSQL in `make test-slow`."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        kind = getattr(item, "callspec", None) and item.callspec.params.get("make_database")
        if kind == "postgresql" and not any(part in item.nodeid for part in QUICK_ON_POSTGRESQL):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.get_closest_marker("mailserver") is None)  # the longest first


@pytest.fixture
def pbem(tmp_path, monkeypatch, capsys):
    """The command, run in this process."""

    def run(command, *more, status=0):
        monkeypatch.setattr(sys, "argv", ["pbem", *command.split(), *map(str, more)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        return err if status else out

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def real_servers():
    """Postfix and Dovecot, for tests marked `mailserver`."""
    with running_real_servers() as servers:
        yield servers


@pytest.fixture(params=KINDS)
def make_database(request, tmp_path):
    """A test that uses it, or `host`, runs on SQLite and on PostgreSQL."""
    with ExitStack() as stack:
        yield lambda **how: stack.enter_context(new_database(request.param, tmp_path, **how))


@pytest.fixture
def host(tmp_path, monkeypatch, make_database):
    with open_host(tmp_path, monkeypatch, make_database(with_tables=True)) as host:
        yield host


@pytest.fixture
def clock(host):
    """Time stands still, except when this moves it."""
    with time_machine.travel(now().replace(second=0, microsecond=0), tick=False) as traveller:
        yield SimulatedClock(host, traveller)


@pytest.fixture
def game(host):
    """A host whose game waits for NATO to choose the bridges to blow."""
    host.start()
    host.serve()
    return host


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        give_up = pytest.fail if os.environ.get("PBEM_REQUIRE_BROWSER") else pytest.skip
        give_up("needs Chromium: apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])
