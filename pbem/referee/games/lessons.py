"""Adding tutorial lessons to a seat's reports. Its last report records what it was taught."""

from dataclasses import replace

from engine.scenario import Scenario
from engine.serialization import from_json
from pbem.lessons.card import Card
from pbem.lessons.choosing import next_card
from pbem.reports.letters import Report
from pbem.store.tables import Seat


def with_lesson(report: Report, seat: Seat) -> Report:
    """The report with its lesson, which stays the same for as long as the question does."""
    last = _last_report(seat, report.briefing.view.scenario)
    if last and seat.last_report_question == seat.question:
        return replace(report, lesson=last.lesson, taught=last.taught)
    taught = last.taught if last else ()
    card = next_card(report.briefing, taught)
    return replace(
        report, lesson=card, taught=(*taught, card.title) if card and card.number else taught
    )


def present_lesson(seat: Seat, scenario: Scenario) -> Card | None:
    last = _last_report(seat, scenario)
    return last.lesson if last and seat.last_report_question == seat.question else None


def _last_report(seat: Seat, scenario: Scenario) -> Report | None:
    """The seat's last report. Reading one is slow, so None if the scenario has no lessons."""
    if scenario.lessons and seat.last_report:
        return from_json(Report, seat.last_report, scenario)
    return None
