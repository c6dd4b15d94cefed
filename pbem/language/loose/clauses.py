"""Cuts a sentence's phrases into clauses, each of which gives one order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pbem.language.loose.phrases import Amount, Mention, Phrase, Spot, Units
from pbem.language.words.lexicon import Kind, Tag

ATTACKS = frozenset({"attack", "assault", "hasty"})
MOVERS = frozenset({"move", "march", "enter", "fly", "retreat", "advance", "redeploy", "follow"})
_WEAK = (
    "use",
    "yes",
    "drop",
    "move",
    "place",
    "hold",
    "fire",
    "attack",
    "build",
    "lay",
    "strike",
    "sweep",
)
"""The verbs that give way to another in their clause, the weakest first: "moves to assault"."""
_MISSIONS = frozenset({*ATTACKS, "march", "move", "reserve", "none", "hold"})
_NOUNS = frozenset({"activation", "setup", "set-up", "deployment", "placement", "move", "moves"})
_STAGES = frozenset({"activate", "place", "move", "plan", "redeploy"})
"""The verbs that are only nouns before "done", as in "set-up done"."""
_KINDS_OF_BRIDGE = frozenset({"autobahn", "centre", "north", "south", "east", "west"})
_WITH_THEM = ([("with", "them")], [("with", "it")])
_STRIKES = frozenset({"strike", "interdict"})
_ONE_NAME = frozenset({"activate", "form", "lead", "spotter"})


@dataclass
class Clause:
    """The phrases of one order, by kind."""

    verbs: list[str] = field(default_factory=list)
    units: list[Units] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    amounts: list[Amount] = field(default_factory=list)
    flags: list[Tag] = field(default_factory=list)
    nots: list[Tag] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    """The words that have no place in it."""
    verb_first: bool = False
    spot_first: bool = False
    is_label: bool = False
    """Whether it only names the formation that the next clause is about."""
    follows: bool = False
    """Whether another clause stands before it in the line, whose units it may be about."""
    allies: list["Clause"] = field(default_factory=list)
    """The others in an attack, where each has its own `from`."""

    @property
    def verb(self) -> str:
        """The verb that counts, or "" if there is none."""
        rank = {verb: at for at, verb in enumerate(_WEAK)}
        return max(self.verbs, key=lambda verb: rank.get(verb, len(rank)), default="")

    @property
    def is_idle(self) -> bool:
        """Whether it has only a verb of everyday speech, as "plans below" and "my one move" do."""
        parts = self.units or self.spots or self.amounts or self.nots or self.strays
        everyday = bool(self.verbs) and set(self.verbs) <= {"move", "use", "plan"}
        return everyday and not parts and all(flag.value == "first" for flag in self.flags)

    @property
    def only_agrees(self) -> bool:
        """Whether it is a bare "OK" or "yes"."""
        parts = self.units or self.spots or self.amounts or self.flags
        return self.verbs == ["yes"] and self.verb_first and not parts

    @property
    def empty(self) -> bool:
        return not (self.verbs or self.units or self.spots or self.amounts or self.flags)


def clauses_of(phrases: Sequence[Phrase], is_gun: Callable[[Mention], bool]) -> list[Clause]:
    """The clauses of a sentence. `is_gun` tells the units that support from those that attack."""
    cutter = _Cutter(is_gun)
    for at, phrase in enumerate(phrases):
        cutter.take(phrase, phrases[at + 1] if at + 1 < len(phrases) else None)
    return _completed(
        [each for each in cutter.clauses if not each.empty or each.nots or each.strays]
    )


class _Cutter:
    def __init__(self, is_gun: Callable[[Mention], bool]) -> None:
        self.is_gun = is_gun
        self.clauses = [Clause()]
        self.last: Phrase | None = None
        self.joint = ""
        """The separator since the last phrase, if any."""

    @property
    def clause(self) -> Clause:
        return self.clauses[-1]

    def _open(self) -> None:
        self.clauses.append(Clause())

    def take(self, phrase: Phrase, following: Phrase | None) -> None:
        ends = following is None or _is(following, Kind.SEPARATOR)
        match phrase:
            case Tag(kind=Kind.SEPARATOR):
                if phrase.value == "stop" or (self.clause.nots and self.clause.empty):
                    self._open()
                self.joint = phrase.value
                return
            case Tag(kind=Kind.VERB):
                self._verb(phrase, following, ends=ends)
            case Tag(kind=Kind.NOT):
                if self.joint or self.clause.spots:
                    self._open()
                self.clause.nots.append(phrase)
            case Tag(kind=Kind.FLAG):
                another = isinstance(following, Spot) and bool(self.clause.spots)
                leads = phrase.value == "dummy" and (isinstance(following, Units) or another)
                again = phrase.value == "air" and "air" in (f.value for f in self.clause.flags)
                if self.joint and (leads or again or _is(following, Kind.VERB)):
                    self._open()
                elif self.joint == "and" and phrase.value in _KINDS_OF_BRIDGE and not another:
                    self.clause.strays.append(phrase.text)
                self.clause.flags.append(phrase)
            case Tag():
                self.clause.strays.append(phrase.text)
            case Units():
                self._units(phrase, following)
            case Spot():
                self._spot(phrase)
            case Amount():
                again = bool(self.clause.amounts) and isinstance(following, Spot)
                if self.joint and (again or isinstance(following, Units)) and self.clause.units:
                    self._open()
                self.clause.amounts.append(phrase)
        self.last, self.joint = phrase, ""

    def _verb(self, verb: Tag, following: Phrase | None, *, ends: bool) -> None:
        clause = self.clause
        if clause.verb == "end" and not self.joint and verb.text in _NOUNS:
            return  # "end of the 39th's activation"
        if verb.value == "end" and not self.joint and _is(self.last, Kind.VERB):
            clause.verbs = clause.verbs if clause.spots or clause.verb not in _STAGES else []
        if not self._belongs(verb.value, ends=ends):
            subject = None
            if isinstance(self.last, Units) and not self.joint:
                leads = isinstance(following, Units) and following.link in ("", "with", "from")
                subject = None if leads and verb.value != "support" else self._subject(verb)
            self._open()
            self.clause.units += [subject] if subject else []
            clause = self.clause
        clause.verb_first |= not (clause.verbs or clause.units or clause.spots)
        clause.verbs.append(verb.value)

    def _belongs(self, verb: str, *, ends: bool) -> bool:
        """Whether a verb is part of the present clause."""
        clause = self.clause
        if not clause.verbs:
            going = any(spot.link in ("to", "toward", "into") for spot in clause.spots)
            if verb in ("blow", "demolish", "build") and not (clause.units or self.joint):
                return True
            return clause.empty or not (going or (self.joint and (not ends or verb == "end")))
        if clause.verb == "pay":
            return verb == "pay"
        if verb in ("hasty", "assault") and clause.verb == "attack":
            return ends or not self.joint
        if clause.verbs == ["plan"]:
            return verb in _MISSIONS
        if self.joint:
            return (
                self.joint == "and"
                and clause.verb == "move"
                and not clause.spots
                and verb in ATTACKS
            )
        if _is(self.last, Kind.VERB):
            return verb != "end"
        if clause.verbs == ["yes"] and len(clause.units) == 1:
            return verb != "end"  # "yes - both units react"
        if clause.verb in ATTACKS and verb in ("use", "move") and isinstance(self.last, Units):
            return not self.last.mentions[1:]
        if clause.verb == "attack" and verb in ("strike", "air_strike") and not clause.units[1:]:
            return True  # "hit 5811 with an air strike"
        about_attack = clause.verb in ("support", "heli", "jam") and verb in ATTACKS
        weak = clause.verb in _WEAK and clause.verb not in ("attack", "strike")
        return about_attack or (weak and not clause.spots and verb != "end")

    def _subject(self, verb: Tag) -> Units | None:
        """Take from the clause the units just before a second verb, if they are that verb's."""
        clause, units = self.clause, self.clause.units[-1]
        mentions = units.mentions
        if verb.value in ("support", "fire", "heli", "spotter"):
            guns = [at for at, mention in enumerate(mentions) if self.is_gun(mention)]
            guns += [len(mentions) - 1] * mentions[-1].is_bare_all  # "with full support"
            if guns and (guns[0] or len(clause.units) > 1 or clause.verb in ATTACKS):
                return self._cut(guns[0])
        if len(mentions) == 1 or verb.text.split()[0].endswith(("ing", "ed")):
            return None
        commas = [at for at, mention in enumerate(mentions) if mention.joint == "comma"]
        if clause.verb in _ONE_NAME or len(mentions) == 2:
            return self._cut(1)
        if len(commas) != 1:
            clause.strays.append(mentions[-1].text)
        return self._cut(commas[-1] if commas else len(mentions) - 1)

    def _cut(self, at: int) -> Units:
        """Take the clause's last list of units away, from this mention on."""
        units = self.clause.units[-1]
        taken, units.mentions = units.mentions[at:], units.mentions[:at]
        if not units.mentions:
            self.clause.units.pop()
        return Units("", taken)

    def _units(self, units: Units, following: Phrase | None) -> None:
        clause = self.clause
        has_own = any(each.link in ("", "with", "of") for each in clause.units)
        goes_on = isinstance(following, Spot | Amount) or _is(following, Kind.VERB, Kind.NOT)
        placed = isinstance(following, Spot) and following.link in ("at", "to")
        dummy = isinstance(following, Tag) and following.value == "dummy"
        if units.link == "with" and self.joint and clause.spots and (placed or dummy):
            units.link = "with" if clause.verb in ATTACKS else ""  # "..., with 35-2 at 4222"
        if units.link in ("", "of") and not clause.empty:
            after_verb = _is(self.last, Kind.VERB) and not self.joint
            apart = self.joint and (goes_on or clause.verbs or clause.nots or clause.spots)
            after_amount = isinstance(self.last, Amount) and not clause.units
            row = isinstance(following, Tag) and following.means(Kind.VERB, *_MISSIONS)
            if not after_amount and (apart or (has_own and (row or not after_verb))):
                self._open()
        self.clause.units.append(units)

    def _spot(self, spot: Spot) -> None:
        clause = self.clause
        going = spot.link in ("to", "toward", "into", "")
        if isinstance(self.last, Units) and going and clause.verb == "activate":
            if len(self.last.mentions) > 1 or len(clause.units) > 1:
                moving = self._cut(1 if len(clause.units) == 1 else 0)
                self._open()
                self.clause.units.append(moving)
        elif isinstance(self.last, Units) and spot.link == "to" and clause.verb in ATTACKS:
            if clause.spots and self.last.mentions[-1].joint == "comma":
                clause.strays.append(self.last.mentions[-1].text)
        elif self.joint and not spot.link and not spot.listed and clause.spots:
            self._open()
        self.clause.spot_first |= self.clause.empty
        self.clause.spots.append(spot)


