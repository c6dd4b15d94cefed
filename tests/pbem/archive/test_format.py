import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from engine.forces import Side
from pbem.archive.deltas import Packer, Unpacker
from pbem.archive.format import Played
from pbem.archive.moments import moments
from pbem.archive.outcomes import unpacked
from pbem.archive.reader import read_archive
from tests.pbem.archive.editing import members
from tests.pbem.archive.playing import played, write

KEYS = st.sampled_from(["a", "b", "c", "0", "~/", ""])
VALUES = st.recursive(
    st.none() | st.integers(2, 4) | KEYS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.dictionaries(KEYS, VALUES), max_size=4))
def test_a_series_comes_back_with_its_keys_in_order(series):
    packer, unpacker = Packer(), Unpacker()
    back = [unpacker.unpack(packer.pack(value, 1)) for value in series]
    assert json.dumps(back) == json.dumps(series)


def test_an_archive_reads_back_as_written(tmp_path):
    assert read_archive(write(tmp_path / "a.zip", played())).games == (played(),)


def test_each_turn_has_one_whole_position():
    whole = [s.position.whole for s in played().steps if isinstance(s, Played) and s.position.whole]
    turns = [position["full"]["state"]["tracks"]["turn"] for position in whole]
    assert turns == list(range(1, turns[-1] + 1))


def test_every_step_can_be_shown_three_ways():
    shown = list(moments(played()))
    last = shown[-1].position
    assert last.full.score.totals == played().header.result.points
    assert [last.seen_by(side).view.side for side in Side] == list(Side)
    assert shown[-1].events[None][-1].kind == "game_ended"
    assert any(m.events[Side.NATO] != m.events[None] for m in shown)


def test_the_schema_describes_what_is_written(sample):
    files = members(sample)
    schema = json.loads(files["schema.json"])
    values = [
        ("Manifest", json.loads(files["archive.json"])),
        ("Header", json.loads(files["games/sample/game.json"])),
        *(
            ("Step", json.loads(line))
            for line in files["games/sample/steps.jsonl"].splitlines()[:7]
        ),
    ]
    outcome = next(o for _, o in unpacked(played().steps) if o and o.rolls and o.snapshots)
    values += [("Position", outcome.position), ("Snapshot", outcome.snapshots[0])]
    values += [("Event", event.full) for event in outcome.events]
    values += [("Answered", answer) for answer in outcome.answers]
    validator = Draft202012Validator(schema)
    for name, value in values:
        validator.validate({name: value})
    assert not validator.is_valid({"Step": {"kind": "orders"}})


def test_the_log_tells_the_game_to_anyone(sample):
    log = members(sample)["games/sample/log.txt"].decode()
    for fact in (played().header.seed, "    activate 35\n", "Fight 1.", "> Good luck", "A week"):
        assert fact in log
    assert not re.search(r"\byour?\b", log, re.IGNORECASE)
