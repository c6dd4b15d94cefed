"""Every kind of file that a command reads is refused, in one line, beyond its limits."""

import gc
import re
import tracemalloc
from pathlib import Path

import pytest

from engine.loading.files import DataError
from pbem.archive import replay
from pbem.archive.errors import BadArchive
from pbem.archive.format import Chat
from pbem.archive.limits import Allowance
from pbem.archive.reader import read_archive
from pbem.archive.verify import verify
from pbem.catalog import check_file
from pbem.config import load_config
from pbem.failure import Failure
from pbem.mail.transport.interfaces import MailTrouble
from pbem.mail.transport.oauth import Tokens
from pbem.mail.transport.settings import OAuth
from pbem.store.backups import open_copy
from pbem.web.replay.build import build_site
from tests.pbem.archive.playing import Recorded, played, write
from tests.support import hostile_files as hostile

SLOW = {"zip bomb", "a position that is repeated", "many deep keys", "accents", "a long march"}


def each(cases):
    marked = [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in cases]
    return pytest.mark.parametrize("name", marked)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return write(tmp_path_factory.mktemp("sound") / "sample.zip", played(mails=12))


@each(hostile.ARCHIVES)
def test_an_archive(name, sound, tmp_path):
    make, words = hostile.ARCHIVES[name]
    with pytest.raises(BadArchive, match=words):
        verify(read_archive(make(tmp_path, sound)).games[0])


@pytest.mark.slow
def test_a_game_beyond_the_limits_opens_for_someone_who_trusts_it(pbem, tmp_path):
    game = Recorded()
    for _ in range(10_000):
        game.add(Chat, role="nato", text="Still there?")
    path = write(tmp_path / "talk.zip", game.archive())
    assert "add --trust" in pbem("verify", path, status=1)
    assert verify(read_archive(path, trusted=True).games[0]).steps_replayed == 10_001


@pytest.mark.slow
def test_a_step_whose_answers_take_too_much_work(sound, tmp_path):
    with pytest.raises(BadArchive, match="too much work to replay"):
        verify(read_archive(hostile.endless_answers(tmp_path, sound)).games[0])


def test_the_work_of_all_steps_counts_together(sound, monkeypatch, pbem):
    monkeypatch.setattr(replay, "REPLAYING", Allowance(10_000, 0, 10_000))
    with pytest.raises(BadArchive, match="is 10,000 units"):
        verify(read_archive(sound).games[0])
    assert "is sound" in pbem("verify --trust", sound)


@each(hostile.REPLAYS)
def test_events_that_would_be_costly_to_draw(name, sound, tmp_path):
    make, words = hostile.REPLAYS[name]
    with pytest.raises(BadArchive, match=words):
        build_site([read_archive(make(tmp_path, sound))], tmp_path / "site", show_secrets=True)


@pytest.mark.slow
def test_the_games_of_a_tournament_are_never_all_in_memory(tmp_path):
    def peak(count):
        games = (played(name=f"g{number}", mails=4) for number in range(count))
        path = write(tmp_path / f"{count}.zip", *games)
        gc.collect()
        tracemalloc.start()
        assert len([game.header for game in read_archive(path).games]) == count
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(12) < 2 * peak(2)


@each(hostile.TOML | hostile.SCENARIOS)
def test_a_scenario(name, tmp_path):
    make, words = (hostile.TOML | hostile.SCENARIOS)[name]
    with pytest.raises(DataError, match=words):
        check_file(make(tmp_path))


@pytest.mark.parametrize("name", ["large", "deep lists", "deep keys", "long number"])
@pytest.mark.parametrize("role", ["map", "forces", "config"])
def test_the_other_toml_files(name, role, tmp_path):
    make, words = hostile.TOML[name]
    path = make(tmp_path).rename(tmp_path / f"{role}.toml")
    with pytest.raises(DataError, match=words):
        (load_config if role == "config" else check_file)(path)


@pytest.mark.parametrize(("key", "most"), [("range", 99), ("dummy_markers", 200)])
def test_the_numbers_that_would_make_play_slow(key, most, tmp_path):
    text = hostile.packaged("forces.toml")
    (tmp_path / "forces.toml").write_text(
        re.sub(rf"{key} = \d+", f"{key} = 900", text), encoding="utf-8"
    )
    with pytest.raises(DataError, match=f"Write {most} or less"):
        check_file(tmp_path / "forces.toml")


@pytest.mark.parametrize("read", [load_config, check_file, read_archive])
def test_a_file_without_end(read):
    with pytest.raises((DataError, BadArchive), match=r"too large|no plain file"):
        read(Path("/dev/zero"))


@pytest.mark.parametrize(("count", "words"), [(9000, "holds no sign-in"), (10**6, "250,000 bytes")])
def test_a_sign_in(count, words, tmp_path):
    (file := tmp_path / "oauth.json").write_text("[" * count)
    nowhere = {"token_url": "http://127.0.0.1:1/", "token_file": file}
    with pytest.raises(MailTrouble, match=words):
        Tokens(OAuth(provider="google", client_id="pbem", **nowhere)).access_token()


@each(hostile.BACKUPS)
def test_a_backup(name, tmp_path):
    (copies := tmp_path / "copies").mkdir()
    with pytest.raises(Failure, match="not made by `pbem backup`"):
        open_copy(hostile.BACKUPS[name](tmp_path), copies)
    assert not list(copies.iterdir())
