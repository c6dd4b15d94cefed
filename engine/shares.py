"""Sharing steps among counters by a side's secret, so that its enemy cannot work them out."""

import hmac
from functools import lru_cache
from itertools import product

from engine.forces import MAX_STEPS

Shares = tuple[int, ...]

_FEWEST_WAYS = 3


def share_out(
    secret: str, occasion: str, steps: int, counters: int, *, dummy: bool = False
) -> Shares:
    """The steps for each counter: the same whenever the secret and the occasion are.

    Each gets at least half of an even share. With `dummy`, one of two may instead get none.
    """
    ways = _fair_ways(steps, counters)
    if dummy and counters == 2 and steps <= MAX_STEPS:
        ways += ((steps, 0), (0, steps))
    return _pick(secret, f"{occasion} {steps} {counters}", ways)


def halve(secret: str, occasion: str, steps: int) -> Shares:
    """The steps for two counters that go together.

    The first is the main body, unless that would leave too few ways to keep the enemy guessing.
    """
    ways = tuple((first, steps - first) for first in range(1, steps))
    led = tuple(way for way in ways if way[0] >= way[1])
    return _pick(secret, f"{occasion} {steps}", led if len(led) >= _FEWEST_WAYS else ways)


def _pick(secret: str, occasion: str, ways: tuple[Shares, ...]) -> Shares:
    digest = hmac.digest(secret.encode(), occasion.encode(), "sha256")
    return ways[int.from_bytes(digest) % len(ways)]


@lru_cache(maxsize=256)
def _fair_ways(steps: int, counters: int) -> tuple[Shares, ...]:
    assert counters <= steps <= counters * MAX_STEPS
    if counters > 4:  # too many ways to list, so the first counters take an even share
        even = steps // counters
        return tuple((even, *rest) for rest in _fair_ways(steps - even, counters - 1))
    loads = range(-(-steps // (2 * counters)), MAX_STEPS + 1)
    return tuple(way for way in product(loads, repeat=counters) if sum(way) == steps)
