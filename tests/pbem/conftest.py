from contextlib import ExitStack

import pytest
import time_machine

from pbem.store.tables import now
from tests.pbem.databases import KINDS, new_database
from tests.pbem.hosting import open_host
from tests.pbem.real_servers import running_real_servers
from tests.pbem.timing import SimulatedClock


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
