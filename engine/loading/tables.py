"""Reads TOML into pydantic models, and puts the first fault into plain words."""

import re
import tomllib
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    StrictInt,
    Tag,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from engine.loading.files import DataError, DataFile, Key, quoted, suggestion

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


Text = Annotated[str, AfterValidator(_one_paragraph)]
"""For players to read. It may be wrapped over several lines of the file."""
Count = Annotated[StrictInt, Field(ge=0)]
Positive = Annotated[StrictInt, Field(ge=1)]

AS_TEXT, AS_TABLE = Tag(_TEXT), Tag(_TABLE)
TEXT_OR_TABLE = Discriminator(lambda value: _TABLE if isinstance(value, dict) else _TEXT)
"""For a value with a short form and a long one, so that a fault is told once."""


class Table(BaseModel):
    """A TOML table that has no keys but its fields."""

    model_config = ConfigDict(frozen=True, defer_build=True)
    advanced_keys: ClassVar[tuple[str, ...]] = ()
    """Those of its keys that only an Advanced scenario may have."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: object) -> object:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data if isinstance(data, dict) else ():
            if key not in keys:
                context = {"key": key, "cure": suggestion(key, keys)}
                raise PydanticCustomError(
                    "unknown_key", "No such key belongs here. {cure}", context
                )
        return data


Model = TypeVar("Model", bound=Table)


def read(file: DataFile, model: type[Model]) -> Model:
    """The file's content, less its `format` key. Raises DataError."""
    data = parse(file)
    _check_format(data.pop("format", None), Key(file.name) / "format")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise _key_of(fault, data, Key(file.name)).error(_problem(fault)) from None


def parse(file: DataFile) -> dict[str, Any]:
    try:
        data = tomllib.loads(file.text)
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


def _key_of(fault: ErrorDetails, data: Any, key: Key) -> Key:
    for part in fault["loc"]:
        if part in _NOT_IN_THE_FILE:
            continue
        data = _inside(data, part)
        name = data.get("id", data.get("name")) if isinstance(data, dict) else None
        named = isinstance(part, int) and isinstance(name, str) and name.strip()
        key = key.item(str(name)) if named else key / part
    return key / fault["ctx"]["key"] if fault["type"] == "unknown_key" else key


def _inside(data: Any, part: str | int) -> Any:
    try:
        return data[part]
    except LookupError:
        return None


def _problem(fault: ErrorDetails) -> str:
    context = fault.get("ctx", {})
    if fault["type"] == "missing":
        return "This is missing. Add it."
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
