"""The product as a host gets it: in a new environment, outside the checkout."""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
LOCK = ROOT / "requirements.lock"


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
        run(pip, "install", "-c", LOCK, next(tmp_path.glob("*.whl")), cwd=tmp_path)
    else:
        run(pip, "install", "-c", LOCK, f"git+{ROOT.as_uri()}", cwd=tmp_path)
    assert "The game is over" in run(pbem, "demo", cwd=tmp_path)
    assert (tmp_path / "demo" / "index.html").exists()
    run(pbem, "init", "home", cwd=tmp_path)
    example = (ROOT / "config.example.toml").read_bytes()
    assert (tmp_path / "home" / "config.toml").read_bytes() == example


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("platform", ["linux x86_64", "darwin arm64", "darwin x86_64"])
def test_the_lock_has_one_allowed_version_of_each_dependency(python, platform):
    machine = {"python_version": python, "python_full_version": python}
    machine["sys_platform"], machine["platform_machine"] = platform.split()
    # A line that names a registry is no requirement, and fails here.
    pins = [Requirement(line) for line in LOCK.read_text().splitlines() if line[0] != "#"]
    pins = [pin for pin in pins if not pin.marker or pin.marker.evaluate(machine)]
    assert all([each.operator for each in pin.specifier] == ["=="] for pin in pins)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for wanted in map(Requirement, project["dependencies"] + extras["dev"] + extras["postgresql"]):
        if wanted.marker and not wanted.marker.evaluate(machine):
            continue
        name = canonicalize_name(wanted.name)
        locked = [each.version for pin in pins if pin.name == name for each in pin.specifier]
        assert len(locked) == 1 and locked[0] in wanted.specifier, f"{wanted}: run `make lock`"


def test_the_lock_of_the_script_checkers_names_no_registry():
    assert '"resolved"' not in (ROOT / "tools/js/package-lock.json").read_text()


@pytest.fixture
def checkout(tmp_path):
    """A copy of what a build reads."""
    unwanted = shutil.ignore_patterns("__pycache__", "node_modules")
    for name in ("docs", "engine", "pbem", "scenarios", "templates", "tools"):
        shutil.copytree(ROOT / name, tmp_path / name, symlinks=True, ignore=unwanted)
    for name in ("README.md", "config.example.toml", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def build(checkout, kind):
    """Build as pip does for `pip install .` ("wheel") or for `make` ("editable")."""
    code = f"import hatchling.build; hatchling.build.build_{kind}('dist')"
    return subprocess.run(
        [sys.executable, "-c", code], cwd=checkout, capture_output=True, text=True
    )


def links_in(checkout):
    return [path for path in (checkout / "pbem").rglob("*") if path.is_symlink()]


@pytest.mark.slow
def test_a_wheel_holds_what_the_links_lead_to(checkout):
    assert build(checkout, "wheel").returncode == 0
    wheel = zipfile.Path(next(checkout.glob("dist/*.whl")))
    for link in links_in(checkout):
        packed = wheel / link.relative_to(checkout).as_posix()
        assert packed.is_dir() if link.is_dir() else packed.read_bytes() == link.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "left"), [("wheel", "text"), ("editable", "text"), ("wheel", None)]
)
def test_a_checkout_without_links_is_refused_with_the_cure(checkout, kind, left):
    links = links_in(checkout)
    for link in links:
        target = link.readlink()
        link.unlink()
        if left:  # What git writes with core.symlinks=false.
            link.write_text(str(target))
    done = build(checkout, kind)
    assert done.returncode and "core.symlinks=true" in done.stderr
    assert "Traceback" not in done.stderr
    assert all(link.relative_to(checkout).as_posix() in done.stderr for link in links)
