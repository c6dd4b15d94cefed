"""What the engine hands to the referee for one side: types only."""

from dataclasses import dataclass, field
from typing import Literal

from engine.decisions import Activity, Decision, Target
from engine.events import Event, Shot
from engine.hexes import Hex, Hexside
from engine.orders import Intent, MarchOn, Moment, Order, Sit, Standing
from engine.view import Score, View

When = Literal["this turn", "next turn", "later"]
"""The soonest that an attack could come."""


@dataclass(frozen=True)
class DefenceOdds:
    """One way to meet an attack, and its mean result if the defenders stand."""

    reaction: tuple[Order, ...]
    """The answer about reacting; empty if nobody looks able to."""
    points: int
    """The command points that the reaction costs."""
    guns: tuple[str, ...]
    """The guns that the side's orders would then fire."""
    holds: float
    """The chance that the objective is held, between 0 and 1."""
    own_losses: float
    enemy_losses: float
    losses_in_retreat: float | None
    """The side's losses if it retreats from any hit instead; None if it could not."""


@dataclass(frozen=True)
class PlanTrial:
    """What a defence plan would do in one attack that the enemy could make."""

    hex: Hex
    activity: Activity
    attackers: tuple[tuple[str, int], ...]
    """Each counter, with the steps that it is taken to have."""
    when: When
    intent: Intent | None
    """Whether the plan holds the hex or gives ground there."""
    lines: tuple[int, ...]
    """The numbers of the plan's lines that apply."""
    asked: bool
    """Whether the player would be asked about reacting. The odds are then for `auto`."""
    why: str
    """The reason for the answer about reacting, as a clause; perhaps empty."""
    odds: DefenceOdds


@dataclass(frozen=True)
class Question:
    """The decision that a side is asked, with what it can choose from."""

    decision: Decision
    names: tuple[str, ...] = ()
    """The counters, or for PLAN and ACTIVATE the formations, that the answer may name."""
    hexes: tuple[Hex, ...] = ()
    """The hexes that it may name: targets, retreats, entries, places for an HQ."""
    bridges: tuple[Hexside, ...] = ()
    """The bridges that may be blown, or built."""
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
    reactions: tuple[DefenceOdds, ...] = ()
    """REACT: the odds with no reaction, and then with each sensible one, the best first."""


@dataclass(frozen=True)
class CommandPoints:
    """The points that one source has: an HQ, or OFF_MAP."""

    source: str
    left: int
    allowance: int


@dataclass(frozen=True)
class Entry:
    """Where one of the side's contingents, due and not all on the map, may enter now."""

    contingent: int
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class SealedBlock:
    """Orders written ahead for a later moment of play."""

    moment: Moment
    turn: int
    orders: tuple[Order, ...]
    overtaken: tuple["Problem", ...] = ()
    """After a stop, what is already wrong with them. Each `line` counts from 1 among them."""


@dataclass(frozen=True)
class Invitation:
    """The moves of this game turn that a side has yet to write, and may send in one mail."""

    regiments: tuple[str, ...] = ()
    """The Pact's regiments, if they are to be planned now."""
    formations: tuple[str, ...] = ()
    """The formations to activate, in any order."""
    reserves: bool = False
    engineers: tuple[str, ...] = ()
    """The engineers whose orders go with the reserve moves."""
    defence: tuple[Standing, ...] = ()
    """Lines that would answer the enemy's attacks, for a side that has given none."""
    best_left: tuple[str, ...] = ()
    """Those of the formations that are better left `undecided` until their time comes."""


@dataclass(frozen=True)
class Briefing:
    """Everything in one side's report."""

    view: View
    events: tuple[Event, ...]
    """The events since the side's last report, as it saw them."""
    question: Question | None
    """The question for the side, or None if it is not awaited."""
    score: Score
    """The score so far, which is final once the game is over."""
    points: tuple[CommandPoints, ...]
    """The side's command points. The Pact spends all of them when it plans (5.22)."""
    entries: tuple[Entry, ...]
    dummies: int
    """Dummy markers free for use."""
    standing: tuple[tuple[int, Standing], ...]
    """The standing orders, each with the number that `cancel` takes."""
    sealed: tuple[SealedBlock, ...]
    queued: tuple[Order, ...]
    """Lines of its mail that will run by themselves once the present question is answered."""
    held: tuple[Order, ...]
    """Lines that a stop held back, for `continue` or `skip`. Any other answer drops them."""
    lost_before: int = 0
    """The steps that the side had lost when its latest move began: `losses` counts from here."""
    invitation: Invitation | None = None
    """What the side may write at once, whether or not it is awaited."""
    overtaken: tuple["Problem", ...] = ()
    """What is wrong with held missions. Each `line` counts from 1 among the held lines."""
    lasting: tuple[tuple[int, MarchOn | Sit], ...] = ()
    """The orders that outlast the turn, each with the number that `cancel` takes."""
    looked_after: tuple[str, ...] = ()
    """The major formations and Pact regiments that need no other orders than those."""


@dataclass(frozen=True)
class Problem:
    """Why a line is refused, or may fail. See IllegalOrder for the wording of the parts."""

    line: int | None
    """The line's number, or None if it is about the mail as a whole."""
    reason: str
    rule: str | None = None
    advice: str = ""
    fix: tuple[Order, ...] = ()
    wasteful: bool = False
    """Whether the line is legal but plainly throws something away, so the player is asked first."""


@dataclass(frozen=True)
class Outcome:
    """One way in which an attack can end, with its chance between 0 and 1."""

    chance: float
    own_losses: int
    enemy_losses: int
    cleared: bool
    """The objective was emptied (and a city hit), or the bridge destroyed."""


