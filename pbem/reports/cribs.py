"""Matches the orders that a player has written with the cribs that explain them."""


def order_word(line: str) -> str:
    """The name of the order in a line of the standard form, or in a crib's form.

    To decline is not to use an order, so `react none` has a name of its own.
    """
    first, *rest = line.split()
    return f"{first}-none" if rest == ["none"] else first
