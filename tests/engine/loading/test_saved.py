import re
import tomllib

import pytest

from engine.loading.saved import saved_toml
from pbem.catalog import Catalog


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("a = \u201cx\u201d", "x"),
        ("a = \u201ex\u201c # \u201cy\u201d", "x"),
        ('a = "x\u201d', "x"),
        ("a\u00a0=\u00a0[\u2018it\u2019s\u2019, \u201c\u201d]", ["it\u2019s", ""]),
        ("a = \u201cthe \u201cHof\u201d gap\u201d", "the \u201cHof\u201d gap"),
        ("a = \u201c\u201d\u201d\nx\ny\u201d\u201d\u201d", "x\ny"),
        ("a = \u20132", -2),
        ('a = "\u201cx\u201d,\u00a0\u2013"', "\u201cx\u201d,\u00a0\u2013"),
        ("a = '''\n\u201cx\u201d\n'''", "\u201cx\u201d\n"),
    ],
)
def test_smart_marks_are_mended_outside_sound_strings(line, value):
    assert tomllib.loads(saved_toml(f"\n\n{line}\r\n\r\n".encode(), "a.toml")) == {"a": value}


@pytest.mark.parametrize("part", ["scenario", "map", "forces"])
def test_a_whole_file_from_a_word_processor(part):
    text = getattr(Catalog().files("20.1"), part).text
    smart = re.sub(r'(?<=[\s\[{])"', "\u201c", text).replace('"', "\u201d")
    assert tomllib.loads(saved_toml(smart.encode("cp1252"), "a.toml")) == tomllib.loads(text)