def _is(phrase: Phrase | None, *kinds: Kind) -> bool:
    return isinstance(phrase, Tag) and phrase.kind in kinds


def _completed(clauses: list[Clause]) -> list[Clause]:
    """The clauses, each with what it leaves unsaid because its neighbour says it."""
    for clause, after in zip(clauses[-2::-1], clauses[:0:-1], strict=True):
        counted = clause.amounts or any(flag.value == "dummy" for flag in clause.flags)
        if counted and clause.units and not (clause.spots or clause.verbs[1:] or after.verb_first):
            clause.spots = [replace(spot) for spot in after.spots]
    done: list[Clause] = []
    for clause in _with_labels(clauses):
        before = done[-1] if done else None
        if before and before.amounts and clause.amounts and clause.spots and not clause.units:
            kinds = (m for units in before.units for m in units.mentions if not m.id)
            clause.units = [Units("", [replace(mention, where=None)]) for mention in kinds]
        if before and _goes_on(before, clause):
            continue
        if before and not clause.verbs and not clause.nots and before.verb_first:
            inherited = before.verbs[:1] if before.verb in {*MOVERS, "place", "form"} else []
            inherited += ["blow"] * (
                before.verb in ("blow", "drop", "demolish")
                and not any(m.id for u in clause.units for m in u.mentions)
            )
            clause.verbs = inherited + [v for v in before.verbs if v in ("plan", "dig", "lay")]
            clause.verb_first = bool(clause.verbs)
        elif before and "plan" in before.verbs and not clause.spots and clause.units:
            clause.verbs.insert(0, "plan")
        if before and before.spot_first and clause.units and not (clause.spots or clause.verbs):
            clause.spots, clause.spot_first = [replace(spot) for spot in before.spots], True
        clause.follows = before is not None
        done.append(clause)
    return done


