"""What the pages name exists, and their generated parts are current."""

import importlib.util
import re
import shlex

import pytest

from pbem.catalog import Catalog
from pbem.language.reader import read_orders
from pbem.language.syntax import order_words
from pbem.referee.commands.phrasing import recognised
from pbem.referee.commands.registry import PERSON_COMMANDS, SEAT_COMMANDS
from tests.pbem.docs.pages import PAGES, ROOT, blocks, prose, spans, text_of
from tools.docs import interface, tables

RUN_BY = {
    "README.md": "pbem/docs/test_readme.py",
    "docs/playing/advanced-game.md": "pbem/docs/test_orders.py",
    "docs/reference/writing-scenarios.md": "engine/loading/test_guide.py",
    "docs/hosting/setup.md": "pbem/docs/test_commands.py",
    "docs/playing/lobby.md": "pbem/referee/test_lobby.py",
    "docs/hosting/moderating.md": "pbem/referee/test_moderating.py",
    "docs/reference/orders.md": "pbem/docs/test_orders.py",
    "docs/playing/guide.md": "engine/test_sample_game.py",
    "docs/hosting/replay-site.md": "pbem/docs/test_commands.py",
    "docs/hosting/starting-games.md": "pbem/referee/test_table.py",
    "docs/hosting/running-a-tournament.md": "pbem/referee/tournaments/test_tournaments.py",
    "docs/hosting/running-the-lobby.md": "pbem/referee/test_lobby.py",
}
"""The test that runs a page's blocks."""
NOTHING_TO_RUN = {"docs/developing/architecture.md", "docs/reference/archives.md"}
"""Their blocks are diagrams and output."""
NOT_ORDERS = {"fire = 2", "remove 35-1", "stop if", "give ground"}
"""A key of a data file, a moderator's correction, and the starts of two orders."""
SOURCE_FOLDERS = ("engine", "pbem", "templates", "tests", "tools")
COMMANDS = dict(interface.commands())
each_page = pytest.mark.parametrize("page", PAGES)


@pytest.mark.parametrize("made", [interface, tables])
def test_a_generated_page_is_current(made):
    assert made.PATH.read_text(encoding="utf-8") == made.page(), f"run: python -m {made.__name__}"


def test_each_page_with_examples_has_a_test_that_runs_them():
    assert {page for page in PAGES if blocks(page)} == {*RUN_BY, *NOTHING_TO_RUN}
    assert all((ROOT / "tests" / path).exists() for path in RUN_BY.values())


@each_page
def test_orders_in_the_running_text_can_be_read(page):
    scenarios = [Catalog().scenario(id_) for id_ in ("20.1", "31.6")]
    for span in set(spans(page)) - NOT_ORDERS:
        is_a_form = " " not in span or re.search(r"[A-Z]\b|[|\[]", span)
        is_a_command = recognised(span, (*SEAT_COMMANDS, *PERSON_COMMANDS))
        if span.split()[0] in order_words() and not (is_a_form or is_a_command):
            assert not all(read_orders(span, s.board, s.forces).errors for s in scenarios), span


@each_page
def test_commands_and_their_options_exist(page):
    lines = [line.strip() for line in text_of(page).splitlines() if line.startswith("    ")]
    lines += [line for block in blocks(page, "sh") for line in block.splitlines()]
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for line in (*lines, *spans(page)):
        line = re.sub(r"^(time |\.venv/bin/)|\[?-c \S+ ", "", line)
        if line.startswith("pbem ") and line != "pbem COMMAND":
            name = max((name for name in COMMANDS if f"{line} ".startswith(f"{name} ")), key=len)
            known = {*interface.options(COMMANDS[name]), "--help"}
            assert set(re.findall(r"--[a-z-]+", line)) <= known, line
        elif line.startswith("make "):
            assert shlex.split(line)[1] in targets, line
        elif line.startswith(("python -m tests.", "python -m tools.")):
            assert importlib.util.find_spec(line.split()[2]), line


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)]+)\)", prose(page)):
        file, _, anchor = target.partition("#")
        path = PAGES[page].parent / file if file else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@each_page
def test_the_source_paths_that_a_page_names_exist(page):
    """A page gives each path from the repository's root. Capitals are blanks to fill."""
    folders = "engine|pbem|templates|scenarios|tests|tools|docs|\\.ci"
    paths = re.findall(rf"(?<![\w/.-])(?:{folders})/[\w/.*-]*", text_of(page))
    patterns = {re.sub(r"[A-Z]{2,}", "*", path).rstrip("./") for path in paths}
    assert [each for each in patterns if not any(ROOT.glob(each))] == []


@pytest.mark.parametrize("page", [page for page in PAGES if "/developing/" in page])
def test_the_files_and_names_on_a_developers_page_exist(page):
    """A file named without its folder is somewhere, and a name of the code is used somewhere."""
    files = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*.*")]
    code = "\n".join(path.read_text(encoding="utf-8") for path in files if path.suffix == ".py")
    known = {*re.findall(r"\w+", code), *(path.stem for path in files)}
    for span in spans(page):
        if re.fullmatch(r"\w+\.(py|j2|toml|lark)", span):
            assert span in {path.name for path in (*files, *ROOT.iterdir())}, span
        elif re.fullmatch(r"[\w.]*(_|[A-Z][a-z])[\w.]*", span) and not (ROOT / span).exists():
            assert set(span.split(".")) <= known, span


def test_the_readme_lists_every_page():
    assert {page for page in PAGES if f"({page})" not in text_of("README.md")} == {"README.md"}
