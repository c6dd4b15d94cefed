"""Orders as a player writes them, one to a line. The examples show each one's wording.

Names of counters and formations are lower case and known to the scenario; places are hexes.
"""

from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from engine.decisions import Activity, Task, Topic
from engine.forces import Altitude, FlightMode
from engine.hexes import Hex, Hexside

ALL = "all"
"""The name in a group for the whole active formation, or for everyone eligible."""


MoreHexes = Annotated[tuple[Hex, ...], Field(exclude_if=lambda hexes: not hexes)]
"""The hexes of a line after its first. Stored orders that have none leave the field out."""


@dataclass(frozen=True)
class Group:
    """`55 60-1 except 55-3`: counters, formations or ALL."""

    names: tuple[str, ...]
    without: tuple[str, ...] = ()


@dataclass(frozen=True)
class Area:
    """`4019`, `Würzburg` or `within 2 of Werneck`."""

    hexes: tuple[Hex, ...]
    name: str | None = None
    """The place's name, if it covers several hexes."""
    radius: int = 0


class Approaching(StrEnum):
    """How near a move must get to its goal."""

    TO = "to"
    """One hex, which must be reached."""
    TOWARD = "toward"
    """As near as each stack can get."""
    INTO = "into"
    """Anywhere in an area, which must be reached: `into Würzburg`, `within 2 of 4019`."""


@dataclass(frozen=True)
class Route:
    """`from 2516 to 3919 via 3819 along A7 pickup 55-2 at 3819 dropoff 55-3 at 3819 exit`."""

    entry: Hex | None = None
    how: Approaching = Approaching.TO
    goal: Area | None = None
    via: tuple[Hex, ...] = ()
    along: str | None = None
    """A road's name, as the board has it."""
    pickups: tuple[tuple[str, Hex], ...] = ()
    dropoffs: tuple[tuple[str, Hex], ...] = ()
    exit: bool = False
    """Leave the map: from the goal or, with no goal, by the nearest way out."""
    by_air: bool = False
    """`by air`, which goes with no clause but the goal (30.1)."""


@dataclass(frozen=True)
class Share:
    """`steps 2` or `steps 2 as 35-5`: only these go, on a spare counter."""

    steps: int
    counter: str | None = None


class BaseOrder:
    """The traits of a type of order, with their defaults. A type sets only those that differ.

    The traits are not stored. A type's annotated fields are, and `kind` tells the types apart.
    """

    answers: ClassVar[Topic | None] = None
    """The topic of the decision that the order answers. `topic_of` has those that vary."""
    advanced: ClassVar[bool] = False
    """Whether only the Advanced Game has the order. An advanced topic implies it."""
    strikes: ClassVar[bool] = False
    """Whether the order spends fire in the strike segment, so that a stop holds it back."""
    reorganises: ClassVar[bool] = False
    """Whether the order only rearranges counters, and so fits at any REORGANISING decision."""
    own_names: ClassVar[tuple[str, ...]] = ("group", "unit")
    """The fields that, if the type has them, name the side's own counters or formations."""
    wording: ClassVar[str | None] = None
    """The line that a player writes, with the fields in braces, if it is always the same.

    `pbem.language` writes such an order by itself. It reads it too, from the grammar's rule that
    is named as its `kind`, if each field is a `unit`, a `hex`, `steps` or a Group.
    """


@dataclass(frozen=True)
class Move(BaseOrder):
    """`march 35-1 to 4120`, and likewise `move`, `react` and `redeploy`."""

    verb: Literal[Topic.MARCH, Topic.MOVE, Topic.REACT, Topic.REDEPLOY]
    group: Group
    route: Route = Route()
    share: Share | None = None
    kind: Literal["move"] = "move"


@dataclass(frozen=True)
class MarchOn(BaseOrder):
    """`march 57 to Arnstein until arrival`: a march that goes on in later turns."""

    group: Group
    route: Route
    """It has a goal or an exit, and no `via`, pick-ups, drop-offs or flight."""
    kind: Literal["march_on"] = "march_on"

    answers = Topic.MARCH


