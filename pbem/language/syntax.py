"""Parses the words of a line into a tree, by the grammar in orders.lark."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, ParseTree, Token, UnexpectedToken
from lark.lexer import Lexer
from lark.parsers.lalr_interactive_parser import InteractiveParser

from engine.work import spend
from pbem.language.help import ALIASES, ENTRIES

END = "$END"

_A_PARSER, _A_WORD = 40, 15
"""The work of starting on a line, and of each word in it."""

_SHAPES = re.compile(
    r"(?P<HEX>[0-9]{4})|(?P<PAIR>[0-9]{4}/[0-9]{4})|(?P<NUMBER>[0-9]{1,3})"
    r"|(?P<SIGN>[<>]=?|=)|(?P<MARK>[;?]|->|[<>=]+)|(?P<WORD>[^0-9]+)"
)


class Misworded(Exception):
    """The words of a line do not follow the grammar."""


class _Fed(Lexer):
    """Stands in for lark's lexer, since tokens are fed to the parser one by one."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: Any) -> Iterator[Token]:
        return iter(())


@cache
def _grammar() -> Lark:
    text = files("pbem.language").joinpath("orders.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", lexer=_Fed, maybe_placeholders=False)


@cache
def keywords() -> dict[str, str]:
    """Every word that the grammar quotes, with the type of its token."""
    return {terminal.pattern.value: terminal.name for terminal in _grammar().terminals}


@cache
def order_words() -> frozenset[str]:
    """The words that may start a line."""
    first: set[str] = _grammar().parse_interactive("").accepts()  # type: ignore[no-untyped-call]
    return frozenset(word for word, type_ in keywords().items() if type_ in first)


def shape(word: str) -> str:
    """The type of a word's token."""
    if word in keywords():
        return keywords()[word]
    match = _SHAPES.fullmatch(word)
    return (match and match.lastgroup) or "ID"


def parse(words: Sequence[str]) -> ParseTree:
    """The tree of a line. Raises Misworded."""
    parser = _fed(words)
    try:
        tree: ParseTree = parser.feed_token(Token(END, ""))
    except UnexpectedToken:
        raise Misworded from None
    return tree


def follows_grammar(words: Sequence[str]) -> bool:
    try:
        parse(words)
    except Misworded:
        return False
    return True


def _fed(words: Sequence[str]) -> InteractiveParser:
    spend(_A_PARSER)
    parser = _grammar().parse_interactive("")
    for at, word in enumerate(words):
        spend(_A_WORD)
        subject = at == 1 and words[0] == "help" and (word in ENTRIES or word in ALIASES)
        try:
            parser.feed_token(Token("SUBJECT" if subject else shape(word), word))
        except UnexpectedToken:
            raise Misworded from None
    return parser
