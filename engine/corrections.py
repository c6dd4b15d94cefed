"""The changes that a moderator can make to a position: types only."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from engine.forces import Side
from engine.hexes import Hex, Hexside


@dataclass(frozen=True)
class SetUnit:
    """A change to one unit. Steps taken away count as lost, and steps added as never lost."""

    unit: str
    hex: Hex | None = None
    steps: int | None = None
    """The new steps, or None to keep them. With 0 the counter is taken off."""
    used: bool | None = None
    kind: Literal["set_unit"] = "set_unit"


@dataclass(frozen=True)
class SetBridge:
    bridge: Hexside
    standing: bool
    kind: Literal["set_bridge"] = "set_bridge"


@dataclass(frozen=True)
class SetCity:
    hex: Hex
    side: Side
    kind: Literal["set_city"] = "set_city"


@dataclass(frozen=True)
class SetMarker:
    """A marker put down or removed. A minefield that is put down is real, and known to be."""

    hex: Hex
    marker: Literal["position", "obstacles", "mines"]
    present: bool
    kind: Literal["set_marker"] = "set_marker"


Correction = Annotated[SetUnit | SetBridge | SetCity | SetMarker, Field(discriminator="kind")]
