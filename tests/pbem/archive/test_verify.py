import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from engine.corrections import SetUnit
from engine.forces import Side
from pbem.archive.fingerprints import fingerprint, links
from pbem.archive.format import Result
from pbem.archive.reader import read_archive
from pbem.archive.verify import fingerprints_in, verify
from pbem.archive.writer import log_of
from pbem.cli.app import app
from tests.pbem.archive.editing import edited, members, rezip
from tests.pbem.archive.playing import Recorded, played


@pytest.fixture
def after(sample, tmp_path):
    def findings(ending, change):
        return verify(read_archive(edited(sample, tmp_path / "a.zip", ending, change)).games[0])

    return findings


def first(test):
    return next(n for n, step in enumerate(played().steps, 1) if test(step))


FIGHT = first(lambda step: getattr(step, "rolls", None))
MARCH = first(lambda step: "form 55-1 steps" in (getattr(step, "text", None) or ""))


def other_roll(steps):
    roll = steps[FIGHT - 1]["rolls"][0]
    roll["value"] = roll["value"] % 10 + 1


def other_order(steps):
    step = steps[MARCH - 1]
    step["text"] = step["text"].replace("form 55-1 steps", "form 55-3 steps")


def other_answer(steps):
    next(counts(steps[MARCH - 1]["answers"]))["steps"] += 1


def unlisted(path):
    """The archive as an older version wrote it, or as a careful forger would leave it."""
    kept = {name: data for name, data in members(path).items() if "fingerprints" not in name}
    return read_archive(rezip(path, kept)).games[0]


def older_rules(steps):
    for step in steps:
        step["rules_version"] = 0


def test_a_true_archive_is_sound():
    found = verify(played())
    assert found.difference is None
    assert found.steps_replayed == len(played().steps)
    assert found.rolls_checked == sum(len(getattr(s, "rolls", ())) for s in played().steps) > 0


def test_a_changed_roll_fails_there(after):
    found = after("steps.jsonl", other_roll).difference
    assert found.step == FIGHT
    assert "roll 0 of the public stream" in found.what


def test_a_roll_that_was_left_out_fails_there(after):
    found = after("steps.jsonl", lambda steps: steps[FIGHT - 1]["rolls"].pop(0)).difference
    assert (found.step, "was due" in found.what) == (FIGHT, True)


def test_a_changed_order_fails_there(after):
    assert after("steps.jsonl", other_order).difference.step == MARCH


def test_an_unreadable_order_fails_there(after):
    found = after("steps.jsonl", lambda s: s[MARCH - 1].update(text="activate 99")).difference
    assert (found.step, "order text" in found.what) == (MARCH, True)


def test_a_players_fingerprint_shows_an_order_that_was_changed_with_care(sample, tmp_path):
    forged = unlisted(edited(sample, tmp_path / "a.zip", "steps.jsonl", other_order))
    mine = {step: fingerprint(link) for step, link in links(played(), Side.PACT)}
    assert {step for step in mine if mine[step] in fingerprints_in([forged])} == {
        step for step in mine if step < MARCH
    }


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"kind": "activation", "formation": "35"}, "the rules refuse answer 1"),
        ({"kind": "travel", "units": ["nobody"], "path": [99999]}, "answer 1"),
        ({"kind": "unheard of"}, "answer 1 is not one"),
    ],
)
def test_an_illegal_answer_fails_there(after, answer, words):
    found = after("steps.jsonl", lambda s: s[MARCH - 1]["answers"][0].update(answer=answer))
    assert (found.difference.step, words in found.difference.what) == (MARCH, True)


def test_an_answer_put_in_the_other_sides_mouth_fails_there(after):
    found = after("steps.jsonl", lambda s: s[1]["answers"][0].update(side="pact")).difference
    assert (found.step, "answer 1" in found.what) == (2, True)


def test_an_event_of_the_order_queue_is_seen_by_its_own_side_alone(after):
    def change(steps):
        event = {"kind": "lapsed", "side": "nato", "orders": []}
        steps[1]["events"].insert(0, dict.fromkeys(("full", "nato", "pact"), event))

    found = after("steps.jsonl", change).difference
    assert (found.step, "in event 1" in found.what) == (2, True)


def counts(value):
    """The objects in it that have a number of steps."""
    if isinstance(value, dict) and isinstance(value.get("steps"), int):
        yield value
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            yield from counts(inner)


