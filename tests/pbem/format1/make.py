"""Makes the files in this folder: `python -m tests.pbem.format1.make`.

They stand for what format 1's users hold, and every later version must open them as they are. Once
a version has been released they are never made again: a new format gets a folder of its own.
"""

import lzma
import tempfile
from pathlib import Path

import pytest

from engine.forces import Side
from engine.public_state import Step
from pbem.archive.one_side import one_side
from pbem.referee.games.terms import read_terms
from pbem.store.backups import write_backup
from tests.support.archiving import PLAYERS, exported, intervene, play, zipped
from tests.support.hosting import NATO, PACT, open_host
from tests.support.moderated import last_report, make_moderator

HERE = Path(__file__).parent
IN_COMBAT = (Step.GUNS, Step.DEFENSIVE_FIRE, Step.OFFENSIVE_FIRE, Step.RETREAT)


def stopped_in_combat(host):
    """Some dice of the attack have been rolled, and its next question waits."""
    host.start("combat")
    host.serve()
    host.write(NATO, "ask everything\nsay Good luck\nnote Hold Arnstein")
    host.write(PACT, "ask everything")
    while True:
        briefing = last_report(host, PLAYERS[host.summary("combat").awaited]).briefing
        mission = briefing.view.mission
        if mission and mission.step in IN_COMBAT and '"rolls":[]' not in host.saved()[0]:
            break
        play(host, 1, "combat")
    write_backup(host.database, host.home / "backup.db")
    (HERE / "combat.db.xz").write_bytes(lzma.compress((host.home / "backup.db").read_bytes()))
    (HERE / "combat.zip").write_bytes(zipped(exported(host, "combat")))
    (HERE / "combat-nato.zip").write_bytes(zipped(one_side(exported(host, "combat"), Side.NATO)))
    (HERE / "combat.eml").write_bytes(host.latest(PLAYERS[briefing.view.side]).reply("auto"))


def finished(host):
    make_moderator(host)
    host.start("finished", pact="bot")
    host.serve()
    host.write(NATO, "display name Blue")
    host.serve(last_report(host, NATO).reply("auto"))
    play(host, 2, "finished")
    intervene(host, "finished")
    while host.summary("finished").awaited:
        host.serve(last_report(host, NATO).reply("auto"))
    game = exported(host, "finished")
    assert {"rollback", "correction"} <= {step.kind for step in game.steps}
    (HERE / "finished.zip").write_bytes(zipped(game))


def advanced(host):
    host.start("advanced", pact="bot", scenario="31.2", terms=read_terms(chemical=True))
    host.serve()
    while host.summary("advanced").turn < 2:
        play(host, 1, "advanced")
    (HERE / "advanced.zip").write_bytes(zipped(exported(host, "advanced")))


if __name__ == "__main__":
    for make in (stopped_in_combat, finished, advanced):
        with (
            tempfile.TemporaryDirectory() as home,
            pytest.MonkeyPatch.context() as patch,
            open_host(Path(home), patch) as host,
        ):
            make(host)
