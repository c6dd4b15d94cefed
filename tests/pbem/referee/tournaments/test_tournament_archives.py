import pytest

from pbem.archive.reader import read_archive
from pbem.archive.verify import verify
from pbem.archive.writer import archive_bytes
from pbem.failure import Failure
from pbem.referee.archives.exporting import archive_called
from pbem.referee.forgetting.leaving import forget
from pbem.referee.outgoing.rendering import enclosures
from pbem.referee.tournaments.ratings import rating_list
from tests.pbem.archive.editing import members
from tests.support.archiving import attached
from tests.support.club import Club, at


@pytest.mark.parametrize("make_database", ["sqlite"], indirect=True)
@pytest.mark.slow
def test_a_tournament_is_exported_with_its_open_games_and_outlives_a_player(
    host, clock, tmp_path, monkeypatch
):
    path = tmp_path / "cup.zip"

    def exported():
        with host.database.reading() as db:
            archive, secret = archive_called(db, "cup")
        assert not secret
        path.write_bytes(archive_bytes(archive))
        return read_archive(path)

    def ratings():
        with host.database.reading() as db:
            return {person: rated.rating for person, rated in rating_list(db).items()}

    club = Club(host, monkeypatch)
    monkeypatch.setattr("pbem.referee.outgoing.rendering.enclosures", enclosures)
    club.open(["Ann", "Zebulon"])
    with pytest.raises(Failure, match="still plays in cup"):
        forget(host.database, at("Zebulon"))
    club.say("Mary", "tournament start cup")
    (one, _, _), (other, _, _) = club.games()
    club.resign(("Zebulon", one))
    assert not any(b".zip" in mail.raw for mail in host.mails)
    half = exported()
    assert (half.games, half.tournament.finished) == ((), False)

    club.resign(("Zebulon", other))
    clock.wait(minutes=1)
    host.serve()
    late = [attached(mail, tmp_path).name for mail in host.mails if mail.kind == "seed"]
    assert late == [f"{one}.zip"] * 2
    whole = exported()
    assert [game.header.name for game in whole.games] == [one, other]
    assert [pairing.game for pairing in whole.tournament.pairings] == [one, other]
    assert [(s.name, s.points) for s in whole.tournament.standings] == [("Ann", 1), ("Zebulon", 0)]
    assert whole.tournament.finished and not any(verify(game).difference for game in whole.games)
    assert "1: Ann, 1 point" in members(path)["README.txt"].decode()
    assert b"@example" not in b"".join(members(path).values())

    before = ratings()
    assert forget(host.database, at("Zebulon")).seats == 2
    assert exported().tournament.standings[0] == whole.tournament.standings[0]
    assert b"Zebulon" not in b"".join(members(path).values())
    assert ratings() == before != {}
