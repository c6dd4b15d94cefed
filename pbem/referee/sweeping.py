"""Seeing to many games or tournaments, so that a fault in one does not hold up the rest."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pbem.store.database import StoreTrouble

T = TypeVar("T")


def sweep(ids: Iterable[T], see_to: Callable[[T], None]) -> None:
    """Call `see_to` for each id, and raise the first fault afterwards. Store trouble stops it."""
    faults = []
    for id_ in ids:
        try:
            see_to(id_)
        except StoreTrouble:
            raise
        except Exception as error:
            faults.append(error)
    if faults:
        raise faults[0]
