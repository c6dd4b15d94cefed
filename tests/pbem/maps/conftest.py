import pytest

from pbem.maps.painter import Painter


@pytest.fixture(scope="session")
def painter():
    return Painter(None)