@dataclass(frozen=True)
class FlakOdds:
    """The anti-aircraft fire that can reach one of the side's units, if all is turned on it."""

    unit: str
    """A ground counter, a helicopter counter or AIR_UNIT."""
    hex: Hex
    sam: bool
    strength: int | None
    """The strength of the fire, or None if nothing can fire."""
    abort: float
    """The chance that any step is aborted."""
    kill: float
    """The chance that one is shot down."""
    guessed: bool
    """The strength rests on steps that are not in sight."""


@dataclass(frozen=True)
class Struck:
    """What a strike or an attack earlier in the mail is taken to do to an enemy unit."""

    unit: str
    steps: int
    left: int
    disrupted: bool


@dataclass(frozen=True)
class Odds:
    """The chances of one planned attack, from where its moves end.

    The enemy is taken to fire and call guns as the default policies would, and neither to react
    nor to retreat. No jamming takes effect, and no helicopter comes to his help.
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
    """The outcomes, the likeliest first. Their chances add up to 1."""
    defending: bool = False
    """The attack is the enemy's, and `defensive` is the viewer's own fire."""
    flak: tuple[FlakOdds, ...] = ()
    """The flak on the viewer's helicopter. The outcomes allow for it, and the shots do not."""
    struck: tuple[Struck, ...] = ()
    retreating: bool = False
    """The viewer, who defends, is taken to retreat from any hit."""
    acquisition: float | None = None
    """The chance that an attack by air alone finds its objective. The outcomes allow for it."""


@dataclass(frozen=True)
class StrikeOdds:
    """What a planned fire strike does on average."""

    hex: Hex
    acquisition: float
    """The chance of acquiring the hex, between 0 and 1."""
    strength: float
    hits: float
    kills: float
    guessed: tuple[tuple[str, int], ...]
    """Enemy units whose steps are not in sight, and the steps taken for each."""
    disrupts: float = 0
    """The chance that it leaves a disrupted stack."""
    empties: float = 0
    """The chance that it leaves nothing."""
    flak: tuple[FlakOdds, ...] = ()
    struck: tuple[Struck, ...] = ()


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
    """The command points that are left afterwards."""
    odds: tuple[Odds, ...]
    strikes: tuple[StrikeOdds, ...] = ()
    flights: tuple[FlakOdds, ...] = ()
    """The flak on units that move by air."""
    points_turn: int | None = None
    """The turn that `points` are of, if it is a later one."""
    overdrawn: int = 0
    """Victory points paid for air points (25.31)."""
    defence: tuple[PlanTrial, ...] | None = None
    """The defence plan in the likeliest attacks; None if the mail is not about the plan."""
    defence_plan: tuple[tuple[int, Standing], ...] = ()
    """The lines of the plan that was tried, with their numbers."""


@dataclass(frozen=True)
class Reach:
    """Where one of the side's units could end a move, as things stand."""

    view: View
    unit: str
    hexes: dict[Activity, tuple[Hex, ...]]
    """The hexes for a march, a hasty attack and an assault."""
    costs: dict[Activity, dict[Hex, int]] = field(default_factory=dict)
    """The cost of the best way to each of those, in quarters of a movement point."""


@dataclass(frozen=True)
class Attacker:
    """An enemy counter, or a formation that has yet to enter, that could attack one hex."""

    name: str
    """The id of the counter, or of the formation."""
    formation: str
    hex: Hex | None
    """Where it stands, or None if it has yet to enter."""
    steps: int
    guessed: bool
    """Its steps are not in sight."""
    fire: int
    """Its printed fire times its steps."""
    activity: Activity
    """ASSAULT if it is near enough for one, or else HASTY."""
    stands: tuple[Hex, ...]
    """The hexes next to the target that it could reach by that kind of attack."""
    this_turn: bool
    """Whether it could still attack in this game turn."""


@dataclass(frozen=True)
class Threat:
    """One of the viewer's stacks or city hexes, and all who could attack it."""

    hex: Hex
    attackers: tuple[Attacker, ...]

    @property
    def this_turn(self) -> bool:
        return any(each.this_turn for each in self.attackers)


@dataclass(frozen=True)
class Threats:
    """Where the enemy could attack with his next mission, as far as the viewer knows."""

    targets: tuple[Threat, ...]
    """The likeliest first: those open this turn, and then by the fire against their defense."""
    assault: tuple[Hex, ...]
    """Every hex, held or not, that an assault could be made on."""
    hasty: tuple[Hex, ...]
    """The further hexes that only a hasty attack could be made on."""


@dataclass(frozen=True)
class GunCover:
    """One of the viewer's guns."""

    unit: str
    hex: Hex
    range: int
    silenced: Literal["fired", "zone", "masked", "no hq"] | None
    """Why it cannot fire now, if it cannot."""


@dataclass(frozen=True)
class CommandRange:
    """One of the viewer's HQs, and the hexes in its range."""

    unit: str
    hex: Hex
    range: int
    hexes: tuple[Hex, ...]


@dataclass(frozen=True)
class FlakCover:
    """The enemy's flak over one hex."""

    hex: Hex
    strength: int
    guessed: bool
    """The strength rests on steps that are not in sight."""


@dataclass(frozen=True)
class Cover:
    """What the viewer's guns and HQs reach, and the enemy's flak as far as he knows it."""

    guns: tuple[GunCover, ...]
    firing: dict[Hex, int]
    """How many of the guns that can fire have each hex in range."""
    commands: tuple[CommandRange, ...]
    out_of_command: tuple[str, ...]
    """The viewer's units that are in the range of no superior HQ."""
    flak: tuple[FlakCover, ...]