def _with_labels(clauses: list[Clause]) -> Iterator[Clause]:
    """The clauses, with a formation that only heads one, as in "1/3: ...", made a clause apart."""
    for clause in clauses:
        label = clause.units[0] if clause.units and clause.units[0].label else None
        links = ("with", "") if clause.verb in MOVERS - {"follow"} else ("with",)
        others = [units for units in clause.units[1:] if units.link in links]
        if label and not clause.verb_first and [u.text for u in others] in (["it"], ["them"]):
            clause.units.remove(others[0])  # "the HQ: pull it back"
        elif label and not clause.verb_first and (others or _is_air_strike(clause)):
            clause.units.remove(label)
            clause.verb_first = True
            yield Clause(units=[label], is_label=True)
        elif label and clause is not clauses[-1]:
            clause.is_label = not (clause.verbs or clause.spots or clause.amounts or clause.flags)
        yield clause


def _is_air_strike(clause: Clause) -> bool:
    return clause.verb == "air_strike" and not clause.units[1:]


def _goes_on(before: Clause, clause: Clause) -> bool:
    """Add a clause to the one before it, if it only goes on with that order."""
    if _is_stand(clause) and before.verb in ATTACKS:
        before.allies.append(clause)
        return True
    if _is_stand(before) and (clause.verb in ATTACKS or _is_stand(clause)):
        clause.allies += [replace(before, allies=[]), *before.allies]
        vars(before).update(vars(clause))
        return True
    if not (clause.verbs or clause.units or clause.spots or clause.nots):
        before.amounts += clause.amounts
        before.flags += clause.flags
        before.strays += clause.strays
        return True
    mentions = [mention for units in clause.units for mention in units.mentions]
    named = not all(each.words == {"them"} or each.text in ("both", "all") for each in mentions)
    if before.verb in _STRIKES and not (
        before.units or clause.verbs or clause.spots or clause.nots
    ):
        before.units = clause.units  # "5811: artillery strike, 20g-a1"
        return True
    along = [(units.link, units.text) for units in clause.units[1:]] in _WITH_THEM
    if (
        along
        and before.verb in ("", "move", "march")
        and before.units
        and not (clause.verbs or clause.spots or clause.nots or clause.amounts or before.amounts)
    ):
        before.units[0].mentions += clause.units[0].mentions  # "35-1 to 4120, the HQ with it"
        before.flags += clause.flags
        before.strays += clause.strays
        return True
    taken_out = before.verb == "move" and all(spot.link == "from" for spot in before.spots)
    if taken_out and clause.verb == "place" and mentions and not named:  # "take it out and put it"
        before.spots += [replace(spot, link="to") for spot in clause.spots]
        return True
    travelling = before.verb in {*MOVERS, ""} and bool(before.units or before.spots)
    travelling &= not any(flag.value == "bridges" for flag in clause.flags)
    if travelling and not (named or clause.nots) and clause.verb in {*MOVERS, ""} - {"advance"}:
        if before.verb == "enter":
            for spot in before.spots[:1]:
                spot.link = "from" if spot.link in ("", "at", "on", "via") else spot.link
        before.verbs += [verb for verb in clause.verbs if verb == "march"]
        before.spots += clause.spots
        before.amounts += clause.amounts
        before.flags += clause.flags
        before.strays += clause.strays
        return True
    return False


def _is_stand(clause: Clause) -> bool:
    """Whether a clause is like "55-2 from 3920", which says where an attacker stands."""
    links = {spot.link for spot in clause.spots}
    plain = not (clause.verbs or clause.nots or clause.strays or clause.flags)
    return plain and bool(clause.units) and "from" in links and links <= {"from", "via"}
