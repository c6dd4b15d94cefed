"""What mail programs allow, and what they show first."""

from dataclasses import replace

import pytest

from engine.decisions import Topic
from pbem.reports.game_status import News, OpenOffer
from pbem.reports.letters import Notice, Refusal
from tests.pbem.reports import advanced
from tests.pbem.reports.reading import html_words, render, text_words, tree
from tests.pbem.reports.samples import AFFAIRS, DEADLINE, SCENARIO, briefing, question, report
from tests.pbem.reports.test_render import BODIES, BUSY, REFUSED

ELEMENTS = {
    "html": {"lang"},
    "meta": {"charset", "name", "content"},
    "table": {"role", "width", "align", "cellpadding", "cellspacing"},
    "tr": {"valign"},
    "td": {"width", "bgcolor"},
    "th": {"width", "align", "scope", "nowrap"},
    "a": {"href"},
    "img": {"src", "alt", "width"},
} | {tag: set() for tag in ("head", "title", "body", "h1", "h2", "h3", "p", "div", "ul", "li")}
ELEMENTS |= {tag: set() for tag in ("pre", "code", "b", "br")}
"""With their attributes, apart from `style`."""
PROPERTIES = {
    *("color", "background-color", "font-family", "font-size", "line-height", "text-decoration"),
    *("margin", "margin-top", "padding", "padding-left", "padding-bottom", "width", "height"),
    *("border", "border-width", "border-left", "border-bottom", "border-collapse", "table-layout"),
}
ORNAMENTS = {
    *("background", "border-radius", "border-top", "display", "max-width", "opacity"),
    *("white-space", "word-wrap", "-webkit-text-size-adjust"),
}
"""One program or another ignores these, most often Outlook for Windows. No fact rests on them."""
PREVIEW = 90
PHONE = {"width": 375, "height": 667}

CHATTY = replace(AFFAIRS, news=(News("", mine=False, text="Good luck! " * 40 + "x" * 200),))
ASKING = {
    "first": report(BUSY, first=True, affairs=CHATTY, opponent="W" * 30),
    "routine": report(advanced.asking(Topic.JAM), routine=True, affairs=CHATTY),
    "refusal": Refusal(REFUSED, briefing(), AFFAIRS),
}


def style_of(element):
    rules = (rule.partition(":") for rule in element.get("style", "").split(";") if rule)
    return {name: value for name, _, value in rules}


@pytest.mark.parametrize("body", [*BODIES, *ASKING.values()], ids=lambda body: body.kind)
def test_the_html_keeps_to_what_gmail_outlook_and_apple_mail_allow(body):
    for element in tree(render(body)).xpath("//*"):
        style = style_of(element)
        assert set(element.attrib) - {"style"} <= ELEMENTS[element.tag]
        assert set(style) <= PROPERTIES | ORNAMENTS
        assert style.get("display", "block") in ("block", "inline-block")
        assert not any("url(" in value for value in style.values())
        if element.tag == "img":
            assert element.get("src").startswith("cid:") and len(element.get("alt").split()) > 5


@pytest.mark.parametrize("body", [*BODIES, *ASKING.values()], ids=lambda body: body.kind)
def test_a_colour_is_set_only_with_its_background_so_that_dark_mode_works(body):
    def is_filled(element):
        return "bgcolor" in element.attrib or "background-color" in style_of(element)

    for element in tree(render(body)).xpath("//*"):
        coloured = "color" in style_of(element)
        assert coloured or not is_filled(element)
        assert not coloured or any(map(is_filled, [element, *element.iterancestors()]))


@pytest.mark.parametrize("words", [text_words, html_words])
def test_an_inbox_shows_the_question_and_the_deadline(words):
    asked = briefing(question=question(Topic.ACTIVATE))
    assert words(render(report(asked, first=True, affairs=CHATTY)))[:PREVIEW] == (
        "Your move. Which brigade do you activate, or do you pass? Answer by Tue 11 Mar 2031 13:00 "
    )
    reminder = render(Notice("reminder", facts={"affairs": AFFAIRS}))
    assert f"it is your move. Answer by {DEADLINE}" in words(reminder)[:PREVIEW]


@pytest.mark.parametrize("body", ASKING.values(), ids=ASKING)
def test_the_deadline_is_given_once(body):
    assert text_words(render(body)).count(DEADLINE) == 1


def test_a_phone_shows_the_question_and_the_deadline_at_once_and_never_scrolls_sideways(browser):
    with browser.new_context(viewport=PHONE, is_mobile=True) as context:
        page = context.new_page()
        for body in (*ASKING.values(), *BODIES[2:7]):
            page.set_content(render(body).html)
            assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
            if body in ASKING.values():
                for words in ("?", DEADLINE):
                    box = page.get_by_text(words).first.bounding_box()
                    assert box["y"] + box["height"] < PHONE["height"] / 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phones_first_screen_has_the_question_the_news_and_the_top_of_the_map(browser, scheme):
    busy = report(BUSY, routine=True, short=True, changed=("score",), opponent="W" * 30)
    offered = replace(AFFAIRS, offers=(OpenOffer("draw", mine=False, until=None),))
    greeted = replace(AFFAIRS, news=(News("", mine=False, text="Good luck, and have fun! " * 4),))
    cases = [(replace(busy, affairs=each), "you lost") for each in (CHATTY, offered, greeted)]
    cases.append((replace(busy, first=True, routine=False, affairs=AFFAIRS), SCENARIO.summary[:30]))
    with browser.new_context(viewport=PHONE, is_mobile=True, color_scheme=scheme) as context:
        page = context.new_page()
        for body, news in cases:
            page.set_content(render(body).html)
            above = (page.get_by_text(words).first for words in ("?", DEADLINE, news))
            tops = [each.bounding_box()["y"] for each in (*above, page.locator("img").first)]
            assert tops == sorted(tops)
            assert tops[-1] < PHONE["height"] - 75