@dataclass(frozen=True)
class Sit(BaseOrder):
    """`sit 35`: these stay where they are, and the player is not asked about them."""

    group: Group
    kind: Literal["sit"] = "sit"

    wording = "sit {group}"


@dataclass(frozen=True)
class Halt(BaseOrder):
    """`halt`: a stack that has met fire, interdiction or flak ends its move where it is."""

    kind: Literal["halt"] = "halt"

    answers = Topic.HALT
    wording = "halt"


@dataclass(frozen=True)
class Proceed(BaseOrder):
    """`proceed to 4120 via 4020`: that stack takes a new route. `proceed` keeps the old one."""

    route: Route = Route()
    kind: Literal["proceed"] = "proceed"

    answers = Topic.HALT


@dataclass(frozen=True)
class Place(BaseOrder):
    """`place 35-1 at 4718 steps 2`, `place 35-6 at 4421 dummy`, `place 35 near Werneck`.

    `place rest` has no group and no area. `at` always has one hex.
    """

    group: Group | None = None
    area: Area | None = None
    near: bool = False
    steps: int | None = None
    dummy: bool = False
    kind: Literal["place"] = "place"

    answers = Topic.PLACE
    own_names = ()


@dataclass(frozen=True)
class Blow(BaseOrder):
    """`blow Volkach 5413/5412`, `blow Haßfurt to Bergrheinfeld`, or with neither `blow all`."""

    bridges: tuple[Hexside, ...] = ()
    stretches: tuple[tuple[Hexside, Hexside], ...] = ()
    kind: Literal["blow"] = "blow"

    answers = Topic.BLOW


@dataclass(frozen=True)
class Build(BaseOrder):
    """`build 3214/3314`, or to mend a blown bridge `build Haßfurt`."""

    bridge: Hexside
    kind: Literal["build"] = "build"

    answers = Topic.BUILD


@dataclass(frozen=True)
class AtHex(BaseOrder):
    """`dig 4019`, `raze 4019`, `divert to 2508`, `retreat to 4118`; `retreat` or `raze` alone.

    `disrupt` always stands alone. `dig` may list several hexes, and with none it is `dig all`.
    `entrench` lists hexes too.
    """

    verb: Literal[Topic.DIG, Topic.RAZE, Topic.DIVERT, Topic.RETREAT, Topic.DISRUPT, Topic.ENTRENCH]
    hex: Hex | None = None
    more: MoreHexes = ()
    kind: Literal["at_hex"] = "at_hex"


@dataclass(frozen=True)
class Plan(BaseOrder):
    """`plan 55 60 assault`, `plan all march`, `plan 57 none`."""

    group: Group
    activity: Activity | None
    kind: Literal["plan"] = "plan"

    answers = Topic.PLAN


@dataclass(frozen=True)
class Activate(BaseOrder):
    """`activate 35`, `activate 39g with 207`."""

    formation: str
    attached: str | None = None
    kind: Literal["activate"] = "activate"

    answers = Topic.ACTIVATE


@dataclass(frozen=True)
class Form(BaseOrder):
    """`form 57-2 steps 3`."""

    unit: str
    steps: int
    kind: Literal["form"] = "form"

    wording = "form {unit} steps {steps}"


@dataclass(frozen=True)
class Attack(BaseOrder):
    """`assault 4019 with 55 60`, `hasty 5413/5412 with 35-1`, `hasty with 57`."""

    activity: Activity
    group: Group
    objective: Hex | None = None
    bridge: Hexside | None = None
    kind: Literal["attack"] = "attack"

    answers = Topic.MISSION


@dataclass(frozen=True)
class Choose(BaseOrder):
    """`lead 55-1`, `top 55-1`, `shoot with 35-1`, `fire with all`, `advance 55-1 steps 4`.

    Also `spotter 55-1`.
    """

    verb: Literal[Topic.LEAD, Topic.TOP, Topic.SHOOT, Topic.FIRE, Topic.ADVANCE, Topic.SPOTTER]
    group: Group
    """With `shoot` it may name a helicopter counter."""
    share: Share | None = None
    """Only with `advance`."""
    kind: Literal["choose"] = "choose"


