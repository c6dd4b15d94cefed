"""Running the `pbem` command as a host does."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

PBEM = Path(sys.executable).with_name("pbem")


def pbem(*arguments, cwd=None):
    return subprocess.run([PBEM, *map(str, arguments)], capture_output=True, text=True, cwd=cwd)


@contextmanager
def serving(home):
    """`pbem serve`, logging to serve.log, and ended by SIGTERM unless it has ended already."""
    with (
        (home / "serve.log").open("a") as log,
        subprocess.Popen([PBEM, "serve"], cwd=home, stderr=log) as daemon,
    ):
        try:
            yield daemon
        finally:
            daemon.terminate()


def wait_until(condition):
    """The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found
