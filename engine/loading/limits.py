"""Parses untrusted TOML, within limits on how large, deep and wide a file may be."""

import tomllib
from typing import Any

from engine.loading.files import DataError, DataFile

LARGEST_FILE = 250_000
"""The limit in bytes."""
LONGEST_LINE = 5_000
MOST_DOTS = 50
"""The limit for one line. The parser's work grows with the square of a dotted key's parts."""
DEEPEST = 32
MOST_VALUES = 10_000
MOST_DIGITS = 18


def check_size(size: int, name: str) -> None:
    if size > LARGEST_FILE:
        problem = f"The file is too large: the limit is {LARGEST_FILE:,} bytes. Shorten it."
        raise DataError(name, "", problem)


def check_lines(file: DataFile) -> None:
    check_size(len(file.text), file.name)
    for number, line in enumerate(file.text.split("\n"), 1):
        if len(line) > LONGEST_LINE or line.count(".") > MOST_DOTS:
            limit = f"{LONGEST_LINE:,} characters and {MOST_DOTS} dots"
            problem = f"This line is too long: the limit is {limit}. Split it."
            raise DataError(file.name, f"line {number}", problem)


def parse_toml(file: DataFile) -> dict[str, Any]:
    """Parse a file. Raises DataError if it is beyond a limit, or TOMLDecodeError."""
    check_lines(file)
    try:
        data = tomllib.loads(file.text)
    except RecursionError:
        raise _too_deep(file) from None
    except tomllib.TOMLDecodeError:
        raise
    except ValueError:  # Python's own limit on digits.
        raise _too_many_digits(file) from None
    level: list[Any] = [data]
    count = 0
    for _ in range(DEEPEST + 1):
        level = [inner for value in level for inner in _members(value)]
        if (count := count + len(level)) > MOST_VALUES:
            problem = f"It has too many values: the limit is {MOST_VALUES:,}. Remove some."
            raise DataError(file.name, "", problem)
        if any(isinstance(value, int) and abs(value) >= 10**MOST_DIGITS for value in level):
            raise _too_many_digits(file)
    if level:
        raise _too_deep(file)
    return data


def _members(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _too_deep(file: DataFile) -> DataError:
    problem = f"Lists and tables are nested too deeply: the limit is {DEEPEST}. Flatten them."
    return DataError(file.name, "", problem)


def _too_many_digits(file: DataFile) -> DataError:
    problem = f"A number is too long: the limit is {MOST_DIGITS} digits. Write a smaller one."
    return DataError(file.name, "", problem)
