"""The pad in Chromium, by mouse, finger and keyboard."""

from collections import Counter
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from engine.advice.menu.build import menu
from engine.events import AttackOpened
from engine.forces import Side
from engine.hexes import distance
from pbem.maps.hotspots import held_by
from pbem.reports.layout import ReplyLinks
from pbem.web.pad.page import order_pad
from tests.engine.harness import field
from tests.pbem.web.pad.positions import LINKS, errors_in, lines_of, pad_in, pad_of, questions
from tests.support.hosting import NATO, PACT, who_got_what

SCREENS = {
    "desktop": {"viewport": {"width": 1000, "height": 700}},
    "phone": {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True},
}
ON_SCREEN = """hex => {
  camera.show([hex]);
  const mark = document.querySelector(`#marks [data-hex="${hex}"]`).getBoundingClientRect();
  return [mark.x + mark.width / 2, mark.y + mark.height / 2];
}"""


class Pad:
    def __init__(self, page, phone):
        self.page, self.phone = page, phone

    def marked(self, kind):
        return self.page.locator(f"#marks .{kind}").evaluate_all("e => e.map(m => m.dataset.hex)")

    def tap(self, hex_):
        point = self.page.evaluate(ON_SCREEN, str(hex_))
        (self.page.touchscreen.tap if self.phone else self.page.mouse.click)(*point)

    def go(self, hex_):
        self.tap(hex_)
        if self.page.get_by_text("Your units are there").count():
            self.press("here")

    def press(self, name, row=None):
        within = self.page.get_by_role("group", name=row, exact=True) if row else self.page
        within.get_by_role("button", name=name, disabled=False).first.click()

    def unfold(self):
        for summary in self.page.locator("#choices details:not([open]) summary").all():
            summary.click()

    @property
    def orders(self):
        return self.page.locator("#orders").text_content()

    def mail(self):
        """The address, subject and text of the link."""
        if self.phone:
            self.press("Review and send")
        link = urlsplit(self.page.get_by_role("link").get_attribute("href"))
        fields = parse_qs(link.query, keep_blank_values=True)
        return unquote(link.path), fields["subject"][0], fields["body"][0]


@pytest.fixture
def opened(browser, tmp_path):
    """Fails if the page has an error, is too wide, or asks for anything."""

    @contextmanager
    def opening(html, screen="desktop", **options):
        file, requests, faults = tmp_path / "pad.html", [], []
        file.write_text(html, encoding="utf-8")
        with browser.new_context(reduced_motion="reduce", **SCREENS[screen], **options) as context:
            page = context.new_page()
            page.set_default_timeout(20_000)
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", faults.append)
            page.on("console", lambda message: faults.append(message.text))
            page.goto(file.as_uri())
            yield Pad(page, screen == "phone")
            width = SCREENS[screen]["viewport"]["width"]
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not faults
        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]

    return opening


def asked(scenario, topic, side=None, holds=lambda _: True, **options):
    return next(
        game
        for seed in range(1, 6)
        for game in questions(scenario, seed, **options)
        if game.pending.topic == topic and side in (None, game.awaited)
        if holds(menu(game.briefing(game.awaited)))
    )


def played(game, text):
    """The events that the mail is to bring about. The enemy may yet interrupt it."""
    side, lines = game.awaited, lines_of(game, text)
    events, receipt = game.dry_run(side, lines).events, game.submit(side, lines)
    assert not receipt.verdict.errors, text
    assert receipt.played
    return events


def test_a_stack_under_fire_is_turned_with_one_tap(opened):
    war = field("55-1 3820 9", "1/3-1 4019 5", active="20g", plan={"55": "hasty"}, real_map=True)
    war.send(Side.PACT, "standing halt ask; hasty with 55; move 55-1 to 4020 via 3919")
    with opened(pad_of(war.game), "phone") as pad:
        pad.tap(3719)
        war.send(Side.PACT, pad.orders)
    assert war["55-1"].hex == 3719


def test_a_mailed_pad_writes_a_mail_that_the_referee_runs(game, opened):
    game.write(NATO, "blow none")
    (mail,) = game.write(PACT, "pad")
    with opened(pad_in(mail), "phone") as pad:
        pad.press("assault", row="55")
        pad.press("hasty", row="55")
        address, subject, text = pad.mail()
    assert text == "plan 55 hasty\r\n"
    mails = game.serve(mail.reply(text, To=address, Subject=subject, In_Reply_To=None))
    assert who_got_what(mails) == [(PACT, "report"), (NATO, "report")]
    assert mails[0].briefing.view.plan["55"] == "hasty"


@pytest.mark.parametrize(
    ("scenario", "side", "screen"),
    [
        ("20.1", Side.NATO, "desktop"),
        pytest.param("20.1", Side.PACT, "phone", marks=pytest.mark.slow),
        pytest.param("31.6", Side.NATO, "phone", marks=pytest.mark.slow),
        pytest.param("31.6", Side.PACT, "desktop", marks=pytest.mark.slow),
    ],
)
def test_an_attack_and_a_march(opened, scenario, side, screen):
    game = asked(scenario, "activate", side, lambda offered: offered.objectives)
    with opened(pad_of(game), screen) as pad:
        for course in range(pad.page.locator("#choices .main").count()):
            pad.page.locator("#choices .main").nth(course).click()
            if pad.marked("target"):
                break
            pad.press("Undo")
        pad.tap(target := pad.marked("target")[0])
        pad.press("", row="Attack")
        pad.unfold()
        pad.page.locator("#choices .counter").first.click()
        pad.go(pad.marked("post")[0]) if pad.marked("post") else pad.press("Fire from here")
        pad.press("Finish attack")
        attack = pad.orders
        for _ in range(2):
            assert pad.orders == attack
            pad.unfold()
            pad.page.locator("#choices .counter").last.click()
            pad.go(hex_ := pad.marked("reach")[-1])
            marched = pad.orders
            assert f" to {hex_}" in marched
            pad.press("Undo")
    events = played(game, marched)
    assert [e.objective for e in events if isinstance(e, AttackOpened)][:1] == [int(target)]


