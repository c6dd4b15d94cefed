"""The outcome of one check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    check: str
    result: Literal["ok", "warning", "failed", "skipped"]
    detail: str
    """Unless all is well: the cause and the cure."""
