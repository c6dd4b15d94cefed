"""Reads TOML into pydantic models, and puts the first fault into plain words."""

import re
import tomllib
from difflib import get_close_matches
from functools import reduce
from operator import truediv
from typing import Annotated, Any, ClassVar, TypeVar, get_args, get_origin

import pydantic
from pydantic_core import ErrorDetails, PydanticCustomError

from engine.loading.files import DataError, DataFile, Key, quoted, suggestion
from engine.loading.limits import parse_toml

FORMAT = 1

_TEXT, _TABLE = "<text>", "<table>"
_NOT_IN_THE_FILE = (_TEXT, _TABLE, "[key]")
_WORD_PROCESSOR_MARKS = re.compile("[\u00a0\u200b\u2013\u2018-\u201f\u2212\ufeff]")
_LONGEST_QUOTE = 60

_WANTED = {
    "bool_type": "true or false, without quotes",
    "dict_type": "a table",
    "enum": "{expected}",
    "finite_number": "a whole number",
    "greater_than_equal": "{ge} or more",
    "int_from_float": "a whole number",
    "int_parsing": "a whole number",
    "int_type": "a whole number, without quotes",
    "less_than_equal": "{le} or less",
    "list_type": "a list in square brackets",
    "literal_error": "{expected}",
    "model_type": "a table",
    "string_type": "text in quotes",
    "too_long": "a list of at most {max_length}",
    "too_short": "a list of at least {min_length}",
    "tuple_type": "a list in square brackets",
}


def _one_paragraph(text: str) -> str:
    if not text.strip():
        raise ValueError("This is blank. Write some text.")
    return " ".join(text.split())


Text = Annotated[str, pydantic.AfterValidator(_one_paragraph)]
"""Text for players to read. It may be wrapped over several lines of the file."""
Count = Annotated[pydantic.StrictInt, pydantic.Field(ge=0, le=9999)]
Positive = Annotated[pydantic.StrictInt, pydantic.Field(ge=1, le=9999)]


def shaped_like(example: str) -> pydantic.BeforeValidator:
    """A check that a value is a table. Its error shows an example, as the keys are free."""

    def check(value: object) -> object:
        if not isinstance(value, dict):
            raise ValueError(f"Write a table such as {example}, not {_as_written(value)}.")
        return value

    return pydantic.BeforeValidator(check)


AS_TEXT, AS_TABLE = pydantic.Tag(_TEXT), pydantic.Tag(_TABLE)
TEXT_OR_TABLE = pydantic.Discriminator(lambda value: _TABLE if isinstance(value, dict) else _TEXT)
"""Tells a value's short form from its long one, so that a fault is reported only once."""


class TomlTable(pydantic.BaseModel):
    """A TOML table that has no keys but its fields."""

    model_config = pydantic.ConfigDict(frozen=True, defer_build=True)
    advanced_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that only an Advanced scenario may have."""

    @pydantic.model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> object:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in keys:
                context = {"key": key, "cure": cls._lost_header(key) or suggestion(key, keys)}
                raise PydanticCustomError(
                    "unknown_key", "No such key belongs here. {cure}", context
                )
        return data

    @classmethod
    def _lost_header(cls, key: str) -> str | None:
        """The cure for a key that only one of this table's lists of tables has."""
        owners = [
            field.alias or name
            for name, field in cls.model_fields.items()
            if get_origin(field.annotation) is list
            and key in getattr(get_args(field.annotation)[0], "model_fields", ())
        ]
        if len(owners) != 1 or get_close_matches(key, cls.model_fields):
            return None
        return f"It is a key of `{owners[0]}`. Put that table's [[header]] above it."


Model = TypeVar("Model", bound=TomlTable)


def read(file: DataFile, model: type[Model]) -> Model:
    """The file's content, less its `format` key. Raises DataError."""
    data = parse(file)
    _check_format(data.pop("format", None), Key(file.name) / "format")
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        key = Key(file.name)
        raise _misplaced_key(fault, data, model, key) or _key_of(fault, data, key).error(
            _problem(fault, model)
        ) from None


def parse(file: DataFile) -> dict[str, Any]:
    try:
        data = parse_toml(file)
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(file, str(error)) from None
    if not data:
        raise DataError(file.name, "", "The file is empty. Start from a copy of a packaged one.")
    return data


