"""What a moderator can do to a game, but for changing its players. Most return their notice."""

from dataclasses import replace
from datetime import timedelta

from engine.corrections import Correction, SetUnit
from engine.forces import Side
from engine.game import CannotResume, Game
from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.orders import IllegalOrder
from engine.scenario import Scenario
from engine.stored import to_json
from pbem.clocks.times import show_duration
from pbem.failure import Failure
from pbem.language.corrections import read_corrections, write_correction
from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.referee.moderating.interventions import ask_afresh, go_back, keep_intervention
from pbem.referee.moderating.moderation import SIDES, Moderation
from pbem.referee.moderating.seen import note_seen
from pbem.referee.moderating.tournament_guards import check_result
from pbem.referee.open_game import OpenGame, end_game
from pbem.referee.timekeeping import extend_clock, pause_game, resume_game
from pbem.reports.letters import Notice, Report
from pbem.results import Ending, Result, awarded
from pbem.store.data_files import files_of
from pbem.store.tables.games import Hold


def pause(bench: Moderation) -> Notice:
    bench.check_neutral()
    bench.check_in_play()
    pause_game(bench.post, bench.row)
    return bench.announce("pause")


def resume(bench: Moderation) -> Notice:
    bench.check_neutral()
    bench.check_in_play()
    resume_game(bench.post, bench.row)
    return bench.announce("resume")


def extend(bench: Moderation, side: Side, time: timedelta) -> Notice:
    if bench.holds(side) or not bench.holds(side.enemy):
        bench.check_neutral()
    bench.check_in_play()
    extend_clock(bench.post, bench.row, side, time)
    return bench.announce("extend", f"{SIDES[side]}'s clock by {show_duration(time)}")


def checked_result(bench: Moderation, winner: Side | None) -> Result:
    """The result that `declare` would give the game. Raises Failure if it may not."""
    bench.check_neutral()
    result = awarded(winner, Ending.DECLARED, _scenario(bench).victory.scale)
    check_result(bench.post.db, bench.row, result)
    return result


def declare(bench: Moderation, winner: Side | None) -> Notice:
    result = checked_result(bench, winner)
    notice = bench.announce("declare", f"a win for {SIDES[winner]}" if winner else "a draw")
    end_game(bench.post, bench.row, result, bench.reason)
    return notice


def checkpoints(bench: Moderation) -> list[Checkpoint]:
    return Checkpoints(bench.post.db, bench.row.id, _scenario(bench)).all()


def roll_back(bench: Moderation, number: int) -> Notice:
    """It also frees a game that a fault has held. One that is over may have shown its seed."""
    row, scenario = bench.row, _scenario(bench)
    bench.check_neutral()
    bench.check_in_play()
    if row.hold is Hold.RESTORE:
        raise Failure(
            f"the game {row.name} is held after a restore; ask the host to resume it first"
        )
    points = Checkpoints(bench.post.db, row.id, scenario)
    checkpoint = points.numbered(number)
    try:
        game = Game.load_to_rewind(scenario, row.seed, row.saved)
    except CannotResume as error:
        raise Failure(f"the game {row.name} cannot be rolled back: {error}") from error
    game.skip_dice(row.dice_floor)
    row.hold = row.hold_reason = None
    notice = bench.announce("rollback", checkpoint.words)
    sitting = OpenGame(bench.post, row, scenario, game)
    go_back(sitting, points, checkpoint)
    sitting.close()
    return notice


def correct(bench: Moderation, text: str) -> Notice:
    """Why the rules refuse one can tell a secret, so even that counts as a look."""
    bench.check_neutral()
    bench.check_in_play()
    sitting = bench.sitting()
    corrections = read_corrections(text, sitting.scenario)
    _note_look(bench)
    try:
        sitting.game.correct(corrections)
    except IllegalOrder as error:
        bench.announce("look")
        facts = {"reason": error.reason, "rule": error.rule, "advice": error.advice}
        return Notice("moderating/not_corrected", facts=facts)

    def told_to(*sides: Side) -> str:
        known = (_as_known(each, sitting.scenario, sides) for each in corrections)
        return "; ".join(write_correction(each) for each in known if each)

    bench.log("correction", told_to())
    for side, seat in sitting.seats.items():
        bench.post.to_seat(seat, bench.notice("correction", told_to(side)), None)
    keep_intervention(sitting, corrections=to_json(corrections))
    ask_afresh(sitting)
    sitting.close()
    return bench.notice("correction", told_to(*Side))


def look(bench: Moderation) -> dict[Side, Report]:
    """Each side's report of how things stand."""
    bench.check_neutral()
    sitting = bench.sitting()
    _note_look(bench)
    reports = {side: _without_notes(sitting.position(seat)) for side, seat in sitting.seats.items()}
    bench.announce("look")
    return reports


def _without_notes(report: Report) -> Report:
    return replace(report, affairs=report.affairs and replace(report.affairs, notes=()))


def _note_look(bench: Moderation) -> None:
    for address in bench.addresses:
        for seat in bench.seats.values():
            note_seen(bench.post.db, address, seat)


def _as_known(change: Correction, scenario: Scenario, sides: tuple[Side, ...]) -> Correction | None:
    """Only its owner learns a counter's steps (6.32)."""
    if not isinstance(change, SetUnit) or not change.steps:
        return change
    if scenario.forces.counters[change.unit].side in sides:
        return change
    return replace(change, steps=None) if change.hex or change.used is not None else None


def _scenario(bench: Moderation) -> Scenario:
    try:
        return load_scenario(files_of(bench.post.db, bench.row))
    except DataError as error:
        raise Failure(f"the data files of {bench.row.name} no longer load: {error}") from error