@pytest.mark.slow
def test_a_strike_goes_before_the_march_that_was_ordered_first(opened):
    def can_strike(offered):
        return any(c.line_takes and c.unit for c in offered.courses[0].choices)

    game = asked("31.6", "activate", Side.NATO, can_strike)
    with opened(pad_of(game)) as pad:
        pad.press("activate")
        pad.unfold()
        pad.page.locator("#choices .counter").first.click()
        pad.go(pad.marked("reach")[0])
        pad.tap(hex_ := [*pad.marked("strike"), *pad.marked("target")][0])
        pad.press("", row="Strike with")
        *_, text = pad.mail()
    assert text.splitlines()[1].startswith(f"strike {hex_} ")
    assert "strike_opened" in [event.kind for event in played(game, text)]


@pytest.mark.slow
def test_setting_up_with_a_split_and_a_dummy(opened):
    game = asked("20.1", "place")
    setup = menu(game.briefing(Side.NATO)).deployment
    placed = Counter(supply for _, supply, _, _ in setup.offered)
    unit = next(
        unit
        for unit, supply, _, steps in setup.offered
        if steps > 1 and len(setup.supplies[supply].counters) > placed[supply] + 1
    )
    with opened(pad_of(game)) as pad:
        pad.unfold()
        pad.press(unit)
        pad.press("One fewer")
        pad.press("Put 1 step")
        pad.go(first := pad.marked("reach")[0])
        pad.unfold()
        pad.press(unit)
        pad.press("Add a dummy")
        pad.go(second := pad.marked("reach")[-1])
        played(game, pad.mail()[-1])
    steps = {(str(unit.hex), unit.steps) for unit in game.state.on_map(Side.NATO)}
    assert {(first, 1), (second, 0)} <= steps


@pytest.mark.slow
def test_the_keyboard_alone_and_the_tick_for_a_check(opened):
    game = asked("20.1", "activate", Side.NATO)
    with opened(pad_of(game), permissions=["clipboard-read"]) as pad:
        keys = pad.page.keyboard
        keys.type(str(game.state.units["35-1"].hex))
        for key in ("Enter", "ArrowLeft", "ArrowLeft", "ArrowDown", "Enter", "Enter"):
            keys.press(key)
        goal = pad.page.locator("#spoken").text_content()[:4]
        for name, key in (("#check", "Space"), ("#copy", "Enter")):
            pad.page.press(name, key)
        text = pad.page.evaluate("navigator.clipboard.readText()")
        keys.press("u")
        assert "march" not in pad.orders
    assert text.splitlines()[:2] == ["check", "activate 35"]
    assert f" to {goal}\nend" in text
    assert not errors_in(game, text)


@pytest.mark.slow
def test_reinforcements_are_offered_together_and_shown_where_they_would_meet_the_enemy(opened):
    def entering(offered):
        return any(unit.id == "12pz-a3" for unit in offered.arrivals)

    game = asked("31.2", "activate", Side.NATO, entering)
    with opened(pad_of(game)) as pad:
        pad.page.evaluate(
            "begin(menu.courses.findIndex((c) => c.opening === 'activate 35')), render()"
        )
        pad.unfold()
        pad.press("35-1")
        pad.press("12pz-a3", row="Who goes")
        middle = int(pad.page.evaluate("hexAt(camera)"))
        goals = [int(hex_) for hex_ in pad.page.evaluate("[...destinations.keys()]")]
        enemies = held_by(game.view(Side.NATO), Side.PACT)
        gaps = {hex_: min(distance(hex_, each) for each in enemies) for hex_ in (middle, *goals)}
        assert gaps[middle] <= min(gaps.values()) + 5
        pad.go(min(goals, key=gaps.get))
        text = pad.orders
    assert "35-1 12pz-a3" in text
    assert not errors_in(game, text)


@pytest.mark.slow
def test_orders_too_long_for_a_link_are_never_cut_short(opened):
    game = asked("20.1", "place")
    links = ReplyLinks(LINKS.address, "x" * 1850)
    with opened(order_pad(game.briefing(Side.NATO), "trial", links)) as pad:
        assert pad.mail()[-1] == ""
        assert pad.page.get_by_text("too long for a mail link").is_visible()


@pytest.mark.slow
def test_without_scripts_it_offers_the_ready_answers_and_names_stay_text(opened):
    game, name = asked("20.1", "blow"), "</title><script>alert(1)</script>"
    html = order_pad(game.briefing(Side.NATO), name, LINKS)
    with opened(html, "phone", java_script_enabled=False) as pad:
        link = pad.page.get_by_role("link", name="blow none")
        assert link.get_attribute("href") == LINKS.link(["blow none"])
        assert pad.page.get_by_text("open it in a browser").is_visible()
        assert pad.page.get_by_role("heading", name=name).is_visible()


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["20.2", "31.2"])
def test_whatever_is_pressed_the_referee_accepts_the_mail(opened, scenario):
    monkey, seen, mails = Path(__file__).with_name("monkey.js").read_text(), Counter(), 0
    for game in islice(questions(scenario, 1, ask=True), 40):
        seen[game.pending.side, game.pending.topic] += 1
        if seen[game.pending.side, game.pending.topic] == 1:
            with opened(pad_of(game)) as pad:
                for text in pad.page.evaluate(monkey, [seen.total(), 2, 20]):
                    assert not errors_in(game, text), text
                    mails += 1
    assert mails > 10