@dataclass(frozen=True)
class Pay(BaseOrder):
    """`pay 35-hq offmap`: HQs, or OFF_MAP."""

    sources: tuple[str, ...]
    kind: Literal["pay"] = "pay"

    answers = Topic.PAY


@dataclass(frozen=True)
class Direct(BaseOrder):
    """`support 20g-a1 hq 20g-hq`, `guns 35-a1 on 3919`, `defend 35-1 on 3919 steps 1`."""

    verb: Literal[Topic.SUPPORT, Topic.GUNS, Topic.DEFEND]
    group: Group
    """With `defend` it may name a helicopter counter."""
    target: Hex | None = None
    """Not with `support`."""
    steps: int | None = None
    """Not with `support`."""
    hq: str | None = None
    """Not with `defend`."""
    kind: Literal["direct"] = "direct"


KILL_CLASSES = ("armor", "infantry", "artillery", "hq")


@dataclass(frozen=True)
class Kill(BaseOrder):
    """`kill 35-3 35-1 35-1`, a counter for each step; or a preference, `kill armor first`.

    With `first`, a name is a counter or one of KILL_CLASSES. `lose` is the same for one's own.
    """

    names: tuple[str, ...]
    first: bool = False
    verb: Literal[Topic.KILL, Topic.LOSE] = Topic.KILL
    kind: Literal["kill"] = "kill"


@dataclass(frozen=True)
class Restore(BaseOrder):
    """`restore 35-hq at 4418`."""

    unit: str
    hex: Hex
    kind: Literal["restore"] = "restore"

    answers = Topic.RESTORE
    wording = "restore {unit} at {hex}"


@dataclass(frozen=True)
class Reorganise(BaseOrder):
    """`split 35-3 into 35-5 steps 1`, `merge 35-5 into 35-3`, `transfer 35-1 into 35-2 steps 1`.

    A split may end in `dummy` or `leaving dummy` in place of its steps.
    """

    verb: Literal["split", "merge", "transfer"]
    source: str
    receiver: str
    steps: int | None = None
    dummy: Literal["new", "old"] | None = None
    kind: Literal["reorganise"] = "reorganise"

    reorganises = True
    own_names = ("source", "receiver")


@dataclass(frozen=True)
class RemoveDummy(BaseOrder):
    """`remove dummy 35-6`."""

    unit: str
    kind: Literal["remove_dummy"] = "remove_dummy"

    reorganises = True
    wording = "remove dummy {unit}"


@dataclass(frozen=True)
class Regroup(BaseOrder):
    """`form ah64-1 steps 4`, of a helicopter counter. With `steps 0` it becomes spare."""

    unit: str
    steps: int
    kind: Literal["regroup"] = "regroup"

    advanced = True
    reorganises = True
    wording = "form {unit} steps {steps}"


@dataclass(frozen=True)
class Jam(BaseOrder):
    """`jam 55 with 3m-hq`, `jam 4018`; or in an attack `jam with 39g-hq`, `jam`."""

    hq: str | None = None
    hex: Hex | None = None
    regiment: str | None = None
    kind: Literal["jam"] = "jam"

    answers = Topic.JAM
    own_names = ("hq",)


@dataclass(frozen=True)
class Strike(BaseOrder):
    """`strike 4018 with 8ga-a1 mi24-1`, `strike 4018 air`, `strike 4018 air 2 overdraw`."""

    hex: Hex
    guns: Group | None = None
    helicopter: str | None = None
    air: bool = False
    points: int | None = None
    """Of air support; None for as few as a call costs."""
    overdraw: bool = False
    """Victory points may be paid for them (25.31)."""
    kind: Literal["strike"] = "strike"

    answers = Topic.STRIKE
    strikes = True
    own_names = ("guns",)


