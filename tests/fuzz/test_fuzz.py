import subprocess
import sys

import pytest

from tests.fuzz.targets import ROOT, TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_seeds_pass(name):
    target, seeds, _ = TARGETS[name]
    assert len(seeds()) > 30
    for seed in seeds():
        target(seed)


@pytest.mark.soak
@pytest.mark.parametrize("name", TARGETS)
def test_ten_minutes_of_fuzzing(name, tmp_path):
    pytest.importorskip("atheris", reason="install the extra `fuzz`")
    command = [sys.executable, "-m", "tests.fuzz.run", name, "600", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stderr[-5000:]
