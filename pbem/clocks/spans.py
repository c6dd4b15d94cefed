"""Stretches of time, and counting the time outside them."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from pbem.value import UtcTime, Value


class Span(Value):
    start: UtcTime
    end: UtcTime

    @property
    def length(self) -> timedelta:
        return max(self.end - self.start, timedelta())


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The same time, in order and with no overlaps."""
    found: list[Span] = []
    for span in sorted((span for span in spans if span.length), key=lambda span: span.start):
        if found and span.start <= found[-1].end:
            found[-1] = found[-1].but(end=max(found[-1].end, span.end))
        else:
            found.append(span)
    return tuple(found)


def total(spans: Iterable[Span]) -> timedelta:
    return sum((span.length for span in spans), timedelta())


def counted(spans: Iterable[Span], excused: Iterable[Span]) -> timedelta:
    """The time that is in `spans` and not excused."""
    gaps = merged(excused)
    return total(merged((*spans, *gaps))) - total(gaps)


def reached(start: datetime, wanted: timedelta, excused: Iterable[Span]) -> datetime:
    """When this much time that is not excused has passed."""
    for gap in merged(excused):
        if gap.end <= start:
            continue
        before = max(gap.start - start, timedelta())
        if wanted <= before:
            break
        start, wanted = gap.end, wanted - before
    return start + wanted