@pytest.mark.parametrize(
    ("part", "named"),
    [("position", "the position"), ("snapshots", "snapshot"), ("answers", "answer")],
)
def test_a_changed_step_count_fails_there(after, part, named):
    def change(steps):
        next(counts(steps[MARCH - 1][part]))["steps"] += 1

    found = after("steps.jsonl", change).difference
    assert (found.step, found.turn) == (MARCH, 1)
    assert named in found.what and "steps" in found.what


def test_an_event_changed_for_one_side_fails_there(after):
    changed = []

    def change(steps):
        number, count = next(
            (number, count)
            for number, step in enumerate(steps, 1)
            for count in counts([event["pact"] or {} for event in step.get("events", ())])
        )
        count["steps"] += 1
        changed.append(number)

    found = after("steps.jsonl", change).difference
    assert ([found.step], "pact/" in found.what) == (changed, True)


@pytest.mark.parametrize(
    ("ending", "change", "named"),
    [
        ("game.json", lambda header: header.update(seed="00" * 32), "the seed's hash"),
        ("game.json", lambda header: header["result"]["points"].update(nato=999), "result"),
        ("steps.jsonl", lambda steps: steps.pop(), "result"),
        ("saved.json", lambda saved: saved["dice_used"].update(public=0), "saved.json"),
    ],
)
@pytest.mark.slow
def test_what_is_said_of_the_whole_game_is_checked(after, ending, change, named):
    assert named in after(ending, change).difference.what


def test_a_game_may_have_been_resigned():
    game = played(mails=2)
    result = Result(winner=Side.PACT, how="resigned", points={Side.NATO: 999, Side.PACT: 0})
    forged = replace(game, header=game.header.model_copy(update={"result": result}))
    assert "points/nato" in verify(forged).difference.what


def test_under_other_rules_the_dice_are_still_checked(after):
    def corrected_since(steps):
        older_rules(steps)
        other_answer(steps)

    found = after("steps.jsonl", corrected_since)
    assert (found.difference, found.other_rules, found.parted.step) == (None, [0], MARCH)
    assert found.rolls_checked == sum(len(getattr(s, "rolls", ())) for s in played().steps)
    found = after("steps.jsonl", lambda steps: (corrected_since(steps), other_roll(steps)))
    assert found.difference.step == FIGHT


def test_a_field_that_the_writer_did_not_have_yet_is_no_difference(sample, tmp_path):
    def change(steps):
        for event in steps[MARCH - 1]["events"]:
            for copy in event.values():
                if copy and copy["kind"] == "activated":
                    del copy["attached"]

    older = unlisted(edited(sample, tmp_path / "a.zip", "steps.jsonl", change))
    assert verify(older).difference is None


def test_rollbacks_corrections_and_dice_jumps_replay():
    game = Recorded().play(5)
    game.roll_back(len(game.snapshots) - 1)
    game.correct(SetUnit(id_ := game.game.state.on_map(Side.NATO)[0].id, steps=1))
    game.skip_dice(10**12)
    archive = game.play(6).archive()
    assert any(r.number >= 10**12 for s in archive.steps for r in getattr(s, "rolls", ()))
    assert verify(archive).difference is None
    assert f"{id_} with 1 step" in log_of(archive)
    unannounced = tuple(step for step in archive.steps if step.kind != "dice_jump")
    assert "was due" in verify(replace(archive, steps=unannounced)).difference.what


def run(*words):
    return CliRunner().invoke(app, ["verify", *map(str, words)])


@pytest.mark.slow
def test_the_command_compares_an_archive_with_a_players_mails(sample):
    code = fingerprint(dict(links(played(), Side.PACT))[FIGHT])
    hash_ = played().header.seed_hash
    result = run(sample, "--fingerprint", code.upper(), "--seed-hash", hash_)
    assert result.exit_code == 0
    assert "sample is sound" in result.output
    assert f"the Pact's fingerprint at step {FIGHT}" in result.output
    result = run(sample, "--fingerprint", "0" * 16, "--seed-hash", "1" * 64, "--json")
    assert json.loads(result.output)["ok"] is False
    assert "never had the fingerprint 0000-" in str(result.exception)
    assert "no game whose seed" in str(result.exception)


def test_the_command_names_the_first_difference(sample, tmp_path):
    result = run(edited(sample, tmp_path / "a.zip", "steps.jsonl", other_roll))
    assert f"sample differs: step {FIGHT} (turn 1)" in str(result.exception)
