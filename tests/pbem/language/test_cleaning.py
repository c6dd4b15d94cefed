import pytest

from pbem.language.cleaning import visible


@pytest.mark.parametrize(
    "typed",
    [
        "MARCH 35-1 TO 4120",
        "March 35\u20131 to 4120.",
        "\ufeffmarch\u00a035\u20111\u2009to\t41\u200b20\u200e",
        "mar\u00adch 35\u22121 to \uff14\uff11\uff12\uff10",
        "  march   35-1  to 4120   # it's safer",
        "- march 35-1 to 4120",
        "\u2022march 35-1 to 4120",
        "2. march 35-1 to 4120;",
        "(2) march 35-1 to 4120,",
        "*march 35-1 to 4120*",
        "`march 35-1 to 4120`",
        "\u201cmarch 35-1 to 4120\u201d",
    ],
)
def test_what_editors_do_changes_no_order(orders, typed):
    assert orders(typed) == orders("march 35-1 to 4120")


@pytest.mark.parametrize(("sign", "plain"), [("\u2265", ">="), ("\u2264", "<=")])
def test_typeset_signs(orders, sign, plain):
    assert orders(f"retreat if saves{sign}2") == orders(f"retreat if saves {plain} 2")


def test_controls_and_broken_characters_are_not_echoed():
    assert visible("a\x00b\u202ec\ud800d\x1b\u00a0e ") == "abcd e"
