"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    result: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    """What was found, with the cause and the cure of any fault."""
