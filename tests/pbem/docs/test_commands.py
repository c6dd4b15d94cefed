"""The host's first steps, as the manual gives them."""

import re
import shlex
import shutil

import pytest

from pbem.demo.correspondent import parse, plain_text
from tests.pbem.docs.pages import ROOT, blocks


@pytest.mark.slow
def test_a_game_with_no_server(pbem, tmp_path, monkeypatch):
    def sent():
        return [parse(path.read_bytes()) for path in sorted(tmp_path.glob("trial/sent/*.eml"))]

    for line in blocks("docs/hosting/setup.md", "sh")[0].splitlines():
        program, *arguments = shlex.split(line)
        {"cd": monkeypatch.chdir, "pbem": lambda *words: pbem("", *words)}[program](*arguments)
    (report,) = sent()
    reply_to = report["Reply-To"].addresses[0].addr_spec
    (answer,) = blocks("docs/hosting/setup.md", "text")
    assert re.fullmatch(r"judge\+\w+\.1@example.org", reply_to)
    (tmp_path / "trial/inbox/1.eml").write_text(re.sub(r"judge\+TOKEN\S+", reply_to, answer))
    pbem("serve --once")
    assert "place rest" in plain_text(sent()[1])


@pytest.mark.slow
def test_a_site_is_built(pbem, tmp_path):
    command, said = blocks("docs/hosting/replay-site.md")[0].splitlines()
    arguments = shlex.split(command.removeprefix("$ pbem "))
    for name in arguments[1:3]:
        shutil.copy(ROOT / "tests/pbem/format1/finished.zip", tmp_path / name)
    assert re.fullmatch(re.sub(r"\d+ games", r"\\d+ games?", said), pbem("", *arguments).strip())
    assert (tmp_path / "www" / "index.html").exists()
