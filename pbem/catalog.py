"""Finds and checks the data files: in the host's own folders first, then in the package."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import takewhile
from pathlib import Path

from engine.loading.files import DataError, DataFile, Key, ScenarioFiles, quoted
from engine.loading.scenario import has_variant, load_scenario, variant_name
from engine.loading.without_advanced_rules import VARIANT_SUFFIX
from engine.scenario import Blank, Lesson, Scenario
from pbem.failure import Failure
from pbem.language.cleaning import uncommented
from pbem.language.names import Names
from pbem.language.reader import read_orders
from pbem.language.words.lexicon import NOT_UNDERSTOOD, Kind
from pbem.language.words.tagging import tags_of
from pbem.lessons.choosing import filled
from pbem.text_files import saved_toml, small_file

_MAP, _FORCES = "map", "forces"
_DATA_FILE = re.compile(r"([^.~#].*)\.toml(\.txt)?")
"""The name of a data file, but not an editor's hidden or lock file. Notepad adds `.txt`."""

_Listing = Mapping[str, Traversable]
"""Files by name, in lower case and without `.toml`."""
_TITLE = re.compile(r"""^title *= *(["'])(.+)\1""", re.MULTILINE)


class Catalog:
    """The scenarios on offer. Of files with one name, that in the earliest folder wins.

    Files are read at each call, so a correction needs no restart. Every method raises DataError.
    """

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = tuple(folders)

    def ids(self) -> list[str]:
        """The scenarios' ids, in the order of their numbers. A broken scenario is listed too."""
        scenarios = _scenarios(_listing(self._folders))
        variants = [id_ + VARIANT_SUFFIX for id_, file in scenarios.items() if _has_variant(file)]
        return sorted({*scenarios, *variants}, key=_by_number)

    def titles(self) -> dict[str, str]:
        """The scenarios' titles by id. It loads no scenario, and so is quick."""
        titles = {}
        for id_, file in _scenarios(_listing(self._folders)).items():
            with suppress(DataError):
                if title := _TITLE.search(_read(file).text):
                    titles[id_] = title[2]
        return titles

    def files(self, id_: str) -> ScenarioFiles:
        """The files of a scenario that is known to load, for a game to keep."""
        listing = _listing(self._folders)
        scenarios = _scenarios(listing)
        if id_.lower() in scenarios:
            return _checked(scenarios[id_.lower()], listing)
        if (base := id_.lower().removesuffix(VARIANT_SUFFIX)) in scenarios:
            files = _checked(scenarios[base], listing)
            if has_variant(files.scenario):
                return replace(files, scenario=replace(files.scenario, name=variant_name(base)))
        problem = f"There is no scenario {quoted(id_)}. Use one of: {', '.join(self.ids())}."
        raise DataError("", "", problem)

    def scenario(self, id_: str) -> Scenario:
        return load_scenario(self.files(id_))

    def sound_scenarios(self) -> Iterator[Scenario]:
        """The scenarios that load, in the order of `ids`."""
        for id_ in self.ids():
            with suppress(DataError):
                yield self.scenario(id_)


def check_file(path: Path) -> Scenario:
    """Load a scenario file, with the map and forces beside it or else the packaged ones.

    A map or forces file is tried with every packaged scenario, and the first of them is returned.
    Raises DataError.
    """
    _read(path)  # so that a mistyped path is told as such, not as a missing folder
    listing = _listing([path.parent])
    if (stem := _stem(path)) not in (_MAP, _FORCES):
        scenario = load_scenario(_checked(path, listing))
        _check_lessons(scenario, Key(str(path)) / "lesson")
        return scenario
    packaged = _scenarios(_listing([])).values()
    checked = [_checked(file, {**listing, stem: path}) for file in packaged]
    return load_scenario(checked[0])


def _stem(file: Traversable) -> str | None:
    found = _DATA_FILE.fullmatch(file.name.lower())
    return found[1] if found else None


def _listing(folders: Sequence[Path]) -> _Listing:
    listing: dict[str, Traversable] = {}
    for folder in (*folders, resources.files("pbem") / "scenarios"):
        try:
            files = sorted(folder.iterdir(), key=lambda file: (len(file.name), file.name))
        except OSError as error:
            problem = f"{error.strerror}. Name a folder of scenario files that can be read."
            raise DataError(str(folder), "", problem) from None
        for file in files:
            if stem := _stem(file):
                listing.setdefault(stem, file)
    return listing


def _scenarios(listing: _Listing) -> _Listing:
    return {id_: listing[id_] for id_ in sorted(listing.keys() - {_MAP, _FORCES}, key=_by_number)}


def _by_number(id_: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(9), id_)


def _has_variant(file: Traversable) -> bool:
    try:
        return has_variant(_read(file))
    except DataError:
        return False


def _checked(file: Traversable, listing: _Listing) -> ScenarioFiles:
    """Read a scenario's files, and check that they load. Only an error gives their paths."""
    sources = (file, listing[_MAP], listing[_FORCES])
    files = ScenarioFiles(*(_read(source) for source in sources))
    try:
        id_ = load_scenario(files).id
    except DataError as error:
        paths = {source.name: str(source) for source in sources}
        raise DataError(paths[error.file], error.key, error.problem) from None
    if id_ != _stem(file):
        problem = f"The id is {quoted(id_)}, so the file must be named {id_}.toml. Change either."
        raise DataError(str(file), "id", problem)
    return files


def _read(file: Traversable) -> DataFile:
    try:
        data = small_file(file)
    except OSError as error:
        raise DataError(str(file), "", f"{error.strerror}. Name a file that can be read.") from None
    return DataFile(file.name, saved_toml(data, str(file)))


def _check_lessons(scenario: Scenario, key: Key) -> None:
    """Check that the lessons' orders can be read, since a lesson is otherwise never shown."""
    for index, lesson in enumerate(scenario.lessons):
        for topic, mails in lesson.answers.items():
            for number, mail in enumerate(mails):
                _check_lesson_mail(scenario, lesson, mail, key / index / "send" / topic / number)


def _check_lesson_mail(scenario: Scenario, lesson: Lesson, mail: str, key: Key) -> None:
    own = (each.id for each in scenario.forces.counters.values() if each.side is lesson.side)
    sample = dict.fromkeys(Blank, str(min(scenario.area))) | {Blank.UNIT: next(own, "")}
    reading = read_orders(filled(mail, sample), scenario.board, scenario.forces)
    names, loose = Names(scenario.board, scenario.forces), {each.line for each in reading.errors}
    for line in reading.written:
        if line.ignored:
            raise key.error(f"{quoted(line.text)} is no order. Correct it, or put # before it.")
        # What plain words mean depends on the position, so only the words can be checked here.
        tags = tags_of(uncommented(line.text), names) if line.number in loose else []
        for tag in takewhile(lambda tag: tag.kind is not Kind.IF, tags):
            if tag.slip or tag.kind in NOT_UNDERSTOOD:
                fault = tag.slip or f"{quoted(tag.text)} is not understood"
                raise key.error(f"Line {line.number}: {fault}. Correct it.")
    if not (reading.lines or loose):
        raise key.error("This has no order that answers the question. Add one.")


def check_has_gas(scenario: Scenario, word: str = "--chemical") -> None:
    """Refuse chemical weapons, asked for by `word`, in a scenario that has none."""
    if not scenario.has_gas:
        kind = "has no gas" if scenario.advanced else "is a Standard one"
        raise Failure(
            f"{word} needs an Advanced scenario with gas points, and {scenario.id} {kind}",
            "leave it out, or choose another scenario",
        )
