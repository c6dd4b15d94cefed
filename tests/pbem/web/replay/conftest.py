from contextlib import contextmanager

import pytest

from engine.forces import Side
from pbem.archive.format import Archive
from pbem.archive.one_side import one_side
from pbem.web.replay.build import build_site
from tests.pbem.web.replay import exhibits

SCREENS = {
    "desktop": {"viewport": {"width": 1280, "height": 800}},
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True},
}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    history = one_side(exhibits.opening("live", result=None), Side.NATO)
    archives = [
        Archive((exhibits.whole(),), exhibits.tournament()),
        Archive((exhibits.marked_up(), history)),
    ]
    build_site(archives, folder)
    return folder


@pytest.fixture
def visit(browser, site):
    """Opens a page, and fails if it has an error or asks for anything outside the site."""

    @contextmanager
    def visiting(path, screen="desktop", root=None):
        root = root or site.as_uri()
        requests, faults = [], []
        with browser.new_context(reduced_motion="reduce", **SCREENS[screen]) as context:
            page = context.new_page()
            page.on("request", lambda request: requests.append(request.url))
            page.on("requestfailed", lambda request: faults.append(request.url))
            page.on("pageerror", faults.append)
            page.on("console", lambda message: faults.append(message.text))
            page.goto(f"{root}/{path}")
            yield page
            width = SCREENS[screen]["viewport"]["width"]
            assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert not faults
        assert requests
        assert all(url.startswith((f"{root}/", "data:image/png")) for url in requests)

    return visiting
