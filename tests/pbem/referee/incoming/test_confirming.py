"""`confirm` in a mail that also gives orders."""

import pytest

from pbem.language.loose.understanding import MailReader
from pbem.referee.incoming.confirming import confirmed_orders
from tests.pbem.language.positions import position

LATER = "next activation\n\nactivate 35\n\nmarch 35-2 to 4318\n\nend"


@pytest.mark.parametrize(
    ("text", "kept", "orders"),
    [
        ("react 35-1\nconfirm", LATER, f"react 35-1 {LATER}"),
        ("react 35-1\nconfirm", "react 35-7\n\nguns all\n\nretreat none", None),
        ("activate 35\nconfirm", LATER, None),
        ("react 35-1\nconfirm", None, None),
    ],
)
def test_an_answer_to_an_attack_goes_before_kept_orders_that_are_for_later(text, kept, orders):
    game, side = position("react")
    view = game.view(side)
    found = confirmed_orders(text, MailReader(text, view, proposal=True).reading, kept, view)
    assert (found and found.split()) == (orders and orders.split())
