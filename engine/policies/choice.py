"""A default's answer, with the reason that the player is given for it."""

from typing import NamedTuple

from engine.orders import PlayOrder


class Choice(NamedTuple):
    """What a default does. With no orders, it declines."""

    orders: tuple[PlayOrder, ...] = ()
    reason: str = ""
    """Why, in this case, as a clause. It is empty where there was nothing to weigh."""


def about(number: float, noun: str) -> str:
    """A mean as it is told to a player, such as "1 step" or "2.4 steps"."""
    figure = f"{round(number, 1):g}"
    return f"{figure} {noun}{'' if figure == '1' else 's'}"