@dataclass(frozen=True)
class Interdict(BaseOrder):
    """`interdict 4118 with 39g-a1 39g-a2`."""

    hex: Hex
    guns: Group
    kind: Literal["interdict"] = "interdict"

    answers = Topic.MISSION
    advanced = True
    strikes = True
    own_names = ("guns",)
    wording = "interdict {hex} with {guns}"


@dataclass(frozen=True)
class Gas(BaseOrder):
    """`gas 4018 persistent`, `gas 4018 nonpersistent`."""

    hex: Hex
    persistent: bool
    kind: Literal["gas"] = "gas"

    answers = Topic.MISSION
    advanced = True
    strikes = True


@dataclass(frozen=True)
class Scatter(BaseOrder):
    """`scatter 4118 with 39g-a4`, `scatter dummy 4118 with 39g-a4`."""

    hex: Hex
    gun: str
    dummy: bool = False
    kind: Literal["scatter"] = "scatter"

    answers = Topic.MISSION
    advanced = True
    strikes = True
    own_names = ("gun",)


@dataclass(frozen=True)
class Send(BaseOrder):
    """`heli mi24-1 gunnery at 4019 steps 3`, `cover ah64-1 standoff`, `air low bombing at 4018`.

    What is left out is chosen for the most fire after flak.
    """

    verb: Literal[Topic.HELI, Topic.COVER, Topic.AIR]
    unit: str | None = None
    """Never with `air`."""
    mode: FlightMode | None = None
    altitude: Altitude | None = None
    """Only with `air`."""
    hex: Hex | None = None
    steps: int | None = None
    """Never with `air`."""
    kind: Literal["send"] = "send"


@dataclass(frozen=True)
class Flak(BaseOrder):
    """`flak 2 on mi24-1`, `flak 1 on air`, `flak 2`; or `flak max 2`, for up to that much."""

    strength: int
    target: str | None = None
    """An enemy counter, helicopter counter or AIR_UNIT."""
    at_most: bool = False
    kind: Literal["flak"] = "flak"

    answers = Topic.FLAK


@dataclass(frozen=True)
class Abort(BaseOrder):
    """`abort all` or `abort lose`."""

    whole: bool
    kind: Literal["abort"] = "abort"

    answers = Topic.ABORT


@dataclass(frozen=True)
class Fly(BaseOrder):
    """`fly 207-1 to 5520`: `march`, `move`, `react` or `redeploy` by air, as its place decides."""

    group: Group
    route: Route
    """Only its `how` and `goal` are set."""
    share: Share | None = None
    kind: Literal["fly"] = "fly"

    advanced = True


@dataclass(frozen=True)
class Lay(BaseOrder):
    """`lay mines at 4018`, `lay dummy mines at 4018 4118`."""

    hex: Hex
    dummy: bool = False
    more: MoreHexes = ()
    kind: Literal["lay"] = "lay"

    answers = Topic.LAY


@dataclass(frozen=True)
class Work(BaseOrder):
    """`demolish 5413/5412 with 3m-e1`, `sweep 4018`, `decontaminate 4018 with 3m-hq`.

    Without `with`, `build`, `dig` and `lay` are read as Build, AtHex and Lay. After the set-up of
    an Advanced game those mean the same as this.
    """

    task: Task
    hex: Hex | None = None
    bridge: Hexside | None = None
    unit: str | None = None
    more: MoreHexes = ()
    kind: Literal["work"] = "work"


@dataclass(frozen=True)
class Decline(BaseOrder):
    """`react none`, and likewise for every topic but MISSION and ACTIVATE."""

    topic: Topic
    kind: Literal["decline"] = "decline"


class Mode(StrEnum):
    """How a topic is answered: by asking the player, by the default policy, or by declining."""

    ASK = "ask"
    AUTO = "auto"
    NEVER = "never"


@dataclass(frozen=True)
class Defer(BaseOrder):
    """`advance ask`, `guns auto`: for this one time. The topic is one of STANDING_TOPICS."""

    topic: Topic
    mode: Literal[Mode.ASK, Mode.AUTO]
    kind: Literal["defer"] = "defer"


