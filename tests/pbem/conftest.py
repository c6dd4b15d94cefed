import pytest

from tests.pbem.real_servers import running_real_servers


@pytest.fixture
def real_servers():
    """Postfix and Dovecot, for tests marked `mailserver`."""
    with running_real_servers() as servers:
        yield servers
