import pytest

from pbem.mail.reading.html import read_html
from pbem.mail.reading.quote_headings import Marks
from pbem.mail.reading.quotes import Splitter

WROTE = "On Sat, Mar 7, 2026 at 9:00 AM Referee <judge@example.org> wrote:"
FIELDS = "From: Referee <judge@example.org>\nSent: Saturday\nTo: nato@example.org\nSubject: demo"


def own_words(text):
    splitter = Splitter(Marks(("judge@example.org",), "Referee", "Re: demo"))
    return "\n".join(filter(None, splitter.split(text).own))


def html_to_text(html):
    return read_html(html).text


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f"Hello\n\n{WROTE}\n> pass\n\nend", "Hello\nend"),
        (f"{WROTE}\npass", ""),
        (f"{FIELDS}\n\npass", ""),
        (f"end\n{FIELDS}\n\n> march 35-1 to 3012\npass", "end"),
        ("end\nMarch 7, 2026, 09:00, the referee said:\n> pass", "end"),
        ("end\nla 7.3.2026 judge@example.org kirjoitti:\npass", "end"),
        ("end\nLähettäjä: judge@example.org\nLähetetty: la\nAihe: demo\npass", "end"),
        ("end\n-- \nstatus", "end"),
        ("activate 35\n--\nend", "activate 35\n--\nend"),
        ("On second thoughts:\nend", "On second thoughts:\nend"),
        ("Orders for 35:\nend", "Orders for 35:\nend"),
        ("activate 35:\n> pass\nend", "activate 35:\nend"),
        ("--- my original plan ---\nend", "--- my original plan ---\nend"),
        ("end\n7.3.2026 9.00 Referee kirjoitti:\npass", "end"),
        ("say write to nato@example.org:\nend", "say write to nato@example.org:\nend"),
        ("Game: demo\nTime: 06:00\nSide: NATO\nend", "Game: demo\nTime: 06:00\nSide: NATO\nend"),
        ("end # as at 4120:\n> pass", "end # as at 4120:"),
    ],
)
def test_own_words(text, own):
    assert own_words(text) == own


def test_html_written_between_quotes():
    html = (
        '<?xml version="1.0" encoding="iso-8859-1"?>'
        f"<div>{WROTE}</div><blockquote>pass<blockquote>look</blockquote></blockquote>"
        "blow Haß<span>furt</span><blockquote><pre>pass</pre></blockquote><p>end</p>"
    )
    assert own_words(html_to_text(html)) == "blow Haßfurt\nend"


def test_deeply_nested_html_is_read_to_its_end():
    assert own_words(html_to_text("<div>look" * 150 + "<div>end")).endswith("look\nend")


def test_long_mail_is_not_cut_short():
    assert own_words("On and on\n\n\n" * 900 + "end").endswith("\nend")
