"""Every report of real games."""

import random
from io import BytesIO

import pytest
from PIL import Image

from engine.forces import Side
from pbem.bot.players import PLAYERS
from pbem.catalog import Catalog
from pbem.language.writer import write_order
from pbem.maps.painter import Painter
from pbem.reports.layout import WIDTH
from pbem.reports.letters import CheckResult, Echo, MapReply
from pbem.reports.render import Renderer
from tests.pbem.reports.playing import Table
from tests.pbem.reports.reading import GMAIL_CLIPS, facts, links, render, says
from tests.pbem.reports.samples import letter, report


def played(scenario_id, player, seed, *, standing="", mails=10_000):
    chemical = Catalog().scenario(scenario_id).advanced
    table, chance = Table(scenario_id, str(seed).encode(), chemical=chemical), random.Random(seed)
    for side in Side if standing else ():
        table.game.submit(side, table.read(standing).lines)
    for _ in range(mails):
        if not (side := table.game.awaited):
            break
        table.send(PLAYERS[player](table.game.briefing(side), chance))
    return table


def set_up():
    table = Table("20.1")
    for mail in ("blow none", "plan all march", "place rest\nend"):
        table.send(mail)
    return table


def assert_tidy(table, body):
    mail = render(body)
    text, html = facts(mail)
    assert text == html
    assert len(mail.html.encode()) < GMAIL_CLIPS
    orders = {line for _, _, lines in links(mail) for line in lines}
    for line in mail.text.splitlines():
        assert len(line) <= WIDTH or line.startswith((">", "    ")) or '"' in line, line
        assert not any(slip in line for slip in ("None,", "None.", " None", "..", " ,", "()")), line
    for order in orders:
        table.read(order)


@pytest.mark.parametrize(("player", "standing"), [("bot", ""), ("random", "ask everything")])
@pytest.mark.slow
def test_every_report_of_a_game_is_tidy(player, standing):
    table = played("20.1", player, 1, standing=standing, mails=30)
    for body in table.reports:
        assert_tidy(table, body)


@pytest.mark.slow
def test_every_report_of_an_advanced_opening_is_tidy():
    table = Table("31.6", chemical=True)
    for _ in range(8):
        offered = table.game.briefing(table.game.awaited).question.offered
        table.send("\n".join(write_order(order, table.scenario.board) for order in offered))
    for body in table.reports:
        assert_tidy(table, body)
    assert any(says(render(body), "Fight 3. The Pact struck at") for body in table.reports)


@pytest.mark.soak
@pytest.mark.parametrize("scenario_id", Catalog().ids())
@pytest.mark.parametrize(("player", "standing"), [("bot", ""), ("random", "ask everything")])
def test_every_report_of_every_scenario_is_tidy(scenario_id, player, standing):
    table = played(scenario_id, player, 2, standing=standing)
    for body in table.reports:
        assert_tidy(table, body)
    assert says(render(table.reports[-1]), "Final score")


def test_only_the_steps_still_off_the_map_are_said_to_be_due():
    table = set_up()
    table.send("activate 20g\nmarch 55 20g-hq from 2516 to 2616")
    assert says(
        render(table.reports[-1]),
        "Ready to enter: 20th Guards Motor Rifle Division (20g, 5 steps), "
        "60th Motor Rifle Regiment (60, 9 steps). Entry hexes: 2502,",
    )


@pytest.mark.slow
def test_the_real_pictures_go_with_their_mails(tmp_path):
    table = set_up()
    game, side = table.game, table.game.awaited
    reading = table.read("activate 20g\nmarch 55 from 2516 toward 3718\nend")
    dry_run = game.dry_run(side, reading.lines)
    renderer = Renderer(Painter(tmp_path))
    for body in (
        report(game.briefing(side)),
        CheckResult(Echo(reading.written, dry_run.verdict), dry_run),
        MapReply(game.view(side), 4019),
    ):
        *_, picture = renderer.render(letter(body)).inline
        assert Image.open(BytesIO(picture.data)).format == "PNG"
