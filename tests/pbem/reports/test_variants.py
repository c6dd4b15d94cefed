"""How the special rules of the adapted scenarios read, and show on the map."""

from dataclasses import replace

import pytest

from engine.forces import Side
from engine.hexes import hexside
from pbem.maps.painter import Painter
from pbem.reports.letters import CheckResult, Echo, MapReply
from tests.engine.variants.table import war_in
from tests.pbem.reports.playing import Table
from tests.pbem.reports.reading import render, says
from tests.pbem.reports.samples import report

SPAN = hexside(3009, 3109)


@pytest.mark.parametrize(
    ("id_", "words"),
    [
        ("31.1", "less 5 steps between them, shared out in secret"),
        ("31.1", "at the end: 2 for each step of 39g, 57g or their regiments south of the E5"),
        ("31.3", "each in a hex that holds a unit of 1/3, 2/3, 3m or 72fa"),
        ("31.5", "which may not move before turn 2"),
        ("31.5", "2 turns after the first turn that ends with this: the Pact controls every hex"),
        ("31.6", "Steps on each counter, exactly: Leopard 1A4 4, Marder 4."),
        ("31.6", "(3m, 2 steps) with 1 Main HQ (MN) and 1 Tactical HQ (TAC)."),
        ("31.6", "This is judged at the end."),
    ],
)
def test_the_first_mail_gives_the_special_rules(id_, words):
    for body in Table(f"{id_}-standard").reports:
        assert words in " ".join(render(body).text.split())


def test_free_positions_are_asked_with_the_reserve_moves():
    war = war_in("31.3-standard", "1/3-1 3010 4", phase="reserve")
    mail = render(report(war.game.briefing(Side.NATO)))
    assert says(mail, "dig up to 2 improved positions, free, where a unit stays unused: 3010.")


def test_a_military_bridge_is_told_and_drawn():
    table = Table("31.5-standard")
    for mail in ("place rest\nend", "place rest\nend", "blow none"):
        table.send(mail)
    reading = table.read(f"build {SPAN}")
    tried = table.game.dry_run(Side.PACT, reading.lines)
    checked = render(CheckResult(Echo(reading.written, tried.verdict), tried))
    assert says(checked, f"You would build the military bridge {SPAN}.")
    table.send(f"build {SPAN}\nplan all march")
    mail, view = render(table.reports[-1]), table.game.view(Side.NATO)
    assert says(mail, f"The Pact built the military bridge {SPAN}.")
    assert says(mail, f"Military bridges: {SPAN}.")
    assert says(render(MapReply(view, SPAN.low)), "across the Main (military bridge)")
    bare, painter = replace(view, markers=replace(view.markers, built=set())), Painter(None)
    assert painter.around(view, SPAN.low) != painter.around(bare, SPAN.low)
