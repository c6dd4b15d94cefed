"""Runs the wording templates, which turn a letter into a subject and a Page."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import TemplateRuntimeError, pass_context
from jinja2.runtime import Context

from engine.briefing import Outcome
from engine.decisions import AIR_UNIT, OFF_MAP
from engine.hexes import hexside, neighbours
from engine.orders import Order
from engine.phrases import capitalised
from engine.view import View
from pbem.language import help as order_help
from pbem.language.writer import write_order
from pbem.reports import advanced_lists, brevity, condensing, cribs, letters, position_lists
from pbem.reports.page import Page
from pbem.templating import environment

_LETTER_TEMPLATES = {
    "check": "checkresult",
    "map": "mapreply",
    "reach": "reachreply",
    "pad": "padreply",
    "help": "helpreply",
}
"""The template for each kind of letter, where the two names differ. Hosts override them by name."""


class Wording:
    def __init__(self, overrides: Sequence[Path] = ()) -> None:
        # These templates make plain text. The HTML layout escapes all of it.
        self._environment = environment(overrides, trim=False)
        self._environment.filters.update(written=_written, mean=_mean, uncited=brevity.uncited)
        self._environment.filters["opening"] = lambda text: capitalised(text.strip())
        self._environment.tests["in_the_rear"] = lambda unit: brevity.is_rear(unit.counter)
        self._environment.tests["last_step_of_attack"] = brevity.is_last_step
        self._environment.globals.update(
            AIR_UNIT=AIR_UNIT,
            OFF_MAP=OFF_MAP,
            hexside=hexside,
            neighbours=neighbours,
            order_help=order_help,
            abridged=condensing.abridged,
            rehearsed=condensing.rehearsed,
            essentials=brevity.essentials,
            toll_of=brevity.toll_of,
            moved_by=brevity.moved_by,
            has_units=brevity.has_units,
            column=brevity.column,
            by_hex=brevity.by_hex,
            able_to_act=brevity.able_to_act,
            nearest_enemies=brevity.nearest_enemies,
            order_word=cribs.order_word,
            steps_lost_otherwise=condensing.steps_lost_otherwise,
            choices=condensing.choices,
            musters=position_lists.musters,
            crossings=position_lists.crossings,
            open_topics=position_lists.open_topics,
            by_zone=position_lists.by_zone,
            is_detachment=position_lists.is_detachment,
            steps_at_risk=position_lists.steps_at_risk,
            arrivals=position_lists.arrivals,
            to_come=position_lists.to_come,
            spans=position_lists.spans,
            hits_absorbed=position_lists.hits_absorbed,
            fire_values=advanced_lists.fire_values,
            gas_zones=advanced_lists.gas_zones,
            stocks=advanced_lists.stocks,
            assets=advanced_lists.assets,
            sides_with=advanced_lists.sides_with,
            turns_with=advanced_lists.turns_with,
            deliveries=advanced_lists.deliveries,
        )

    def subject(self, letter: letters.Letter) -> str:
        """A letter's subject, as one line. The tag is added whatever the template says."""
        template = self._environment.get_template("subject.j2")
        subject = template.render(game=letter.game, body=letter.body)
        return " ".join(f"{subject} {letter.subject_tag or ''}".split())

    def page(self, letter: letters.Letter, **facts: object) -> Page:
        name = f"letters/{_LETTER_TEMPLATES.get(letter.body.kind, letter.body.kind)}.j2"
        return self.fill(name, _view(letter.body), game=letter.game, body=letter.body, **facts)

    def fill(self, name: str, view: View | None, **facts: object) -> Page:
        page = Page()
        stray = self._environment.get_template(name).render(page=page, **facts, **_shorthand(view))
        if stray.strip():
            raise TemplateRuntimeError(
                f"{name} or one of its parts has text outside any block of the page: "
                f"{stray.strip()[:40]!r}. Put it inside a `call page.paragraph()` block."
            )
        return page


def _view(body: letters.Body) -> View | None:
    match body:
        case letters.Report() | letters.Refusal() | letters.PadReply():
            return body.briefing.view
        case letters.CheckResult():
            return body.dry_run.view
        case letters.MapReply() | letters.Bulletin():
            return body.view
        case letters.ReachReply():
            return body.reach.view
    return None


def _shorthand(view: View | None) -> Mapping[str, Any]:
    if view is None:
        return {}
    scenario = view.scenario
    return {
        "view": view,
        "scenario": scenario,
        "board": scenario.board,
        "forces": scenario.forces,
        "seen": {unit.id: unit for unit in view.units},
    }


@pass_context
def _written(context: Context, order: Order) -> str:
    return write_order(order, context["board"])


def _mean(outcomes: Iterable[Outcome], what: str) -> float:
    """The mean of one field of an attack's outcomes, weighted by their chances."""
    return sum(outcome.chance * float(getattr(outcome, what)) for outcome in outcomes)
