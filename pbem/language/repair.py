"""Searches for the corrected line: small rewrites are tried until all of one can be read."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.orders import Order
from engine.work import spend
from pbem.language import vocabulary as v
from pbem.language.builder import build
from pbem.language.cleaning import split_words
from pbem.language.names import Names
from pbem.language.requests import Request
from pbem.language.spelling import nearest
from pbem.language.syntax import Misworded, keywords, order_words, shape
from pbem.language.triage import respaced, verbs_near
from pbem.language.unreadable import Unreadable, quoted

Words = Sequence[str]

_MOST_TRIES = 150
_MOST_WORDS = 40
_LINKS = ("to", "toward", "at", "with", "on", "into", "steps", "next", "dummy", "if", "for")
"""Words that may have been left out or mixed up, the likeliest first."""
_OTHER_LINKS = frozenset({"-", "by", "in"})
_LISTS = frozenset({"cancel", "decontaminate", "dig", "obstruct", "raze", "sweep", "unblock"})
"""Orders that take one thing, and may be given a list."""
_REPEATABLE = frozenset(
    {"defend", "fly", "form", "guns", "march", "move", "place", "plan", "react", "redeploy"}
)
"""Orders that may go on to another unit without a second order word."""
_QUALIFIERS = frozenset({"but", "if", "not", "only", "or", "unless", "until", "when"})
_HABITS = (
    (r"\b([0-9]{4})(?: - |-| )([0-9]{4})\b", r"\1/\2", "A bridge is two hexes with `/` between"),
    (r"(?<=\w)(?: - | -|- )(?=\w)", "-", "A counter's name has no spaces in it"),
    (r"(?<![-/\w])([0-9]) steps\b", r"steps \1", "The number goes after `steps`"),
    (r"^(assault|hasty) (.+) bridge with", r"\1 bridge \2 with", "`bridge` goes before its name"),
    (r"^(place .+) in ", r"\1 at ", "`in` should be `at`"),
    (r"^(place .+) within [0-9]+ of ", r"\1 near ", "`place` takes `near`, not `within`"),
    (r"^dry run$", "check", "The word for a dry run is `check`"),
    (r"^activate none$", "pass", "To activate nothing, the order is `pass`"),
    (r"^plan (march|hasty|assault|reserve) (.+)", r"plan \2 \1", "The mission goes last"),
    (r"^(.+) (for \S+) (ask|auto|never)\b", r"\1 \3 \2", "`for` goes after the rest"),
    (r"^(strike .+) (?:with|by) air\b", r"\1 air", "`air` needs no word before it"),
    (r"^air ?strike (?:at |on )?([0-9]{4}|[^0-9]+$)", r"strike \1 air", "`air` goes after the hex"),
    (r"^((?:march|move|react|redeploy) .+)(?<! by) air\b", r"\1 by air", "`air` needs `by`"),
    (r"^(lay|scatter) (.+) dummy\b", r"\1 dummy \2", "`dummy` goes after the order word"),
    (r"^(lay(?: dummy)?) (at |[0-9])", r"\1 mines \2", "`lay` needs `mines`"),
    (r"^(scatter(?: dummy)?|sweep) mines(?: at)? ", r"\1 ", "`mines` is not part of the order"),
    (
        r"^(standing )?(?:demolish|sweep|obstruct|unblock) (none|ask|auto|never)\b",
        r"\1engineer \2",
        "The word for all the work of engineers is `engineer`",
    ),
)
"""Common ways to misword an order, each as a pattern, its replacement and the reason."""


@dataclass(frozen=True)
class Repair:
    """A faulty line as rewritten so that it can be read."""

    reason: str
    """What the first rewrite put right. Empty if the first error says it better."""
    lines: tuple[Words, ...]
    said: tuple[Order | Request, ...] = ()
    """What the lines say, as far as they have been read."""
    guessed: bool = False
    """Whether a word was guessed. One guess may be right; two seldom are."""


def repair(words: Words, names: Names, mover: str) -> Repair | None:
    """Search for the corrected line. `mover` is the order word for a move that lacks one."""
    queue = deque([Repair("", (tuple(words),))] if len(words) <= _MOST_WORDS else [])
    seen = set()
    for tries in range(_MOST_TRIES):
        if not queue:
            break
        state = queue.popleft()
        done = len(state.said)
        if done == len(state.lines):
            return state
        line = state.lines[done]
        try:
            said = (*state.said, build(line, names))
        except (Misworded, Unreadable) as error:
            for step in _Fault(line, error, names, mover).rewrites(guess=not state.guessed):
                lines = (*state.lines[:done], *map(tuple, step.lines), *state.lines[done + 1 :])
                if lines not in seen and all(lines):
                    seen.add(lines)
                    reason = state.reason if tries else step.reason
                    queue.append(Repair(reason, lines, state.said, state.guessed or step.guessed))
        else:
            queue.appendleft(Repair(state.reason, state.lines, said, state.guessed))
    return None


class _Fault:
    """A line, cut at the word where reading it failed."""

    def __init__(self, words: Words, error: Misworded | Unreadable, names: Names, mover: str):
        self.words = words
        self.mend = error.mend if isinstance(error, Unreadable) else None
        self.head, self.tail = words[: error.at], words[error.at :]
        self.names = names
        self.mover = mover

    def rewrites(self, *, guess: bool) -> Iterator[Repair]:
        """The small rewrites that may cure the fault, the likeliest first."""
        if mend := self.mend:
            words = [*self.words[: mend.start], *split_words(mend.text), *self.words[mend.stop :]]
            yield Repair("", (words,))
        yield from self._habits()
        if self.words[0] not in order_words():
            yield from self._starts()
            return
        yield from self._second_orders()
        yield from self._idle_words()
        yield from self._spellings()
        if guess and self.head and self.tail and not self.mend:
            yield from self._links()
            yield from self._remark()

    def _habits(self) -> Iterator[Repair]:
        spend(len(_HABITS) * (2 + len(self.words) // 2))
        text = " ".join(self.words)
        for pattern, replacement, reason in _HABITS:
            if (rewritten := re.sub(pattern, replacement, text)) != text:
                yield Repair(reason, (rewritten.split(),))

    def _starts(self) -> Iterator[Repair]:
        first, *rest = self.words
        if self.names.may_be_unit(first):
            yield from self._verbs_before_unit()
            return
        for words in respaced(self.words):
            yield Repair(f"`{words[0]}` needs to be one word, with a space after it", (words,))
        if first not in v.IDLE:
            for verb in verbs_near(first):
                verb = self.mover if first in v.OTHER_VERBS and verb == "march" else verb
                yield Repair(f"{quoted(first)} is not an order word", ([verb, *rest],))
        for at, word in enumerate(self.words):
            if word in order_words():
                reason = f"An order starts with its order word, not with {quoted(*self.words[:at])}"
                yield Repair(reason, (self.words[at:],))

    def _verbs_before_unit(self) -> Iterator[Repair]:
        for at, word in enumerate(self.words):
            if word in order_words():
                moved = [word, *self.words[:at], *self.words[at + 1 :]]
                yield Repair("The order word goes first", (moved,))
                if self.words[at + 1 :]:
                    last = [*self.words[at:], "with", *self.words[:at]]
                    yield Repair("The order word goes first", (last,))
        if any(word in keywords() or word in v.OTHER_WORDS for word in self.words):
            verb = "place" if "at" in self.words[:2] or "near" in self.words else self.mover
            for each in (verb, "plan"):
                yield Repair("The line has no order word", ([each, *self.words],))

    def _spellings(self) -> Iterator[Repair]:
        for at, word in enumerate(self.words):
            if word in v.OTHER_WORDS:
                meant = [v.OTHER_WORDS[word]]
            elif self._is_strange(word):
                meant = nearest(word, keywords())
            elif at == len(self.head) and shape(word) == "HEX":
                meant = [id_ for id_ in self.names.forces.counters if id_.replace("-", "") == word]
            else:
                continue
            for each in meant:
                reason = f"{quoted(word)} should be `{each}`"
                yield Repair(
                    reason, ([*self.words[:at], each, *self.words[at + 1 :]],), guessed=True
                )

    def _is_strange(self, word: str) -> bool:
        named = self.names.is_unit(word) or self.names.gazetteer.places.called([word])
        usual = word in _QUALIFIERS | _OTHER_LINKS | v.IDLE
        return shape(word) == "WORD" and len(word) > 1 and not named and not usual

    def _idle_words(self) -> Iterator[Repair]:
        idle = {word for word in self.words if word in v.IDLE and word not in keywords()}
        idle |= {"attack"} & set(self.words)
        idle |= {"activation", "and", "bridge", "first", "of", "point", "points"} & set(
            self.tail[:1]
        )
        if first := next((word for word in self.words if word in idle), None):
            kept = [word for word in self.words if word not in idle]
            yield Repair(f"{quoted(first)} is not part of the order", (kept,))

    def _second_orders(self) -> Iterator[Repair]:
        for at, word in enumerate(self.words):
            if word in (";", "then"):
                yield _two_lines(self.words[:at], self.words[at + 1 :])
                return
        if not self.head or not self.tail:
            return
        verb, word = self.words[0], self.tail[0]
        if word in order_words() and (word not in v.EVERYDAY or self.tail[1:]):
            yield _two_lines(self.head, self.tail)
        elif word == "and" and not order_words().isdisjoint(self.tail[1:2]):
            yield _two_lines(self.head, self.tail[1:])
        elif verb in _LISTS or (verb in _REPEATABLE and self.names.is_unit(word) and self.tail[1:]):
            yield _two_lines(self.head, [verb, *self.tail])

    def _links(self) -> Iterator[Repair]:
        word, *after = self.tail
        links = (*_LINKS, "of") if "within" in self.head else _LINKS
        if after and (word in keywords() or word in _OTHER_LINKS):
            for link in ("toward", *links) if word == "near" else links:
                reason = f"{quoted(word)} should be `{link}` here"
                yield Repair(reason, ([*self.head, link, *after],), guessed=True)
        for link in links:
            if link != "steps" or len(word) == 1:
                reason = f"`{link}` is missing before {quoted(word)}"
                yield Repair(reason, ([*self.head, link, *self.tail],), guessed=True)

    def _remark(self) -> Iterator[Repair]:
        """Prose after a hex or a place. After anything else it may be the order going on."""
        cut = len(self.head) - (self.head[-1] in v.SMALL)  # "to 4120 to cover the flank"
        head, tail = self.words[:cut], self.words[cut:]
        last = head[-1]
        closed = shape(last) in ("HEX", "PAIR") or self.names.may_be_place(last)
        if not closed or any(w in _QUALIFIERS or self.names.may_be_place(w) for w in tail):
            return
        if all(shape(word) == "WORD" or word in v.SMALL | v.EVERYDAY for word in tail):
            reason = f"{quoted(*tail)} is not part of the order; put `#` before a remark"
            yield Repair(reason, (head,), guessed=True)


def _two_lines(first: Words, second: Words) -> Repair:
    first = first[:-1] if first and first[-1] == "and" else first
    return Repair("Each order needs a line of its own", (first, second))
