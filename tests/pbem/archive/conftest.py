import pytest

from tests.pbem.archive.playing import played, write


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return write(tmp_path_factory.mktemp("archive") / "sample.zip", played())
