"""A series of JSON values, kept as differences."""

import json
from collections.abc import Iterator
from copy import copy
from difflib import SequenceMatcher
from typing import Any

from pbem.archive.format import Change, Delta, Json

_MOST_COPIED = 15_000_000
"""The most values copied in a series, so that a few small changes cannot fill the memory."""


class Packer:
    """Turns a series of values into deltas. The first value of each game turn is given whole."""

    def __init__(self) -> None:
        self._last: Json = {}
        self._turn: int | None = None

    def pack(self, value: Json, turn: int) -> Delta:
        last, same_turn = self._last, turn == self._turn
        self._last, self._turn = value, turn
        return Delta(changes=tuple(changes(last, value))) if same_turn else Delta(whole=value)


class Unpacker:
    """Turns deltas back into values. These share their unchanged parts, so alter none of them."""

    def __init__(self) -> None:
        self._last: Any = None
        self._copied = 0

    def unpack(self, delta: Delta) -> Json:
        """Give the next value of the series. Raises ValueError if a change does not fit."""
        value = self._last if delta.whole is None else delta.whole
        if value is None:
            raise ValueError("it gives changes, and there is nothing before it to change")
        for change in delta.changes:
            keys = [k.replace("~1", "/").replace("~0", "~") for k in change.path.split("/")[1:]]
            try:
                value = self._changed(value, keys, change)
            except (LookupError, TypeError, ValueError) as error:
                raise ValueError(f"its change at {change.path[:80]!r} does not fit") from error
            if self._copied > _MOST_COPIED:
                raise ValueError(f"its changes copy too much: the limit is {_MOST_COPIED:,} values")
        self._last = value
        return dict(value)

    def _changed(self, old: Any, keys: list[str], change: Change) -> Any:
        new = copy(old)
        self._copied += len(new)
        key = int(keys[0]) if isinstance(new, list) else keys[0]
        if keys[1:]:
            new[key] = self._changed(new[key], keys[1:], change)
        elif change.op == "remove":
            del new[key]
        elif change.op == "add" and isinstance(key, int):
            new.insert(key, change.value)
        else:
            new[key] = change.value
        return new


def changes(old: Any, new: Any, path: str = "") -> Iterator[Change]:
    """The changes from one value to another. They keep the order of keys, which orders a stack."""
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _in_object(old, new, path)
    elif isinstance(old, list) and isinstance(new, list):
        if old != new:
            yield from _in_array(old, new, path)
    elif old != new:
        yield Change(op="replace", path=path, value=new)


def _in_object(old: Json, new: Json, path: str) -> Iterator[Change]:
    in_order, rest = set(), iter(old)
    for key in new:
        if key not in rest:
            break
        in_order.add(key)
    for key in old:
        if key not in in_order:
            yield Change(op="remove", path=_below(path, key))
    for key, value in new.items():
        if key not in in_order:
            yield Change(op="add", path=_below(path, key), value=value)
        elif isinstance(value, dict) or value != old[key]:
            yield from changes(old[key], value, _below(path, key))


def _in_array(old: list[Any], new: list[Any], path: str) -> Iterator[Change]:
    before, after = ([json.dumps(member) for member in members] for members in (old, new))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for tag, i1, i2, j1, j2 in matcher.get_opcodes():
        if tag == "equal":
            continue
        paired = min(i2 - i1, j2 - j1)
        for n in range(paired):
            yield from changes(old[i1 + n], new[j1 + n], f"{path}/{j1 + n}")
        for _ in range(i1 + paired, i2):
            yield Change(op="remove", path=f"{path}/{j1 + paired}")
        for j in range(j1 + paired, j2):
            yield Change(op="add", path=f"{path}/{j}", value=new[j])


def _below(path: str, key: str) -> str:
    return f"{path}/{key.replace('~', '~0').replace('/', '~1')}"
