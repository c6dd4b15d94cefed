import pytest

from tests.pbem.hosting import open_host


@pytest.fixture
def host(tmp_path, monkeypatch):
    with open_host(tmp_path, monkeypatch) as host:
        yield host


@pytest.fixture
def game(host):
    """A host whose game waits for NATO to choose the bridges to blow."""
    host.start()
    host.serve()
    return host
