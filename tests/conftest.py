import gc

import pytest

# The rules make many short-lived objects and few cycles, so most collections find nothing.
gc.set_threshold(50_000, 20, 100)

CLAIMS = ("rule", "example")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A test that stands for a rule or an example may not be skipped, nor expected to fail."""
    report = yield
    excused = report.skipped or hasattr(report, "wasxfail")
    if excused and any(item.get_closest_marker(name) for name in CLAIMS):
        report.outcome, report.longrepr = "failed", "A test of a rule must run and pass."
        vars(report).pop("wasxfail", None)
    return report
