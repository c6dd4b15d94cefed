"""What a seat's reports may leave out, and when one is due although nothing is asked."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic_core import from_json

from engine.board import Board
from engine.briefing import Briefing
from engine.events import AttackOpened, Event, StrikeOpened
from engine.forces import Side
from engine.orders import Line
from engine.policies.plan import is_line
from engine.view import View
from pbem.language.writer import write_order
from pbem.reports.cribs import order_word
from pbem.reports.letters import Report
from pbem.store.tables import Seat


def note_orders_used(seat: Seat, lines: Iterable[Line], board: Board) -> None:
    """Remember the orders that a player has written, so that their cribs can go."""
    words = {order_word(write_order(line.order, board)) for line in lines}
    seat.orders_used = " ".join(sorted(words.union(_orders_used(seat))))


def as_wanted(report: Report, seat: Seat) -> Report:
    """The report at the length that its player wants."""
    routine = not report.first and report.briefing.view.awaited is not None
    return replace(report, routine=routine, short=not seat.full_reports, used=_orders_used(seat))


def changes(briefing: Briefing, seat: Seat) -> tuple[str, ...]:
    """Which of the score and the lists of orders differ from those of the seat's last report.

    A lasting order that has ended is told of by itself, and so does not count.
    """
    last = from_json(seat.last_report)["briefing"] if seat.last_report else None
    totals = last["score"]["totals"] if last else dict.fromkeys(Side, 0)
    before = {number for number, _ in last["standing"]} if last else set()
    lasting = {number for number, _ in last.get("lasting", [])} if last else set()
    new = [entry for entry in briefing.standing if entry[0] not in before]
    dropped = not new and len(briefing.standing) < len(before)
    differs = {
        "score": briefing.score.totals != totals,
        "plan": dropped or any(map(is_line, new)),
        "standing": dropped or not all(map(is_line, new)),
        "lasting": any(number not in lasting for number, _ in briefing.lasting),
    }
    return tuple(name for name, changed in differs.items() if changed)


def own_fight_ended(before: View, events: Iterable[Event | None], after: View) -> bool:
    """Whether an attack or a strike of the viewer's ended, going only by what he can see."""
    begun = (each for each in events if isinstance(each, AttackOpened | StrikeOpened))
    opened = sum(each.side is after.side for each in begun)
    return _is_attacking(before) + opened > _is_attacking(after)


def _is_attacking(view: View) -> bool:
    attack = view.mission if view.mission and view.mission.activity.attack else view.tracks.strike
    return attack is not None and attack.side is view.side


def _orders_used(seat: Seat) -> tuple[str, ...]:
    return tuple((seat.orders_used or "").split())
