"""Random minefields before play, and random work for engineers."""

from random import Random

from engine.decisions import Task
from engine.hexes import hexside, neighbours
from engine.orders import Lay, Work
from engine.rules import bridges
from engine.rules.advanced import engineers
from engine.state import State, Unit
from pbem.bot.mail_draft import MailDraft
from pbem.bot.random_player.order_parts import one_in, some


def lay_mines(draft: MailDraft, rng: Random) -> None:
    """Lay minefields on roads, where they are likely to be met."""
    state, stage = draft.state, draft.state.stage
    assert stage.zone is not None
    roads = sorted(stage.zone.hexes.intersection(state.board.road_in))
    for hex_ in some(rng, roads, stage.count + stage.dummies):
        draft.attempt(Lay(hex_, dummy=one_in(rng, 2)))


def write_jobs(draft: MailDraft, rng: Random) -> None:
    for engineer in engineers.eligible(draft.state, draft.side):
        if not one_in(rng, 4):
            draft.attempt(rng.choice(_works(rng, draft.state, engineer)))


def _works(rng: Random, state: State, engineer: Unit) -> list[Work]:
    """An engineer's possible jobs. The rare ones are repeated, to make them likelier."""
    hex_, markers, unit = engineer.at, state.markers, rng.choice([engineer.id, None])
    tasks = [Task.SWEEP] * 4 if hex_ in markers.mines else [Task.LAY, Task.LAY_DUMMY]
    tasks += [Task.UNBLOCK] * 3 if hex_ in markers.obstacles else [Task.OBSTRUCT]
    works = [Work(task, hex_, unit=unit) for task in (*tasks, Task.DIG)]
    for side in (hexside(hex_, other) for other in neighbours(hex_)):
        if side in state.board.river_at and bridges.intact(state, side):
            works += [Work(Task.DEMOLISH, bridge=side, unit=unit)] * 4
        elif side in state.board.river_at:
            works += [Work(Task.BUILD, bridge=side, unit=unit)] * 2
    return works