@dataclass(frozen=True)
class Word(BaseOrder):
    """An order of one word. `look` stops the mail, and holds the lines below it.

    `continue` runs the held lines, and `skip` all but the missions that events have overtaken.
    """

    word: Literal["pass", "end", "look", "continue", "skip", "undecided"]
    kind: Literal["word"] = "word"


class Measure(StrEnum):
    """The quantities that a condition can compare."""

    ATTACKERS = "attackers"
    STEPS = "steps"
    HITS = "hits"
    SAVES = "saves"
    LOSSES = "losses"
    ENEMY_GUNS = "enemy guns"


@dataclass(frozen=True)
class Compare:
    """`attackers >= 6`."""

    measure: Measure
    sign: Literal["<", "<=", "=", ">=", ">"]
    value: int
    kind: Literal["compare"] = "compare"


@dataclass(frozen=True)
class EnemyWithin:
    """`enemy within 3`, `enemy within 3 of 4019`."""

    hexes: int
    of: Hex | None = None
    kind: Literal["enemy_within"] = "enemy_within"


@dataclass(frozen=True)
class Unactivated:
    """`unactivated 20g`."""

    formation: str
    kind: Literal["unactivated"] = "unactivated"


@dataclass(frozen=True)
class During:
    """`assault` or `hasty`."""

    activity: Activity
    kind: Literal["during"] = "during"


Condition = Annotated[Compare | EnemyWithin | Unactivated | During, Field(discriminator="kind")]

_Play = (
    Move
    | MarchOn
    | Sit
    | Halt
    | Proceed
    | Place
    | Blow
    | Build
    | AtHex
    | Plan
    | Activate
    | Form
    | Attack
    | Choose
    | Pay
    | Direct
    | Kill
    | Restore
    | Reorganise
    | RemoveDummy
    | Regroup
    | Jam
    | Strike
    | Interdict
    | Gas
    | Scatter
    | Send
    | Flak
    | Abort
    | Fly
    | Lay
    | Work
    | Decline
    | Defer
    | Word
)
PlayOrder = Annotated[_Play, Field(discriminator="kind")]
"""The orders that answer a decision."""


@dataclass(frozen=True)
class Conditional(BaseOrder):
    """`retreat if saves >= 2`. If a condition fails, the answer is `none`."""

    order: PlayOrder
    conditions: tuple[Condition, ...]
    kind: Literal["conditional"] = "conditional"


class Intent(StrEnum):
    """What a line of a defence plan asks for."""

    HOLD = "hold"
    GIVE_GROUND = "give ground"
    KEEP = "keep"
    RESERVE = "reserve"
    RELEASE = "release"
    """Takes units or places out of the plan or, naming neither, clears it."""


@dataclass(frozen=True)
class Defence(BaseOrder):
    """A line of a defence plan. It is always the `order` of a Standing.

    `hold Werneck 4221`, `give ground at 4225`, `keep 35-a1 back`, `keep guns for Werneck`,
    `reserve 35-4 for Arnstein`, `release 35-a1`, `cancel defence at Werneck`, `cancel defence`.
    """

    intent: Intent
    group: Group | None = None
    places: tuple[Area, ...] = ()
    kind: Literal["defence"] = "defence"


@dataclass(frozen=True)
class Standing(BaseOrder):
    """`standing ORDER [for SCOPE] [if ...]` or `standing TOPIC MODE [for SCOPE] [if ...]`.

    `ask everything` and `auto everything` have a mode and no topic.
    """

    order: Annotated[_Play | Defence, Field(discriminator="kind")] | None = None
    topic: Topic | None = None
    mode: Mode | None = None
    for_name: str | None = None
    """A counter or a formation."""
    for_hex: Hex | None = None
    conditions: tuple[Condition, ...] = ()
    kind: Literal["standing"] = "standing"


