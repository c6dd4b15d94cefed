"""Dice that anyone can check once the seed is published."""

import hashlib
import hmac
from itertools import count

PUBLIC = "public"
"""The stream of rolls that both sides see. Secret rolls are in the streams `nato` and `pact`."""

_FACES = 10
_FAIR_BELOW = 250  # the bytes above would favour the low faces


def commitment(seed: bytes) -> str:
    """The SHA-256 of the seed, which binds the referee without telling anything."""
    return hashlib.sha256(seed).hexdigest()


def private_seed(seed: bytes, owner: str) -> bytes:
    """A seed for one side's choices, which the other cannot guess. It tells nothing of a die."""
    return hmac.digest(seed, f"private {owner}".encode(), "sha256")


def roll(seed: bytes, stream: str, number: int) -> int:
    """Roll `number` of a stream, counted from 0. The die reads 1 to 10 (2.5).

    It is the first byte below 250 of HMAC-SHA256(seed, "STREAM:NUMBER:0"), modulo 10, plus 1.
    If there is no such byte, the last figure counts up.
    """
    digests = (hmac.digest(seed, f"{stream}:{number}:{n}".encode(), "sha256") for n in count())
    fair = next(byte for digest in digests for byte in digest if byte < _FAIR_BELOW)
    return fair % _FACES + 1
