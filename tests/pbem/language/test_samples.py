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


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", sorted(set(SAMPLES.glob("*.toml")) - {SAMPLES / "positions.toml"}), ids=lambda f: f.stem
)
def test_the_samples_are_read_rightly(file):
    wrong = [case["text"] for case in cases(file) if outcome(case) != case.get("today", "right")]
    assert wrong == []
