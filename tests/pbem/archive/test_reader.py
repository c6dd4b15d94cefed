import stat
from random import Random
from zipfile import ZipFile, ZipInfo

import pytest

from pbem.archive import limits
from pbem.archive.errors import BadArchive
from pbem.archive.reader import read_archive
from tests.pbem.archive.editing import edited, members, rezip
from tests.pbem.archive.playing import played


def refusal(path):
    with pytest.raises(BadArchive) as caught:
        read_archive(path)
    return str(caught.value)


@pytest.fixture
def target(tmp_path):
    return tmp_path / "bad.zip"


@pytest.mark.parametrize("kept", [0, 0.001, 0.5, 0.999])
def test_a_truncated_archive(sample, target, kept):
    data = sample.read_bytes()
    target.write_bytes(data[: int(len(data) * kept)])
    assert "cut short" in refusal(target)


def test_damage_anywhere_is_refused_or_harmless(sample, target):
    chance, data = Random(1), sample.read_bytes()
    for _ in range(60):
        at = chance.choice([chance.randrange(len(data)), len(data) - chance.randrange(1, 800)])
        target.write_bytes(data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :])
        try:
            assert read_archive(target).games == (played(),)
        except BadArchive as error:
            assert str(target) in str(error)


def test_an_oversized_file(target):
    with target.open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    assert "too large" in refusal(target)


@pytest.mark.parametrize("size", [20_000_000, limits.MOST_IN_A_MEMBER + 1])
def test_a_file_that_unpacks_to_far_too_much(sample, target, size):
    files = members(sample) | {"games/sample/steps.jsonl": bytes(size)}
    assert "too large" in refusal(rezip(target, files))


def test_a_file_that_understates_its_size(sample, target):
    with ZipFile(target, "w") as zip_:
        zip_.writestr("archive.json", bytes(5_000_000), compress_type=8)
        zip_.getinfo("archive.json").file_size = 100_000
    assert "damaged" in refusal(target)


def test_a_newer_format_is_named_before_anything_else_is_read(target):
    assert "format 2, and this version reads up to format 1: upgrade" in refusal(
        rezip(target, {"archive.json": '{"format": 2}'})
    )


@pytest.mark.parametrize("name", ["../out.txt", "games/../../out.txt", "..\\out.txt", "{}/out.txt"])
def test_a_path_that_leaves_the_folder(sample, tmp_path, name):
    (folder := tmp_path / "inner").mkdir()
    files = members(sample) | {name.format(tmp_path): "x"}
    assert "leaves its folder" in refusal(rezip(folder / "bad.zip", files))
    assert not list(tmp_path.rglob("out.txt"))


def test_a_link(sample, target):
    link = ZipInfo("link")
    link.external_attr = stat.S_IFLNK << 16
    with ZipFile(rezip(target, members(sample)), "a") as zip_:
        zip_.writestr(link, "README.txt")
    assert "leaves its folder" in refusal(target)


def misfit(steps):
    steps[1]["position"]["changes"] = [{"op": "remove", "path": "/no/such"}]


@pytest.mark.parametrize(
    ("ending", "change", "named"),
    [
        ("archive.json", lambda it: it.update(games=["../sample"]), "games.0"),
        ("archive.json", lambda it: it.update(games=["other"]), "lacks games/other/game.json"),
        ("archive.json", lambda it: it.update(games=["sample"] * 2), "twice"),
        ("game.json", lambda it: it.update(seed=None), "lacks the seed"),
        ("steps.jsonl", lambda it: it[1].update(side="blue"), "line 2: orders.side"),
        ("steps.jsonl", lambda it: it.pop(0), "first line"),
        ("steps.jsonl", lambda it: it[0]["position"].update(whole={}), "line 1: its position"),
        ("steps.jsonl", misfit, "line 2: its change at '/no/such'"),
    ],
)
def test_a_fault_inside_is_placed(sample, target, ending, change, named):
    assert named in refusal(edited(sample, target, ending, change))


def test_some_other_zip_and_no_file_at_all(target):
    assert "No such file" in refusal(target)
    assert "lacks archive.json" in refusal(rezip(target, {"notes.txt": "hello"}))
