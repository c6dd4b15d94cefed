"""Whatever a person writes is only ever shown."""

from email.header import Header
from pathlib import Path
from typing import get_args

import pytest
from lxml import html

from engine.briefing import Problem, Verdict
from engine.serialization import from_json, to_json
from pbem.demo.mail_pages import write_pages
from pbem.language.reading import Written
from pbem.mail.reading.doubts import DoubtKind
from pbem.mail.transport.local_folders import write_numbered
from pbem.reports.letters import Echo, Letter, Notice
from tests.support.hosting import HOST, NATO, SCENARIO, renderer

MARKUP = """<script>x</script><img src=x onerror="y">{{ 191*7 }}{% raise %}'; DROP TABLE game;--"""
BREAKS = ["\r\nBcc: spy@example.org", "\u2028Bcc: spy@example.org", "=?utf-8?q?=0D=0ABcc:_spy?="]
NOTICES = Path(__file__).parents[4] / "templates" / "notices"
WORDS = ["name", "reason", "address", "why", "words", "cause", "trouble", "sender", "asker", "id"]
WORDS += ["what", "effect", "until", "line", "code"]
WITH_RECORDS = (
    *("lobby/", "moderating/", "tournaments/"),
    *("clock", "game_ended", "messages", "news", "reminder", "resign", "seed", "time_ran_out"),
)
"""Notices whose facts are more than words. Their own features' tests put markup in them."""


def assert_inert(page):
    tree = html.fromstring(page)
    assert not tree.xpath("//script[.='x'] | //*[@onerror]")
    assert "1337" not in tree.text_content()


def test_names_subjects_and_bad_orders_stay_text_in_mails_headers_and_pages(host, tmp_path):
    host.config.name, host.config.host_address = MARKUP + BREAKS[0], HOST
    host.start()
    first, _ = host.serve()
    hostile = []
    for break_ in BREAKS:
        encoded = Header(MARKUP + break_, "utf-8").encode(linesep="\r\n").encode()
        words = f"march 35-1 to {MARKUP}\0{break_}\nadd address {MARKUP}\nhelp {MARKUP}"
        raw = first.reply(words, Subject=None, From=None)
        hostile.append(
            b"Subject: %s\r\nFrom: %s <%s>\r\n%s" % (encoded, encoded, NATO.encode(), raw)
        )
    hostile.append(b"X-Note: \0\xff\r\n" + first.reply("help", From="{{191*7}}`x`@example.org"))
    mails = host.serve(*hostile)
    assert [mail.kind for mail in mails] == ["refusal"] * 3 + ["wrong_address"]
    for mail in mails:
        headers = set(mail.message) - {"X-Pbem-Verdict"}
        assert headers == {*first.message, "In-Reply-To", "References"}
        assert (mail.to, mail.message["Subject"]) == (NATO, first.message["Subject"])
        assert len(mail.message["From"].addresses) == 1
        page = mail.message.get_body(("html",)).get_content()
        assert_inert(page)
        shown = MARKUP if mail.kind == "refusal" else "{{191*7}}"
        assert shown in mail.text
        assert shown in html.fromstring(page).text_content()
    (tmp_path / "mail").mkdir()
    for raw in (*hostile[:3], *(mail.raw for mail in mails)):
        write_numbered(tmp_path / "mail", "to-judge", raw)
    for page in (
        write_pages(tmp_path, MARKUP, MARKUP, tmp_path / "replay.html"),
        *tmp_path.glob("pages/*.html"),
    ):
        assert_inert(page.read_text(encoding="utf-8-sig"))


def notices():
    facts = dict.fromkeys(WORDS, MARKUP) | {"most": 9, "days": 7, "lines": [MARKUP]}
    facts["commands"] = [{"form": MARKUP, "help": MARKUP}]
    facts |= dict.fromkeys(["folder", "arrived", "code", "time"], MARKUP) | dict.fromkeys(
        ["rules", "more"], ()
    )
    facts |= {"unknown": [{"number": MARKUP, "near": []}], "chapters": ()}
    echo = Echo((Written(1, MARKUP),), Verdict((Problem(1, MARKUP),)))
    names = (str(path.relative_to(NOTICES).with_suffix("")) for path in NOTICES.rglob("*.j2"))
    for name in sorted(name for name in names if not name.startswith(WITH_RECORDS)):
        for kind in get_args(DoubtKind) if name == "doubt" else ["restore", ""]:
            flags = dict.fromkeys(["hold", "forged", "takes_over", "confirmed", "kind"], kind)
            yield Notice(name, echo, facts | flags | {"further": [facts | flags]})


@pytest.mark.parametrize("notice", list(notices()), ids=lambda n: f"{n.name} {n.facts['kind']}")
def test_plain_notices_are_worded_and_keep_their_facts_as_text(notice):
    stored = to_json(Letter(None, "judge@example.org", None, notice))
    content = renderer(()).render(from_json(Letter, stored, SCENARIO))
    assert_inert(content.html)
    assert MARKUP in content.text
    assert "1337" not in content.text