class Moment(StrEnum):
    """When a sealed block runs, in the order of a game turn."""

    SETUP = "setup"
    PLAN = "plan"
    ACTIVATION = "activation"
    RESERVE = "reserve"
    ENGINEERING = "engineering"
    BOOKKEEPING = "bookkeeping"


@dataclass(frozen=True)
class Next(BaseOrder):
    """`next activation`: the lines below are sealed until then."""

    moment: Moment
    kind: Literal["next"] = "next"


@dataclass(frozen=True)
class Cancel(BaseOrder):
    """`cancel 3`, a standing order by its number, or `cancel next plan`."""

    number: int | None = None
    moment: Moment | None = None
    kind: Literal["cancel"] = "cancel"


@dataclass(frozen=True)
class Stop(BaseOrder):
    """`stop if losses >= 4`; or with no conditions, `stop never`."""

    conditions: tuple[Condition, ...] = ()
    kind: Literal["stop"] = "stop"


Order = Annotated[
    _Play | Conditional | Standing | Next | Cancel | Stop, Field(discriminator="kind")
]


def topic_of(order: Order | Defence) -> Topic | None:
    """The topic that an order answers; None if it fits many, as `end`, `form` and `split` do.

    `march`, `blow` and `strike` have their set-up topics, though they also answer MISSION.
    """
    match order:
        case Conditional():
            return topic_of(order.order)
        case Move() | AtHex() | Choose() | Direct() | Kill() | Send():
            return order.verb
        case Work():
            return Topic.DECONTAMINATE if order.task is Task.DECONTAMINATE else Topic.ENGINEER
        case Decline() | Defer():
            return order.topic
        case Word(word="pass"):
            return Topic.ACTIVATE
    return order.answers


def names_in(order: Order | Defence) -> tuple[str, ...]:
    """The side's own counters and formations that an order names."""
    if isinstance(order, Conditional):
        return names_in(order.order)
    names: list[str] = []
    for attribute in order.own_names:
        if value := getattr(order, attribute, None):
            names += value.names if isinstance(value, Group) else [value]
    if isinstance(order, Move):
        names += [id_ for id_, _ in order.route.pickups]
    return tuple(names)


@dataclass(frozen=True)
class Line:
    """An order and its line number in the mail that brought it; 0 if no one typed it."""

    order: Order
    number: int = field(default=0, compare=False)


class CuredBy(Enum):
    """What may yet make a refused order legal by the time that it really runs."""

    LOSSES = auto()
    """Units that have fought may have fewer steps, and so fit into a hex."""
    PLAN = auto()
    """The Pact's plan, which the rehearsal had to guess, may be different."""
    AIRCRAFT = auto()
    """An air call may bring another type of aircraft."""
    TIME = auto()
    """The enemy may have moved before a sealed line runs."""


class IllegalOrder(Exception):
    """An order or an answer that the rules do not allow.

    `rule` is the number that the player is shown, and no behaviour depends on it. `reason` is a
    sentence without its full stop. `advice` is a whole sentence or, where there are corrected
    orders in `fix`, the words that lead up to them.

    Three flags say how the refusal is to be treated:

    - `secret`: it rests on something hidden from the enemy (steps, dummies, the Pact's plan). A
      standing order that fails so never falls back to asking, as the pause would give it away.
    - `curable`: it may not hold when the line really runs, so a rehearsal may merely warn of it.
    - `unrelated`: the unit is of another command, mission or type altogether. When no unit of a
      group can obey, some other unit's refusal is the better explanation.
    """

    def __init__(
        self,
        rule: str | None,
        reason: str,
        advice: str = "",
        fix: tuple[Order, ...] = (),
        *,
        secret: bool = False,
        curable: CuredBy | None = None,
        unrelated: bool = False,
    ) -> None:
        super().__init__(f"{reason} (rule {rule})" if rule else reason)
        self.rule = rule
        self.reason = reason
        self.advice = advice
        self.fix = fix
        self.secret = secret
        self.curable = curable
        self.unrelated = unrelated
