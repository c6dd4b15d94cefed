import re

import pytest

from pbem.reports.layout import WIDTH, ReplyLinks, marked, wrap


@pytest.mark.parametrize("words", range(20, 40))
def test_wrapping_never_splits_an_order_or_a_rule_number(words):
    wrapped = wrap("a " * words + "`march 35-1 to 4120` is too far (rule 8.2).")
    assert '"march 35-1 to 4120"' in wrapped
    assert "(rule 8.2)." in wrapped
    assert max(map(len, wrapped.splitlines())) <= WIDTH


def test_orders_become_code_and_all_else_is_escaped():
    assert re.fullmatch(r"&lt;b&gt; <code.*>steps &lt;= 2</code>", marked("<b> `steps <= 2`"))


def test_a_link_encodes_whatever_could_add_a_field():
    link = ReplyLinks("a&b+t.1@example.org", "x&cc=y").link(["blow Haßfurt", "end"])
    assert link == (
        "mailto:a%26b+t.1@example.org?subject=Re%3A%20x%26cc%3Dy"
        "&body=blow%20Ha%C3%9Ffurt%0D%0Aend%0D%0A"
    )


def test_there_is_no_link_for_more_lines_than_a_mail_program_would_keep():
    assert ReplyLinks("judge@example.org", "x").link(["place 35-1 at 4718"] * 100) is None
