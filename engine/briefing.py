"""What the engine hands to the referee for one side: types only."""

from dataclasses import dataclass

from engine.decisions import Activity, Decision, Target
from engine.events import Event, Shot
from engine.hexes import Hex, Hexside
from engine.orders import Moment, Order, Standing
from engine.view import Score, View


@dataclass(frozen=True)
class Question:
    """The decision that a side is asked, with what it can choose from."""

    decision: Decision
    names: tuple[str, ...] = ()
    """The counters, or for PLAN and ACTIVATE the formations, that the answer may name."""
    hexes: tuple[Hex, ...] = ()
    """The hexes that it may name: targets, retreats, entries, places for an HQ."""
    bridges: tuple[Hexside, ...] = ()
    """Those that may be blown, or built."""
    offered: tuple[Order, ...] = ()
    """A legal answer to edit: the offered deployment, or what the default policy would say."""
    quick: tuple[Order, ...] = ()
    """Legal answers of one line each."""
    engineers: tuple[str, ...] = ()
    """REDEPLOY: those that could act in the Engineering Phase, whose orders go in the same mail."""
    helicopters: tuple[str, ...] = ()
    """MISSION: those that could fly. REACT: those that could give `cover` in this attack."""
    guns: tuple[str, ...] = ()
    """MISSION: those that could still strike, interdict or scatter in this activation."""
    jammers: tuple[str, ...] = ()
    """JAM: the HQs that can try. `names` and `hexes` are then the regiments and hexes to jam."""
    flak: tuple[int, ...] = ()
    """FLAK: the most that can be turned on each of the decision's units."""


@dataclass(frozen=True)
class CommandPoints:
    source: str
    """An HQ, or OFF_MAP."""
    left: int
    allowance: int


@dataclass(frozen=True)
class Entry:
    """Where one of the side's contingents, due and not all on the map, may enter now."""

    contingent: int
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class SealedBlock:
    moment: Moment
    turn: int
    orders: tuple[Order, ...]


@dataclass(frozen=True)
class Briefing:
    """Everything in one side's report."""

    view: View
    events: tuple[Event, ...]
    """Since its last report, as it saw them."""
    question: Question | None
    """None if the side is not awaited."""
    score: Score
    """Final once the game is over."""
    points: tuple[CommandPoints, ...]
    """The side's own. The Pact spends all of its points when it plans (5.22)."""
    entries: tuple[Entry, ...]
    dummies: int
    """Dummy markers free for use."""
    standing: tuple[tuple[int, Standing], ...]
    """Each with the number that `cancel` takes."""
    sealed: tuple[SealedBlock, ...]
    queued: tuple[Order, ...]
    """Lines of its mail that will run by themselves once the present question is answered."""
    held: tuple[Order, ...]
    """Lines that a stop held back. `continue` runs them; any other answer drops them."""
    lost_before: int = 0
    """The steps that the side had lost when its latest move began: `losses` counts from here."""


@dataclass(frozen=True)
class Problem:
    """Why a line is refused, or may fail. See IllegalOrder for the wording of the parts."""

    line: int | None
    """None if it is about the mail as a whole."""
    reason: str
    rule: str | None = None
    advice: str = ""
    fix: tuple[Order, ...] = ()


@dataclass(frozen=True)
class Outcome:
    chance: float
    """Between 0 and 1."""
    own_losses: int
    enemy_losses: int
    cleared: bool
    """The objective was emptied (and a city hit), or the bridge destroyed."""


@dataclass(frozen=True)
class Odds:
    """The chances of one planned attack, from where its moves end.

    The enemy is taken to fire and call guns as the default policies would, and neither to react
    nor to retreat. No jamming takes effect, no helicopter is hit, and none comes to his help.
    """

    activity: Activity
    objective: Hex | None
    bridge: Hexside | None
    shots: tuple[Shot, ...]
    """The attack at full strength, with each unit's modifiers."""
    targets: tuple[Target, ...]
    defensive: tuple[Shot, ...]
    """The fire that the attackers are taken to meet first."""
    guessed: tuple[tuple[str, int], ...]
    """Enemy units whose steps are not in sight, and the steps taken for each."""
    outcomes: tuple[Outcome, ...]
    """Likeliest first. The chances add up to 1."""
    defending: bool = False
    """The attack is the enemy's, and `defensive` is the viewer's own fire."""


@dataclass(frozen=True)
class StrikeOdds:
    """What a planned fire strike does on average, with no anti-aircraft fire and no disruption."""

    hex: Hex
    acquisition: float
    """Its chance, between 0 and 1."""
    strength: float
    hits: float
    kills: float
    guessed: tuple[tuple[str, int], ...]
    """Enemy units whose steps are not in sight, and the steps taken for each."""


@dataclass(frozen=True)
class Verdict:
    """What checking a mail found. If there is any error, nothing runs."""

    errors: tuple[Problem, ...] = ()
    warnings: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class DryRun:
    """A mail tried on the sender's view, as if every fight went as hoped."""

    verdict: Verdict
    view: View
    """The position as it is now."""
    events: tuple[Event, ...]
    """The sender's own activations, strikes, attacks, moves, advances, works and payments."""
    points: tuple[CommandPoints, ...]
    """Afterwards."""
    odds: tuple[Odds, ...]
    strikes: tuple[StrikeOdds, ...] = ()


@dataclass(frozen=True)
class Reach:
    """Where one of the side's units could end a move, as things stand."""

    view: View
    unit: str
    hexes: dict[Activity, tuple[Hex, ...]]
    """For a march, a hasty attack and an assault."""