def _syntax_error(file: DataFile, message: str) -> DataError:
    cause, _, place = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    if not found:
        cure = "Close the quote or bracket that is still open."
        return DataError(file.name, "last line", f"This is not TOML ({cause}). {cure}")
    line = file.text.split("\n")[int(found[1]) - 1].strip(" \t\r")
    if mark := _WORD_PROCESSOR_MARKS.search(line):
        cure = f"Retype the character U+{ord(mark[0]):04X} as a plain quote, hyphen or space"
    elif line.startswith("```"):
        cure = "Remove the Markdown fences around the text"
    elif cause.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        cure = "Give this key only once"
    elif line.count("{") > line.count("}") and line.endswith((",", "{")):
        cure = "Keep a table in braces on one line"
    else:
        cure = "Check the quotes, commas and brackets in or just before"
    return DataError(file.name, found[0], f"This is not TOML ({cause}). {cure}: {_short(line)}")


def _check_format(version: object, key: Key) -> None:
    if type(version) is int and version > FORMAT:
        raise key.error(f"Format {version} is newer than this program reads. Upgrade pbem.")
    if version is None:
        raise key.error(f"This is missing. Write `format = {FORMAT}` at the top of the file.")
    if type(version) is not int or version != FORMAT:
        raise key.error(f"Write the number {FORMAT}, not {_as_written(version)}.")


def _misplaced_key(
    fault: ErrorDetails, data: Any, model: type[TomlTable], key: Key
) -> DataError | None:
    """The error for a top-level key that was written under a [header], if that is the fault."""
    path = _path(fault)
    value = data
    for depth, part in enumerate(path):
        value = _inside(value, part)
        free = part in model.model_fields and part not in data
        stray = depth == len(path) - 1 or (depth == 1 and _is_by_name(model, str(path[0])))
        if depth and free and stray and _fits(model, str(part), value):
            return reduce(truediv, path[: depth + 1], key).error(
                "This has fallen under a [header]. Move it to the top of the file, above them all."
            )
    return None


def _is_by_name(model: type[TomlTable], name: str) -> bool:
    return get_origin(model.model_fields[name].annotation) is dict


def _fits(model: type[TomlTable], name: str, value: object) -> bool:
    try:
        model.model_validate({name: value})
    except pydantic.ValidationError as error:
        return all(fault["loc"][:1] != (name,) for fault in error.errors())
    return True


def _path(fault: ErrorDetails) -> list[str | int]:
    path = [part for part in fault["loc"] if part not in _NOT_IN_THE_FILE]
    return [*path, fault["ctx"]["key"]] if fault["type"] == "unknown_key" else path


def _key_of(fault: ErrorDetails, data: Any, key: Key) -> Key:
    for part in _path(fault):
        data = _inside(data, part)
        name = data.get("id", data.get("name")) if isinstance(data, dict) else None
        named = isinstance(part, int) and isinstance(name, str) and name.strip()
        key = key.item(str(name)) if named else key / part
    return key


def _inside(data: Any, part: str | int) -> Any:
    try:
        return data[part]
    except (LookupError, TypeError):
        return None


def _problem(fault: ErrorDetails, model: type[TomlTable]) -> str:
    context = fault.get("ctx", {})
    if fault["type"] == "missing":
        field = model.model_fields.get(".".join(map(str, fault["loc"])))
        return f"This is missing. Add {(field and field.description) or 'it'}."
    if fault["type"] == "list_type" and isinstance(fault["input"], dict):
        header = ".".join(part for part in _path(fault) if isinstance(part, str))
        return (
            "Write a list in square brackets, not a table. "
            f"As a header, it takes two pairs: [[{header}]]."
        )
    if fault["type"] == "value_error":
        return str(context["error"])
    if fault["type"] not in _WANTED:
        return fault["msg"]
    wanted = _WANTED[fault["type"]].format(**context).replace("'", '"')
    return f"Write {wanted}, not {_as_written(fault['input'])}."


def _as_written(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case str():
            return quoted(_short(value))
        case dict():
            return "a table"
        case list():
            return f"a list of {len(value)}"
    return str(value)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."
