"""What a player says to the referee rather than to the game. None of it reaches the engine."""

from dataclasses import dataclass
from enum import StrEnum

from engine.hexes import Hex


@dataclass(frozen=True)
class Check:
    """`check`, above all other orders: try them without running them."""


@dataclass(frozen=True)
class Confirm:
    """`confirm`: send the orders that `check` last tried."""


@dataclass(frozen=True)
class Auto:
    """`auto`: let the computer answer the present question."""


@dataclass(frozen=True)
class Status:
    """`status`: the position, and whom the game awaits."""


@dataclass(frozen=True)
class Resend:
    """`resend`: the last report again."""


class Overlay(StrEnum):
    THREATS = "threats"
    COVER = "cover"


@dataclass(frozen=True)
class ShowMap:
    """`map` for the whole play area, `map 4019` for a close-up, `map threats` for an overlay."""

    hex: Hex | None = None
    overlay: Overlay | None = None


@dataclass(frozen=True)
class ShowReach:
    """`reach 35-1`: where a counter can go."""

    unit: str


@dataclass(frozen=True)
class SendPad:
    """`pad`: the order pad. `pad always` also asks for one with every report, until `pad never`."""

    always: bool | None = None


@dataclass(frozen=True)
class Help:
    """`help`, or `help march`. The word is always one that the help has an entry for."""

    word: str | None = None


Request = Check | Confirm | Auto | Status | Resend | ShowMap | ShowReach | SendPad | Help
