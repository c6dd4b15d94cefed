"""Archives on their way into and out of a referee."""

import re

from engine.forces import Side
from pbem.archive.format import Archive
from pbem.archive.writer import archive_bytes
from pbem.referee.archives.exporting import game_archive
from pbem.referee.archives.importing import import_game
from pbem.referee.games.names import game_called
from tests.support.hosting import NATO, PACT
from tests.support.moderated import MOD

PLAYERS = {Side.NATO: NATO, Side.PACT: PACT}
UNNAMED = dict.fromkeys(Side)


def exported(host, name="trial"):
    with host.database.reading() as db:
        return game_archive(db, game_called(db, name))


def imported(host, game, players=UNNAMED):
    import_game(host.database, host.config, game, game.header.name, players)
    return host.serve()


def zipped(game):
    return archive_bytes(Archive((game,)))


def attached(mail, folder):
    [part] = [p for p in mail.message.iter_attachments() if p.get_filename().endswith(".zip")]
    path = folder / part.get_filename()
    path.write_bytes(part.get_content())
    return path


def fingerprint(mail):
    return re.search(r"Fingerprint\s+([-0-9a-f]{19})", mail.text)[1]


def play(host, mails, name="trial"):
    for _ in range(mails):
        host.write(PLAYERS[host.summary(name).awaited], "auto")


def resign(host, address):
    [asked] = host.write(address, "resign")
    return host.write(address, f"resign {asked.body.facts['code']}")


def intervene(host, name="trial"):
    """A moderator goes back to the start of the first Mission Phase, and weakens a unit."""
    [listed] = host.ask(MOD, f"list checkpoints {name}")
    points = listed.body.facts["checkpoints"]
    number = next(each["number"] for each in points if "Mission Phase" in each["words"])
    host.ask(MOD, f"roll back {name} to {number} because of a slip")
    host.ask(MOD, f"correct position {name} 35-1 steps 1 because it was miscounted")
