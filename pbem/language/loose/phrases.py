"""Groups a sentence's tags into phrases: verbs, lists of units, hexes, amounts and flags."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.language.words.lexicon import SPOTS, UNITS, Kind, Tag

_COLLECTIVE = frozenset({"artillery", "arty", "infantry", "armor", "armour", "cavalry"})
_IDLE_LINKS = frozenset({"on", "at", "of", "along", "as", "for", "into", "near"})
"""The links that say nothing if nothing follows them, as in "move on" or "dig in"."""


@dataclass(eq=False)
class Mention:
    """One way of naming units, such as `35-1`, "both guns in Iphofen" or "them"."""

    text: str = ""
    id: str | None = None
    formations: tuple[str, ...] = ()
    """The formations that a long name may stand for."""
    types: list[str] = field(default_factory=list)
    """The words for its type, all of which must fit, as in "M113 Jägers"."""
    words: set[str] = field(default_factory=set)
    """Its words of the kind GROUP, such as `all`, `them` and `enemy`."""
    plural: bool = False
    count: int | None = None
    """How many units the line says that it stands for."""
    joint: str = ""
    """The separator that joins it to the one before, in a list."""
    where: "Spot | None" = None
    """The hex or place named after it with `in` or `at`, which may be where it stands."""

    @property
    def type(self) -> str | None:
        return next(iter(self.types), None)

    @property
    def is_bare_all(self) -> bool:
        """Whether it is only a word such as "all" or "everything"."""
        return self.words == {"all"} and not (self.id or self.types or self.formations)

    def takes(self, tag: Tag) -> bool:
        """Whether a tag that follows with no separator goes on with this mention."""
        if tag.kind is Kind.GROUP:
            floating = tag.value in ("units", "unit") or tag.text in ("all", "both")
            return floating or not (self.id or self.types or self.formations)
        if tag.kind is Kind.UNIT:
            return self.id is None
        return tag.kind is Kind.TYPE or not self.formations

    def add(self, tag: Tag) -> None:
        self.text = f"{self.text} {tag.text}".strip()
        if tag.kind is Kind.GROUP:
            self.words.add(tag.value)
            self.count = 2 if self.text == "both" else self.count
            self.plural |= tag.value in ("units", "arriving")
        elif tag.kind is Kind.UNIT:
            self.id = tag.value
        elif tag.kind is Kind.FORMATION:
            self.formations = tuple(tag.value.split())
            self.plural |= tag.text.endswith(
                ("regiments", "regts", "mrrs", "brigades", "battalions")
            )
        else:
            self.types.append(tag.value)
            self.plural |= tag.text.endswith("s") or tag.text in _COLLECTIVE


@dataclass(eq=False)
class Units:
    """A list of mentions, and the link word before it."""

    link: str
    mentions: list[Mention]
    label: bool = False
    """Whether a colon follows, as in "55th Regiment: ..."."""

    @property
    def text(self) -> str:
        return " ".join(mention.text for mention in self.mentions)


@dataclass(eq=False)
class Spot:
    """A hex, place, bridge, river or road, and the link word before it."""

    link: str
    tag: Tag
    listed: str = ""
    """If it shares the link of the spot before it: the separator between them, or a space."""
    radius: int = 0

    @property
    def text(self) -> str:
        return self.tag.text


@dataclass(frozen=True)
class Amount:
    """A number, and what it counts if the line says."""

    number: int
    measure: str
    text: str


Phrase = Units | Spot | Amount | Tag
"""A Tag that stands alone is a verb, a flag, a separator, or a word that has no place."""


def phrases_of(tags: Sequence[Tag]) -> list[Phrase]:
    grouper = _Grouper([tag for tag in tags if tag.kind is not Kind.FILLER])
    while grouper.tags:
        grouper.take(grouper.tags.pop())
    grouper.drop_link(None)
    return grouper.phrases


class _Grouper:
    def __init__(self, tags: list[Tag]) -> None:
        self.tags = tags[::-1]
        """The tags still to come, the next one last."""
        self.phrases: list[Phrase] = []
        self.link: Tag | None = None
        """A link word that waits for its units or its hex."""
        self.radius = 0
        self.joint = ""
        """The separator or mark since the last phrase."""

    def take(self, tag: Tag) -> None:
        if tag.kind is Kind.LINK:
            self._link(tag)
        elif tag.kind in SPOTS or tag.means(Kind.GROUP, "there"):
            self._spot(tag)
        elif tag.means(Kind.GROUP, "all") and any(t.kind is Kind.NUMBER for t in self.tags[-1:]):
            if tag.text == "all" and any(t.kind is Kind.FORMATION for t in self.tags[-2:-1]):
                self.tags[-1] = tag  # "all five regiments", but not "all 4 steps", "the other 2"
        elif tag.kind in UNITS or tag.kind is Kind.GROUP:
            self._mention(tag)
        elif tag.kind in (Kind.NUMBER, Kind.MEASURE):
            self._amount(tag)
        elif tag.kind is Kind.MARK:
            self.joint = tag.value if tag.value != ")" else ""
            if tag.value == ":" and self.phrases and isinstance(self.phrases[-1], Units):
                self.phrases[-1].label = True
            elif (
                tag.value == ":"
                and self._has_sentence()
                and any(t.kind in UNITS for t in self.tags[-1:])
            ):
                self.phrases.append(Tag(Kind.SEPARATOR, "stop", ":"))
        elif tag.kind is Kind.SEPARATOR:
            self.drop_link(None)
            self.joint = tag.value
            self.phrases.append(tag)
        elif self.link and self.link.value == "except" and tag.kind is not Kind.FLAG:
            self.phrases.append(Tag(Kind.SEPARATOR, "comma", ""))  # "..., but don't advance"
            if self.link.text != "but":
                self.phrases.append(Tag(Kind.NOT, "not", self.link.text))
            self._add(tag)
        else:
            carried = self.link if tag.kind is Kind.FLAG and self._next_is_spot() else None
            self._add(tag)
            self.link = carried

    def drop_link(self, following: Tag | None) -> None:
        """Give up a link that nothing has followed. One that needed something stays as a stray."""
        if self.link and following is None and self.link.value not in _IDLE_LINKS:
            self.phrases.append(self.link)
        self.link = None

    def _has_sentence(self) -> bool:
        """Whether the last phrases are a subject and its verb, as in "1st Brigade goes"."""
        match self.phrases[-2:]:
            case [Units(), Tag(kind=Kind.VERB, value="move" | "activate" | "use")]:
                return True
            case [*_, Tag(kind=Kind.VERB, value="activate", text=text)]:
                return text not in ("activate", "activation", "act")
        return False

    def _next_is_spot(self) -> bool:
        return any(tag.kind in SPOTS for tag in self.tags[-1:])

    def _add(self, phrase: Phrase) -> None:
        self.phrases.append(phrase)
        self.link, self.joint, self.radius = None, "", 0

    def _link(self, tag: Tag) -> None:
        """Of two links in a row the more telling counts, as in "on at" or "to within 2 of"."""
        telling = self.link and self.link.value in (
            "except",
            "within",
            "pickup",
            "dropoff",
            "toward",
        )
        if self.link and self.link.value in ("to", "into") and tag.value in ("at", "of"):
            return  # "into the woods at 4222"
        if (
            tag.text == "but"
            and self.joint == "comma"
            and any(t.kind is Kind.VERB for t in self.tags)
        ):
            return
        if tag.value == "within" or not (
            self.link and telling and (self.link.text != "but" or tag.value in ("at", "for"))
        ):
            self.link = tag

    def _last(self) -> Phrase | None:
        """The last phrase, looking past `and` and commas."""
        return next((each for each in self.phrases[:-4:-1] if not _is_joint(each)), None)

    def _rejoin(self) -> None:
        while _is_joint(self.phrases[-1]):
            self.phrases.pop()

    def _spot(self, tag: Tag) -> None:
        last, link = self._last(), self.link.value if self.link else ""
        spot = Spot(link, tag, radius=self.radius)
        going_on = any(t.kind is Kind.VERB or t.means(Kind.LINK, "to") for t in self.tags[-1:])
        locating = link in ("at", "of", "from") or (not link and self.joint == "(")
        if isinstance(last, Spot) and not link:
            if self.joint == "(":
                spot.link = "namely"
            elif self.joint == "-":
                spot.link = "to"
            elif not (self.joint in ("comma", "and") and going_on and last.link == "to"):
                spot.link, spot.listed = last.link, self.joint or " "
                self._rejoin()
        elif isinstance(last, Units) and last is self.phrases[-1] and locating:
            spot.link, last.mentions[-1].where = "from" if link == "from" else "at", spot
        self._add(spot)

    def _mention(self, tag: Tag) -> None:
        last, link = self._last(), self.link.value if self.link else ""
        previous = last.mentions[-1] if isinstance(last, Units) else None
        attached = link in ("", "of") and self.joint in ("", "(")
        if previous and previous.types and not previous.where:  # "Jäger in trucks", "arty: all"
            attached |= (link == "at" and tag.kind is Kind.TYPE) or (
                self.joint == ":" and tag.value == "all"
            )
        if previous and attached and (previous.takes(tag) or self.joint == ":"):
            previous.add(tag)
            self.link, self.joint = None, ""
            return
        mention = Mention(joint=self.joint)
        mention.add(tag)
        describing = tag.kind is Kind.TYPE or tag.means(Kind.GROUP, "units", "unit")
        adjoining = describing and not (link or self.joint or tag.value.startswith("-"))
        if adjoining and isinstance(last, Spot) and last.link in ("", "with", "on"):
            self.phrases[-1:] = [Units(last.link, [mention]), last]  # "the Werneck Marders"
            mention.where, last.link = last, "at"
            return
        if isinstance(last, Units) and not link and self.joint != ":":
            self._rejoin()
            if self.joint == "and" and previous and previous.text.startswith("both "):
                previous.count = previous.count if previous.plural else None  # "both A and B"
            last.mentions.append(mention)
            self.joint = ""
        else:
            self._add(Units("as" if self.joint == "(" and not link else link, [mention]))

    def _amount(self, tag: Tag) -> None:
        other = Kind.MEASURE if tag.kind is Kind.NUMBER else Kind.NUMBER
        parts = {tag.kind: tag}
        while self.tags and tag.kind is Kind.MEASURE and self.tags[-1].means(Kind.MARK, ":"):
            self.tags.pop()
        if self.tags and self.tags[-1].kind is other:
            parts[other] = self.tags.pop()
        text = " ".join(part.text for part in parts.values())
        if text == "one" and isinstance(self._last(), Spot) and not (self.joint or self.link):
            return  # "the Oberndorf one"
        if Kind.NUMBER not in parts and tag.value == "steps" and isinstance(self._last(), Units):
            return  # "all the Leopard steps"
        if Kind.NUMBER not in parts:
            self._add(Amount(1, tag.value, text) if tag.text in ("step", "point") else tag)
        elif self.link and self.link.value == "within":
            self.radius = int(parts[Kind.NUMBER].value)
        else:
            measure = parts[Kind.MEASURE].value if Kind.MEASURE in parts else ""
            self._add(Amount(int(parts[Kind.NUMBER].value), measure, text))


def _is_joint(phrase: Phrase) -> bool:
    return isinstance(phrase, Tag) and phrase.means(Kind.SEPARATOR, "and", "comma")
