import random
import re
import string
import tomllib

import pytest

from pbem.catalog import Catalog
from pbem.mail.transport.settings import Imap
from pbem.text_files import saved_text, saved_toml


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_text_with_no_look_of_prose_is_read_rightly(encoding):
    chance, signs = random.Random(1), string.printable[:94] + "äöüé"
    for _ in range(100):
        text = "".join(chance.choices(signs, k=chance.randint(1, 24)))
        assert saved_text(text.encode(encoding), "password") == text


@pytest.mark.parametrize("saved", [b"open sesame \r\n", b"open sesame\n   \n", b"\n\topen sesame"])
def test_space_around_a_password_is_not_part_of_it(tmp_path, saved):
    (tmp_path / "password").write_bytes(saved)
    settings = Imap.model_validate({"password_file": "password"}, context=tmp_path)
    assert settings.password.get_secret_value() == "open sesame"
