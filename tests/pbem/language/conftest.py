import pytest

from pbem.catalog import Catalog
from pbem.language.reader import read_orders


@pytest.fixture(scope="session")
def scenario():
    return Catalog().scenario("20.1")


@pytest.fixture(scope="session")
def read(scenario):
    return lambda text: read_orders(text, scenario.board, scenario.forces)


@pytest.fixture(scope="session")
def read_advanced():
    scenario = Catalog().scenario("31.6")
    return lambda text: read_orders(text, scenario.board, scenario.forces)


@pytest.fixture(scope="session")
def orders(read):
    """The orders of a text that must have no errors and no prose."""

    def orders(text):
        reading = read(text)
        assert reading.errors == ()
        assert [line for line in reading.written if line.ignored] == []
        return [line.order for line in reading.lines]

    return orders
