"""The pages, in Chromium."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from engine.events import Fired
from engine.forces import Side
from pbem.archive.moments import moments
from tests.pbem.web.replay.exhibits import MARKUP, WHISPER, whole

REPLAY = "games/sample.html"
ON_THE_MAP = """() => Object.fromEntries([...document.querySelectorAll("[data-unit]")].map(
    ({dataset}) => [dataset.unit, [Number(dataset.hex), dataset.strength]]))"""

expect.set_options(timeout=30_000)
on_both_screens = pytest.mark.parametrize("screen", ["desktop", "phone"])


@pytest.fixture(scope="module")
def fight():
    """The first step in which the Pact's orders led to one."""
    return next(
        moment
        for moment in moments(whole())
        if any(isinstance(each, Fired) for each in moment.events[None])
        and moment.step.side is Side.PACT
    )


def names(page, table):
    return page.locator(f"#{table} tbody tr:visible th a").all_text_contents()


def sheet(page):
    return page.locator("#sheet").bounding_box()


@on_both_screens
def test_a_link_shows_its_moment_as_each_viewer_saw_it(visit, fight, screen):
    units = [unit for unit in fight.position.full.state.units.values() if unit.hex]
    truth = {unit.id: [unit.hex, str(unit.steps or "D")] for unit in units}
    unseen = [u.id for u in fight.position.nato.view.units if u.steps is None and not u.last_seen]
    with visit(f"{REPLAY}#step={fight.number}&view=full", screen) as page:
        assert page.evaluate(ON_THE_MAP) == truth
        assert page.evaluate("document.getElementById('sheet').naturalWidth") > 2000
        assert page.text_content("#tab-step pre") == fight.step.text
        dice = page.locator(".dice li").all_text_contents()
        assert dice == [str(roll.value) for roll in fight.step.rolls]
        expect(page.locator(".story")).to_contain_text("Fight 1")
        assert page.locator("#action use").count() and page.locator("#fights use").count()

        named = page.locator(".story .hex").first
        named.click()
        expect(page.locator("#inspector b")).to_have_text(named.text_content())

        page.click("[data-viewer=nato]")
        shown = page.evaluate(ON_THE_MAP)
        assert unseen and {shown[unit][1] for unit in unseen} == {"?"}
        assert page.locator("#tab-step pre").count() == 0
        expect(page.locator("#link")).to_have_attribute("href", f"#step={fight.number}&view=nato")
        page.wait_for_url(f"**#step={fight.number}&view=nato")

        page.click("[data-tab=charts]")
        assert page.locator("[data-chart=strength] .line").count() == 1
        assert page.locator("[data-chart=luck] .line").count() == 2
        page.click("[data-viewer=full]")
        steps = sum(unit.steps for unit in units if unit.side is Side.PACT)
        expect(page.locator("[data-chart=strength] output.pact")).to_have_text(f"Pact {steps}")


def test_keys_buttons_and_the_slider_step_through_the_game(visit):
    last = len(whole().steps)
    with visit(f"{REPLAY}#step=nonsense&view=constructor") as page:
        step = page.locator("#link")
        expect(step).to_have_text("Step 1")
        page.keyboard.press("ArrowRight")
        page.click("#next")
        expect(step).to_have_text("Step 3")
        page.locator("#slider").fill("6")
        page.keyboard.press("ArrowLeft")
        expect(step).to_have_text("Step 6")
        page.keyboard.press("Home")
        page.click("#later")
        page.keyboard.press("Shift+ArrowRight")
        expect(page.locator("#clock")).to_contain_text("Turn 2 of")
        page.keyboard.press("End")
        expect(page.locator("#tab-step")).to_contain_text(WHISPER)
        page.keyboard.press("n")
        expect(step).to_have_text(f"Step {last - 1}")
        assert WHISPER not in page.text_content("#panel")
        page.keyboard.press("p")
        expect(step).to_have_text(f"Step {last}")
        page.click("[data-tab=chat]")
        page.click("#tab-chat a >> nth=0")
        expect(step).to_have_text("Step 4")
        page.keyboard.press("Space")
        expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")
        expect(step).not_to_have_text("Step 4")


def test_fingers_pan_pinch_and_pick(visit, fight):
    with visit(f"{REPLAY}#step={fight.number}", "phone") as page:
        screen = page.context.new_cdp_session(page)

        def touch(*moves):
            for kind, points in zip(("Start", "Move", "End"), (*moves, ()), strict=True):
                fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
                event = {"type": f"touch{kind}", "touchPoints": fingers}
                screen.send("Input.dispatchTouchEvent", event)
            return sheet(page)

        unit = next(unit for unit in fight.position.full.state.units.values() if unit.hex)
        page.tap("#whole")
        box = page.locator(f"[data-unit='{unit.id}']").bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#inspector")).to_contain_text(f"{unit.hex}")
        expect(page.locator("#inspector")).to_contain_text(unit.formation.name)
        page.tap("#inspector button")
        page.tap("#closer")
        page.tap("#closer")

        before = sheet(page)
        pinched = touch([(130, 250), (170, 250)], [(110, 250), (190, 250)])
        assert pinched["width"] == pytest.approx(2 * before["width"], rel=0.01)
        panned = touch([(150, 250)], [(190, 220)])
        assert (panned["x"] - pinched["x"], panned["y"] - pinched["y"]) == pytest.approx((40, -30))


@on_both_screens
def test_the_index_filters_and_sorts_and_leads_to_a_tournament(visit, screen):
    with visit("index.html", screen) as page:
        page.click("#games th:has-text('Game')")
        assert names(page, "games") == ["live", "markup", "sample"]
        page.click("#games th:has-text('Game')")
        assert names(page, "games") == ["sample", "markup", "live"]
        page.select_option("[name=scenario]", "20.1")
        assert names(page, "games") == ["sample", "live"]
        page.select_option("[name=outcome]", "unfinished")
        assert (names(page, "games"), names(page, "tournaments")) == (["live"], [])
        page.select_option("[name=outcome]", "")
        page.fill("[name=words]", "SPRING blue")
        assert (names(page, "games"), names(page, "tournaments")) == (["sample"], ["spring"])

        page.click("#tournaments a")
        page.wait_for_load_state()
        page.click("#standings th:has-text('Points')")
        assert page.locator("#standings tbody td:first-child").all_text_contents() == list("321")
        assert MARKUP in page.text_content("#standings")
        assert page.locator("main img").count() == 0
        expect(page.locator(".round a")).to_have_attribute("href", "../games/sample.html")


def test_users_words_stay_text(visit):
    with visit("games/markup.html#step=2") as page:
        assert page.text_content("#tab-step pre") == MARKUP
        assert page.text_content("h1").count(MARKUP) == 2
        assert page.text_content("#tab-chat").count(MARKUP) == 6
        assert page.locator("img[src=x]").count() == 0
        page.click(".home")
        expect(page.locator("#games")).to_contain_text("</script><img")
        assert page.locator("img").count() == 0


def test_a_sides_history_shows_that_side_alone_and_a_web_host_serves_it(visit, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{host.server_port}/{site.name}"
        try:
            with visit("games/live~nato.html#step=99&view=pact", root=root) as page:
                assert page.locator("[data-viewer]").all_text_contents() == ["NATO"]
                expect(page.locator("#link")).to_have_attribute("href", "#step=3&view=nato")
                assert page.evaluate(ON_THE_MAP)
        finally:
            host.shutdown()
