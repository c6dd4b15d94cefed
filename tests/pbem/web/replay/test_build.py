import json
import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from engine.forces import Side
from pbem.archive.format import Archive
from pbem.archive.one_side import one_side
from pbem.cli.app import app
from pbem.failure import Failure
from pbem.web.replay.build import build_site
from tests.pbem.archive.playing import write
from tests.pbem.web.replay.exhibits import WHISPER, data_of, opening, whole


@pytest.fixture
def folder(site, tmp_path):
    """A site whose map is drawn already."""
    return shutil.copytree(site, tmp_path / "site")


def listed(folder):
    return sorted(path.name for path in folder.iterdir())


def test_games_on_the_same_ground_share_one_map(site):
    assert listed(site / "games") == ["live~nato.html", "markup.html", "sample.html"]
    assert len(listed(site / "maps")) == 1


def test_a_sides_history_holds_no_seed_and_nothing_of_the_other_side(site):
    page = site / "games" / "live~nato.html"
    assert list(data_of(page)["reels"]) == ["nato"]
    assert whole().header.seed not in page.read_text()
    assert WHISPER not in json.dumps(data_of(site / "games" / "sample.html")["reels"]["nato"])


def test_the_command_replaces_the_sites_pages_and_leaves_other_files(folder, tmp_path):
    (folder / "games" / "notes.html").write_text("mine")
    game = opening("next", result=None)
    file = write(tmp_path / "next.zip", game)
    done = CliRunner().invoke(
        app, ["site", str(file), "--out", str(folder), "--json", "--show-secrets"]
    )
    page = folder / "games" / "next.html"
    assert json.loads(done.stdout) == {
        "index": str(folder / "index.html"),
        "games": [{"name": "next", "page": str(page)}],
    }
    assert "next is not over" in done.stderr
    assert game.header.seed not in page.read_text()
    assert listed(folder / "games") == ["next.html", "notes.html"]
    assert listed(folder / "tournaments") == []


def test_the_secrets_of_a_game_that_is_not_over_are_not_published_unasked(pbem, folder, tmp_path):
    live, before = opening("next", result=None), listed(folder / "games")
    files = write(tmp_path / "over.zip", opening("over")), write(tmp_path / "next.zip", live)
    said = pbem("site --out", folder, *files, status=1)
    assert "secrets in next, which is not over" in said
    assert listed(folder / "games") == before
    pbem("site --out", folder, write(tmp_path / "own.zip", one_side(live, Side.NATO)))
    assert listed(folder / "games") == ["next~nato.html"]


def test_a_game_given_twice_is_shown_once_and_namesakes_are_kept_apart(folder):
    game = opening("duel")
    earlier, namesake = replace(game, steps=game.steps[:1]), opening("Duel", seed_hash="0" * 64)
    build_site([Archive((each,)) for each in (earlier, game, earlier, namesake)], folder)
    assert listed(folder / "games") == ["Duel~2.html", "duel.html"]
    assert len(data_of(folder / "games" / "duel.html")["reels"]["full"]) == 3


@pytest.mark.parametrize("name", ["index.html", "site.json"])
def test_a_folder_of_other_pages_is_refused_untouched(tmp_path, name):
    (tmp_path / name).write_text('{"games": [{"page": "../x"}]}')
    with pytest.raises(Failure, match="not this site's: empty it, or name another"):
        build_site([Archive((opening("duel"),))], tmp_path)
    assert listed(tmp_path) == [name]
