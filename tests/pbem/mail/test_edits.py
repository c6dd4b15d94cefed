"""Replies to a real report, with its text or its HTML quoted."""

import textwrap
from dataclasses import replace
from email.message import EmailMessage

import pytest

from pbem.doctor.round_trips import sample_report
from pbem.mail.compose import new_message_id
from pbem.mail.reading.doubts import Doubt
from pbem.mail.reading.edited_quotes import quotable
from pbem.mail.reading.html import read_html
from pbem.mail.reading.incoming import read_mail
from pbem.mail.reading.own_text import Known
from pbem.mail.reading.quote_headings import Marks
from pbem.reports.render import Renderer

WROTE = "On Sat, 7 Mar 2026 at 09:00, judge@example.org wrote:"
FIELDS = "From: judge@example.org\nSent: Saturday\nTo: nato@example.org\nSubject: demo"
READY = "activate 35\nmarch 35-1 to 4120 via 4119\n# end"


class NoPictures:
    def action(self, *_):
        return b""

    whole = action


@pytest.fixture(scope="module")
def report():
    real = sample_report(Renderer(NoPictures()), "demo", "judge@example.org", None)
    html = real.html.replace("</body>", f"<pre>{READY}</pre></body>")
    return replace(real, text=f"{real.text}\n{textwrap.indent(READY, '    ')}\n", html=html)


def marked(text):
    return f"{WROTE}\n{textwrap.indent(text, '> ', lambda _: True)}"


def wrapped(text, width):
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


STYLES = {
    "marked": lambda r: (marked(r.text), "plain"),
    "narrow": lambda r: (marked(wrapped(r.text, 41)), "plain"),
    "wide": lambda r: (marked(wrapped(r.text, 66)), "plain"),
    "unmarked": lambda r: (f"{FIELDS}\n\n{r.text}\nDo not\npass it on to anyone.", "plain"),
    "text of the html": lambda r: (marked(wrapped(read_html(r.html).text, 72)), "plain"),
    "html": lambda r: (f"<p>{WROTE}</p><blockquote>{r.html}</blockquote>", "html"),
    "outlook": lambda r: (f'<div id="divRplyFwdMsg">From: judge</div>{r.html}', "html"),
}


def doubt(report, body, subtype="plain"):
    message = EmailMessage()
    message.set_content(body, subtype=subtype)
    message["In-Reply-To"] = report_id = new_message_id("judge@example.org")
    known = Known(Marks(("judge@example.org",), subject="demo"), sent={report_id: quotable(report)})
    return read_mail(message.as_bytes(), recall=lambda _: known).doubt


@pytest.mark.parametrize("style", STYLES)
def test_an_untouched_quote_raises_no_doubt(report, style):
    quote, subtype = STYLES[style](report)
    assert doubt(report, f"blow all\n\n{quote}", subtype) is None


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("to 4120 via", "to 4121 via", "march 35-1 to 4121 via 4119"),
        ("4120 via 4119", "4120", "march 35-1 to 4120"),
        ("# end", "end", "end"),
        ("activate 35", "blow all", "blow all"),
    ],
)
def test_an_order_changed_inside_the_quote_is_found(report, style, old, new, line):
    quote, subtype = STYLES[style](report)
    assert doubt(report, quote.replace(old, new), subtype) == Doubt("edited_quote", (line,))


def test_a_trimmed_quote_or_an_edit_that_was_then_copied_raises_no_doubt(report):
    assert doubt(report, f"{marked('    blow none')}\n\nblow all") is None
    assert doubt(report, f"activate 36\n\n{marked(report.text.replace('e 35', 'e 36'))}") is None


def test_orders_below_an_unmarked_quote_are_found(report):
    found = doubt(report, f"{FIELDS}\n\n{report.text}\nblow Volkach")
    assert found == Doubt("edited_quote", ("blow volkach",))


def test_part_of_a_report_with_neither_marks_nor_heading_never_runs(report):
    assert doubt(report, f"blow Volkach\n\n{report.text[200:]}").kind == "unmarked_quote"
    assert doubt(report, READY) is None
