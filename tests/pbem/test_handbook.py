"""The explanations of the rules, and `rule` by mail."""

import ast
import re
from pathlib import Path

import pytest

from pbem.handbook.entries import entries, explained, parts_of, rulings
from pbem.handbook.search import nearest, search
from pbem.language import help as order_help
from pbem.reports.letters import Letter, Notice
from tests.engine.test_rule_coverage import RULES
from tests.support.club import on_sqlite
from tests.support.hosting import NATO, renderer

ROOT = Path(__file__).parents[2]
ANN = "ann@example.org"
NUMBER = r"\d{1,2}(?:\.\d{1,2})?"
CITATION = re.compile(
    rf"\brules? ((?:{NUMBER}(?:, | and | to | or )?)+)|\((\d{{1,2}}\.\d[\d., ]*)\)"
)


def cited_in(text):
    lists = ("".join(found) for found in CITATION.findall(" ".join(text.split())))
    return {number for each in lists for number in re.findall(NUMBER, each)}


def test_every_numbered_rule_has_an_entry_within_its_section_and_chapter():
    assert [rule for rule in RULES.split() if rule not in entries()] == []
    assert [chapter.number for chapter in parts_of(None)] == [str(n) for n in range(1, 32)]
    for entry in entries().values():
        assert entry.parent is None or entries()[entry.parent].title
        assert bool(entry.title) == (len(entry.number.partition(".")[2]) < 2), entry.number


def test_every_rule_that_an_error_or_a_report_cites_is_explained():
    cited = set()
    for path in (*ROOT.glob("engine/**/*.py"), *ROOT.glob("pbem/language/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(text := node.value, str):
                cited |= {text} if re.fullmatch(r"\d{1,2}\.\d{1,2}", text) else cited_in(text)
    for pattern in ("templates/**/*.j2", "pbem/language/*.toml", "scenarios/*.toml"):
        for path in ROOT.glob(pattern):
            cited |= cited_in(path.read_text(encoding="utf-8"))
    assert {"8.22", "9.11", "16.1", "18", "28.23"} <= cited
    assert sorted(cited - entries().keys()) == []


def test_entries_point_only_to_what_exists():
    for entry in entries().values():
        assert set(entry.see) <= entries().keys() - {entry.number}, entry.number
        assert set(entry.orders) <= order_help.ENTRIES.keys(), entry.number


def test_every_ruling_of_the_docs_is_told_with_its_rules():
    rows = re.findall(
        r"^\| \d", (ROOT / "docs/reference/rulings.md").read_text("utf-8"), re.MULTILINE
    )
    assert len(rulings()) == len(rows) > 50
    for ruling in rulings():
        for number in ruling.numbers:
            assert ruling.text in [each["text"] for each in explained(entries()[number])["rulings"]]


@pytest.mark.slow
def test_every_entry_makes_a_mail():
    for entry in entries().values():
        facts = {"rules": [explained(entry)], "unknown": [], "more": [], "chapters": []}
        mail = renderer(()).render(Letter("g", "a@example.org", None, Notice("rule", facts=facts)))
        assert entry.text[0].split()[-1] in mail.text
        assert f"RULE {entry.number}:" in mail.text.upper()


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("stacking", "9"),
        ("stackng", "9"),
        ("zone of control", "7"),
        ("ZOC", "7.1"),
        ("dummies", "6.4"),
        ("retreat", "11.6"),
        ("command points", "5.1"),
        ("river", "8.8"),
        ("march", "8.2"),
        ("victory", "19.3"),
    ],
)
def test_words_find_their_rule(words, first):
    assert search(words)[0].number == first


def test_the_nearest_numbers_keep_to_the_chapter():
    assert [each.number for each in nearest("8.23")] == ["8.17", "8.2", "8.21", "8.22"]
    assert {each.number.partition(".")[0] for each in nearest("8.99")} == {"8"}
    assert nearest("99")[-1].number == "31"


@on_sqlite
def test_a_player_asks_for_rules_and_nothing_moves(game):
    saved = game.saved()
    lines = "rule 8.2\nRule (8,22).\nrule 8.0\nrules 8.23 and 9.1.1\nrule stacking\nrules"
    answers = (game.write(NATO, line)[0] for line in lines.splitlines())
    section, part, chapter, two, word, contents = answers
    assert section.message["Subject"].endswith("trial")
    assert section.says("8.21: A march may use the road rate.")
    assert section.says("keep out of every hex next to an enemy unit")
    assert section.says("help march")
    assert section.says("8.7: Roads")
    assert part.text.index("8.22: It may enter an enemy zone") < part.text.index("8.21: A march")
    assert chapter.says("8.5 Reserve moves: After the missions")
    assert two.says("There is no rule 8.23. The nearest are: - 8.17: How units move - 8.2:")
    assert two.says("The limit is on steps.")
    assert word.says("No move may end with more than ten")
    assert contents.says("31: The Advanced scenarios")
    assert game.saved() == saved


@pytest.mark.slow
@on_sqlite
def test_an_error_tells_how_to_ask_for_its_rule(game):
    game.write(NATO, "blow none")
    game.write("pact@example.org", "plan 55 60 march")
    (refusal,) = game.write(NATO, "place 35-1 at 4019 steps 9\nend")
    line = f"rule {refusal.errors[0].rule}"
    assert refusal.says(f'as in "{line}"')
    assert game.write(NATO, line)[0].says("Setting up")


@pytest.mark.slow
@on_sqlite
def test_prose_that_begins_with_the_word_does_not_stop_the_orders(game):
    mails = game.write(
        NATO, "blow none\nrule 16.1 says that I may, I think\nrules and regulations."
    )
    assert {mail.kind for mail in mails} == {"report"}


@pytest.mark.slow
@on_sqlite
def test_the_lobby_explains_rules_and_sends_a_stranger_only_sound_lines(host):
    (welcome,) = host.serve(host.fresh(ANN, "rule 8.2\nrule xyzzy plugh"))
    assert welcome.body.facts["again"] == ["rule 8.2"]
    (answer,) = host.serve(welcome.reply("rule 8.2"))
    assert answer.says("A march has 6 movement points.")
    (refusal,) = host.ask(ANN, "rule xyzzy")
    assert refusal.errors[0].reason == "No rule has that number or those words"
    assert host.ask(ANN, "help rule")[0].says("rule NUMBER or WORDS")


@on_sqlite
def test_help_with_several_words_finds_their_rule(game):
    (mail,) = game.write(NATO, "help command point")
    assert mail.kind == "rule" and mail.body.facts["rules"][0]["number"].startswith("5")
    (mail,) = game.write(NATO, "What is a command point?")
    assert mail.says("rule command points")
