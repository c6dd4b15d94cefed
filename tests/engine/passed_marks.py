"""A pytest plugin that writes down the `rule` and `example` marks of the tests that pass."""

import json
from pathlib import Path

import pytest

_passed = {"rule": set(), "example": set()}


def pytest_addoption(parser):
    parser.addoption("--passed-marks", type=Path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.when == "call" and report.passed and not hasattr(report, "wasxfail"):
        for name, found in _passed.items():
            found.update(value for mark in item.iter_markers(name) for value in mark.args)
    return report


def pytest_sessionfinish(session):
    marks = {name: sorted(found) for name, found in _passed.items()}
    session.config.getoption("--passed-marks").write_text(json.dumps(marks))
