"""A moderator's acts on a game, except changing its players. Most return their notice."""

from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session

from engine.corrections import Correction, SetUnit
from engine.forces import Side
from engine.game import CannotResume, Game
from engine.loading.files import DataError
from engine.loading.scenario import load_scenario
from engine.orders import IllegalOrder
from engine.phrases import SIDE
from engine.scenario import Scenario
from engine.serialization import to_json
from pbem.clocks.times import show_duration
from pbem.failure import Failure
from pbem.language.corrections import read_corrections, write_correction
from pbem.referee.games.open_game import OpenGame, end_game
from pbem.referee.games.timekeeping import extend_clock, pause_game, resume_game
from pbem.referee.games.tournament_records import load, tournament_of
from pbem.referee.moderating.checkpoints import Checkpoint, Checkpoints
from pbem.referee.moderating.interventions import ask_afresh, go_back, keep_intervention
from pbem.referee.moderating.moderation import Moderation
from pbem.referee.moderating.who_has_seen import note_seen
from pbem.reports.letters import Notice, Report
from pbem.results import Ending, Result, awarded
from pbem.store.data_files import files_of
from pbem.store.tables import BoardRow, GameRow, Hold
from pbem.tournaments.rounds import record


def pause(moderation: Moderation) -> Notice:
    moderation.check_neutral()
    moderation.check_in_play()
    pause_game(moderation.context, moderation.row)
    return moderation.announce("pause")


def resume(moderation: Moderation) -> Notice:
    moderation.check_neutral()
    moderation.check_in_play()
    resume_game(moderation.context, moderation.row)
    return moderation.announce("resume")


def extend(moderation: Moderation, side: Side, time: timedelta) -> Notice:
    if moderation.holds(side) or not moderation.holds(side.enemy):
        moderation.check_neutral()
    moderation.check_in_play()
    extend_clock(moderation.context, moderation.row, side, time)
    return moderation.announce("extend", f"{SIDE[side]}'s clock by {show_duration(time)}")


def checked_result(moderation: Moderation, winner: Side | None) -> Result:
    """The result that `declare` would give the game. Raises Failure if it may not."""
    moderation.check_neutral()
    result = awarded(winner, Ending.DECLARED, _scenario(moderation).victory.scale)
    _check_result(moderation.context.db, moderation.row, result)
    return result


def declare(moderation: Moderation, winner: Side | None) -> Notice:
    result = checked_result(moderation, winner)
    notice = moderation.announce("declare", f"a win for {SIDE[winner]}" if winner else "a draw")
    end_game(moderation.context, moderation.row, result, moderation.reason)
    return notice


def checkpoints(moderation: Moderation) -> list[Checkpoint]:
    return Checkpoints(moderation.context.db, moderation.row.id, _scenario(moderation)).all()


def roll_back(moderation: Moderation, number: int) -> Notice:
    """Take a game back to a checkpoint. That also frees one that a fault has held."""
    row, scenario = moderation.row, _scenario(moderation)
    moderation.check_neutral()
    moderation.check_in_play()
    if row.hold is Hold.RESTORE:
        raise Failure(
            f"the game {row.name} is held after a restore", "ask the host to resume it first"
        )
    points = Checkpoints(moderation.context.db, row.id, scenario)
    checkpoint = points.numbered(number)
    try:
        game = Game.load_to_rewind(scenario, row.seed, row.saved)
    except CannotResume as error:
        raise Failure(f"the game {row.name} cannot be rolled back: {error}") from error
    game.skip_dice(row.dice_floor)
    row.hold = row.hold_reason = None
    notice = moderation.announce("rollback", checkpoint.words)
    open_game = OpenGame(moderation.context, row, scenario, game)
    go_back(open_game, points, checkpoint)
    open_game.close()
    return notice


def correct(moderation: Moderation, text: str) -> Notice:
    """Change the position by hand. Even a refusal can tell a secret, so it counts as a look."""
    moderation.check_neutral()
    moderation.check_in_play()
    open_game = moderation.open_game()
    corrections = read_corrections(text, open_game.scenario)
    _note_look(moderation)
    try:
        open_game.game.correct(corrections)
    except IllegalOrder as error:
        moderation.announce("look")
        facts = {"reason": error.reason, "rule": error.rule, "advice": error.advice}
        return Notice("moderating/not_corrected", facts=facts)

    def told_to(*sides: Side) -> str:
        known = (_as_known(each, open_game.scenario, sides) for each in corrections)
        return "; ".join(write_correction(each) for each in known if each)

    moderation.log("correction", told_to())
    for side, seat in open_game.seats.items():
        moderation.context.mail_seat(seat, moderation.notice("correction", told_to(side)), None)
    keep_intervention(open_game, corrections=to_json(corrections))
    ask_afresh(open_game)
    open_game.close()
    return moderation.notice("correction", told_to(*Side))


def look(moderation: Moderation) -> dict[Side, Report]:
    """Show a moderator both sides' reports, and tell the players that he has seen them."""
    moderation.check_neutral()
    open_game = moderation.open_game()
    _note_look(moderation)
    reports = {
        side: _without_notes(open_game.position(seat)) for side, seat in open_game.seats.items()
    }
    moderation.announce("look")
    return reports


def _without_notes(report: Report) -> Report:
    return replace(report, affairs=report.affairs and replace(report.affairs, notes=()))


def _note_look(moderation: Moderation) -> None:
    for address in moderation.addresses:
        for seat in moderation.seats.values():
            note_seen(moderation.context.db, address, seat)


def _as_known(change: Correction, scenario: Scenario, sides: tuple[Side, ...]) -> Correction | None:
    """A correction as these sides may know it: only its owner learns a counter's steps (6.32)."""
    if not isinstance(change, SetUnit) or not change.steps:
        return change
    if scenario.forces.counters[change.unit].side in sides:
        return change
    return replace(change, steps=None) if change.hex or change.used is not None else None


def _scenario(moderation: Moderation) -> Scenario:
    try:
        return load_scenario(files_of(moderation.context.db, moderation.row))
    except DataError as error:
        raise Failure(f"the data files of {moderation.row.name} no longer load: {error}") from error


def _check_result(db: Session, game: GameRow, result: Result) -> None:
    """Refuse a result that the game's tournament can no longer take."""
    if row := tournament_of(db, game.id):
        board = db.get_one(BoardRow, game.id)
        record(load(db, row).event, board.round, board.entrant, result)
