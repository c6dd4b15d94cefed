"""Seeing to many games or tournaments, so that a fault in one does not hold up the rest."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pbem.store.database import StoreTrouble

T = TypeVar("T")


def sweep(ids: Iterable[T], see_to: Callable[[T], None]) -> None:
    """The first fault is raised after all have been seen to; trouble with the store, at once."""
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
