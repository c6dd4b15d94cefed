"""The product as a host gets it: in a new environment, outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.soak
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_and_init_work_when_installed(tmp_path, source):
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    pip, pbem = (tmp_path / "env" / "bin" / name for name in ("pip", "pbem"))
    if source == "wheel":
        run(pip, "wheel", "--no-deps", ROOT, cwd=tmp_path)
        run(pip, "install", next(tmp_path.glob("*.whl")), cwd=tmp_path)
    else:
        run(pip, "install", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    assert "The game is over" in run(pbem, "demo", cwd=tmp_path)
    assert (tmp_path / "demo" / "index.html").exists()
    run(pbem, "init", "home", cwd=tmp_path)
    example = (ROOT / "config.example.toml").read_bytes()
    assert (tmp_path / "home" / "config.toml").read_bytes() == example
