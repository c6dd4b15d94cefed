"""The site that the daemon keeps."""

import pytest

from pbem.failure import Failure
from pbem.referee.archives import publishing
from pbem.referee.forgetting.leaving import forget
from pbem.referee.games.terms import Terms
from pbem.web.replay.folder import Site
from tests.pbem.web.replay.exhibits import data_of
from tests.support.club import Club
from tests.support.hosting import NATO, PACT


@pytest.fixture
def site(host, monkeypatch):
    monkeypatch.setattr("pbem.web.replay.folder.draw_base_map", lambda *_: b"picture")
    host.config.site_dir = host.home / "site"
    return host.config.site_dir


def play(host, name, **options):
    host.start(name, **options)
    host.serve()
    (asked,) = host.write(NATO, "resign")
    host.write(NATO, f"resign {asked.body.facts['code']}\nsay well played")


def publish(host):
    publishing.keep_site(host.database, host.config)
    return sorted(page.stem for page in host.config.site_dir.glob("games/*"))


@pytest.mark.slow
def test_the_daemon_shows_only_finished_games_that_allowed_observers(host, site, clock):
    play(host, "private", terms=Terms(observers=False))
    play(host, "public")
    host.start("live")
    host.serve()
    assert "No game has finished yet" in (site / "index.html").read_text()
    clock.wait(minutes=6)
    host.serve()
    assert [page.name for page in site.glob("games/*")] == ["public.html"]
    index = (site / "index.html").read_text()
    assert "games/public.html" in index and "resigned" in index
    assert "private" not in index and "live" not in index
    said = [
        frame["deed"].get("text") for frame in data_of(site / "games/public.html")["reels"]["full"]
    ]
    assert "well played" in said
    assert not any(b"example.org" in path.read_bytes() for path in site.rglob("*.*"))


@pytest.mark.slow
def test_a_replay_is_written_again_only_when_it_would_differ(host, site, monkeypatch):
    play(host, "trial")
    publish(host)
    page, written, write = site / "games" / "trial.html", [], Site.write_game
    monkeypatch.setattr(Site, "write_game", lambda *args: written.append(args) or write(*args))
    assert (publish(host), written) == (["trial"], [])
    for words, shown in (("say another?", "another?"), ("display name Marshal", "Marshal")):
        assert shown not in page.read_text()
        host.write(PACT, words)
        publish(host)
        assert shown in page.read_text()
    page.unlink()
    assert (publish(host), len(written)) == (["trial"], 3)
    forget(host.database, PACT)
    assert publish(host) == ["trial"]
    assert not any(b"Marshal" in path.read_bytes() for path in site.rglob("*.*"))


@pytest.mark.slow
def test_a_game_that_cannot_be_shown_keeps_no_other_from_the_site(host, site, monkeypatch):
    play(host, "sound")
    play(host, "faulty")
    export = publishing.game_archive
    monkeypatch.setattr(
        publishing, "game_archive", lambda db, row: export(db, row) if row.name == "sound" else None
    )
    with pytest.raises(Failure, match=r"the site lacks faulty\.html"):
        publish(host)
    assert "games/sound.html" in (site / "index.html").read_text()


@pytest.mark.slow
def test_when_time_is_up_the_pages_that_are_there_stay(host, site, monkeypatch):
    play(host, "first")
    publish(host)
    play(host, "second")
    monkeypatch.setattr(publishing, "_SECONDS", 0)
    assert publish(host) == ["first"]


def test_a_tournament_is_shown_and_a_mirrored_game_waits_for_the_other(host, site, monkeypatch):
    club = Club(host, monkeypatch)
    club.begin(["Ann", "Bob"])
    (one, nato, pact), (other, *_) = club.games()
    club.resign((nato, one))
    page = site / "tournaments" / "cup.html"
    assert publish(host) == []
    assert "Ann" in page.read_text() and "games/" not in page.read_text()
    club.resign((pact, other))
    assert publish(host) == [one, other]
    assert f"games/{one}.html" in page.read_text()
    assert "tournaments/cup.html" in (site / "index.html").read_text()
