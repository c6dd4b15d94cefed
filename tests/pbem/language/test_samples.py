"""The model-written mails of tests/order-samples: each means its `canonical`, or must not run."""

import tomllib

import pytest

from tests.pbem.language.positions import SAMPLES, plan, read


def cases(file):
    return tomllib.loads(file.read_text(encoding="utf-8"))["case"]


def outcome(case):
    """Whether a case is read "right", is "questioned" though it is clear, or is "misread"."""
    name = case["position"]
    found = read(name, case["text"])
    if found.verdict != "accepted":
        return "right" if case.get("expect") == "ask" else "questioned"
    if case.get("expect") == "ask":
        return "misread"
    model = read(name, case["canonical"])
    assert model.verdict == "accepted", case
    return "right" if plan(name, found) == plan(name, model) else "misread"


@pytest.mark.parametrize(
    ("name", "stride"),
    [
        pytest.param("kinds", 1, marks=pytest.mark.slow),
        pytest.param("everyday", 10, marks=pytest.mark.slow),
        pytest.param("everyday", 1, marks=pytest.mark.soak),
    ],
)
def test_the_samples_are_read_rightly(name, stride):
    tried = cases(SAMPLES / f"{name}.toml")[::stride]
    assert [case["text"] for case in tried if outcome(case) != case.get("today", "right")] == []
