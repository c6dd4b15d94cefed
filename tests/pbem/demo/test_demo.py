import json
import re
from email.message import EmailMessage

import pytest

from pbem.archive.reader import read_archive
from pbem.catalog import Catalog
from pbem.config import write_config
from pbem.demo.correspondent import Correspondent, attached_briefing, parse
from tests.pbem.web.replay.exhibits import data_of
from tests.support.club import TINY
from tests.support.processes import pbem


@pytest.mark.parametrize(
    "id_",
    [pytest.param("tiny", marks=pytest.mark.slow), pytest.param("20.1", marks=pytest.mark.soak)],
)
def test_the_demo_plays_to_the_end_and_leaves_pages_to_leaf_through(tmp_path, id_):
    own = tmp_path / "own"
    own.mkdir()
    (own / "tiny.toml").write_text(TINY.format(id="tiny"))
    config = write_config(tmp_path, local=True)
    config.write_text(
        'scenario_dirs = ["own"]\n' + re.sub("(?m)^scenario_dirs.*", "", config.read_text())
    )
    out = tmp_path / "demo"
    (out / "mail").mkdir(parents=True)
    (out / "mail" / "0999-to-nato.eml").write_text("from an earlier demo")
    done = pbem("demo", "--scenario", id_, "--seed", 2, "--json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    paths = sorted((out / "mail").glob("*.eml"))
    assert paths[-1].name.startswith(f"{len(paths):04}-")
    for side in ("nato", "pact"):
        last = [path for path in paths if side in path.name][-1]
        briefing = attached_briefing(parse(last.read_bytes()), Catalog((own,)).scenario(id_))
        assert briefing.view.awaited is None
        assert json.loads(done.stdout)["result"] == (briefing.score.winner or "draw")
    assert (out / "index.html").read_text(encoding="utf-8").count("<article") == len(paths)
    replay = tmp_path / json.loads(done.stdout)["replay"]
    assert data_of(replay)["reels"]["full"][-1]["phase"] == "over"
    header = read_archive(out / "demo.zip").games[0].header
    assert header.result
    assert (header.nato.name, header.pact.name) == ("Blue Bot", "Red Bot")
    for page in (out / "index.html", replay, *(out / "pages").glob("*.html")):
        links = re.findall(r'(?:src|href)="(?!#|mailto:)([^"]*)"', page.read_text(encoding="utf-8"))
        assert links
        assert all((page.parent / link).is_file() for link in links)


@pytest.mark.parametrize(("verdict", "words"), [("proposed", "confirm"), ("refused", "auto")])
def test_a_correspondent_gets_past_orders_that_did_not_run(verdict, words):
    answer = EmailMessage()
    answer["X-Pbem-Verdict"] = verdict
    assert Correspondent("nato@example.org", None, None, None, None).orders_for(answer) == words


def test_the_demo_deletes_no_mail_but_its_own(tmp_path):
    (tmp_path / "mail").mkdir()
    (tmp_path / "mail" / "keep.eml").write_text("someone's mail")
    done = pbem("demo", "--out", tmp_path, cwd=tmp_path)
    assert (done.returncode, "name another --out" in done.stderr) == (1, True)
    assert (tmp_path / "mail" / "keep.eml").exists()
