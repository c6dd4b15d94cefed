"""Replies as people and their mail programs write them, delivered to a running game."""

import random
import re
import shutil
import tomllib
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import make_msgid
from pathlib import Path
from textwrap import indent

import pytest

from pbem.demo.correspondent import parse
from pbem.language.reader import normalised_orders
from pbem.mail.reading.incoming import read_mail
from pbem.referee.incoming.senders import recall, writer_of
from pbem.store.tables.games import Seat
from pbem.store.tables.mail import InboxRow
from tests.pbem.mail.programs import LANGUAGES, PROGRAMS, Reply
from tests.support.hosting import PACT, Host, open_host, who_got_what

SAMPLES = Path(__file__).parents[3] / "mail-samples"
EXPECTED = tomllib.loads((SAMPLES / "expected.toml").read_text(encoding="utf-8"))
ANNA = "anna@example.org"
ORDERS = "activate 35\nmarch 35-1 to 4120\nend"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """The database and the last report of a game that asks NATO to activate in turn 1 of 20.1."""
    home = tmp_path_factory.mktemp("activating")
    with pytest.MonkeyPatch.context() as monkeypatch, open_host(home, monkeypatch) as host:
        host.start(nato=ANNA)
        host.serve()
        host.write(ANNA, "blow none\nnext setup\nplace 35-1 at 4121 with 2\nplace rest\nend")
        while not host.latest(ANNA).says("Which brigade do you activate"):
            (answer, *_) = host.write(ANNA if host.summary().awaited == "nato" else PACT, "auto")
            assert answer.kind == "report"
        return host.config.database, host.mails


@pytest.fixture
def game(template, tmp_path, monkeypatch):
    database, mails = template
    with closing(Host(tmp_path, monkeypatch, shutil.copy(database, tmp_path / "copy.db"))) as host:
        host.mails = list(mails)
        yield host


def ran(mails):
    """The orders that a reply's answer shows to have run."""
    answer = mails[0]
    assert answer.kind == "report" and not answer.errors, answer.text
    return normalised_orders("\n".join(w.text for w in answer.body.echo.written if not w.ignored))


def ignored(mails):
    return [line.text for line in mails[0].body.echo.written if line.ignored]


def doubt(mails):
    (answer,) = mails
    assert answer.kind == "doubt", answer.text
    return answer.body.facts["kind"], *answer.body.facts["lines"]


def with_another_id(mail):
    """The referee's mail as it arrives through a provider that replaces Message-ID."""
    message = parse(mail.raw)
    message.replace_header("Message-ID", make_msgid(domain="provider.example"))
    return message


def without(raw, header):
    return re.sub(rb"(?m)^%s:.*\n(?:[ \t].*\n)*" % header, b"", raw, count=1)


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_sample(game, name):
    expected, report = EXPECTED["files"][name], game.latest(ANNA).message
    raw = (SAMPLES / name).read_bytes()
    raw = raw.replace(b"judge+TOKEN@example.org", report["Reply-To"].encode())
    mails = game.serve(raw.replace(b"<REPORT-ID>", report["Message-ID"].encode()))
    if expected["kind"] != "orders":
        assert mails == []
        assert bool(game.rows(Seat)[0].bounced) == expected.get("failed", False)
    elif "doubt" in expected:
        assert doubt(mails)[0] == expected["doubt"]
    elif "answer" in expected:
        assert who_got_what(mails) == [(ANNA, expected["answer"])]
    else:
        assert ran(mails) == expected.get("orders", EXPECTED["orders"])


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_reply_that_quotes_the_real_report_runs_and_lists_nothing_of_the_quote(game, program):
    mails = game.serve(program(Reply(with_another_id(game.latest(ANNA)), ORDERS)))
    assert ran(mails) == EXPECTED["orders"]
    assert set(ignored(mails)) <= {"Sent from my iPhone"}
    assert mails[0].body.echo.unread == ()


NAMES = (
    *("Air & Armor referee", "Referee", "March Hare", "Pass", "End of Days", "35 Brigade HQ"),
    *("Schiedsrichter Würzburg", "審判", "Air strike at 4120", "Club umpire, hex 2027: map & pad"),
    "The referee of the Lower Franconia Conflict Simulation Society",
)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_no_date_language_or_name_makes_a_heading_an_order(game, seed):
    chance, report = random.Random(seed), with_another_id(game.latest(ANNA))
    with game.database.reading() as db:
        for _ in range(100):
            game.config.name = chance.choice(NAMES)
            report.replace_header("From", f'"{game.config.name}" <{game.config.address}>')
            language, program = chance.choice(list(LANGUAGES)), chance.choice(PROGRAMS)
            minutes = chance.randrange(4 * 365 * 24 * 60)
            time = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=minutes)
            time = time.replace(month=3) if chance.random() < 0.3 else time
            raw = program(Reply(report, ORDERS, LANGUAGES[language], time))
            mail = read_mail(raw, recall=lambda m: recall(db, game.config, m, writer_of(db, m)))
            own = mail.text.removesuffix("Sent from my iPhone").split()
            case = (game.config.name, language, program.__name__, time)
            assert (mail.doubt, own, mail.unread) == (None, ORDERS.split(), ()), case


@pytest.mark.parametrize("program", [Reply.gmail, Reply.outlook_plain])
@pytest.mark.parametrize(
    "title",
    [
        "Orders of 12 Jan 2027, 18:15:",
        "For judge@example.org:",
        "Dear Air & Armor referee:",
        "----- my message -----",
        "From: anna@example.org\nTo: the umpire\nDate: 12.1.2027 18:15\nSubject: my turn",
        "Referee: judge@example.org\nGame: Air & Armor: trial\nWritten: 12.1.2027 18:15",
    ],
)
def test_a_players_own_title_is_no_heading(game, program, title):
    mails = game.serve(program(Reply(game.latest(ANNA).message, f"{title}\n{ORDERS}")))
    assert (ran(mails), ignored(mails)) == (EXPECTED["orders"], title.split("\n"))


def test_the_report_is_known_by_its_words_with_no_heading_or_marks(game):
    report = game.latest(ANNA)
    raw = game.fresh(ANNA, f"{ORDERS}\n\n{report.text}", To=report.message["Reply-To"])
    assert ran(game.serve(raw)) == EXPECTED["orders"]


@pytest.mark.parametrize("mark", ["", "> "])
@pytest.mark.parametrize(
    "heading",
    [
        "From: Umpire\n\nSent: 03 March 2027 15:53\n\nTo: Anna\n\nSubject: Air & Armor: trial",
        "From:\nAir & Armor referee <judge@example.org>\nDate:\n03 March 2027 15:53",
        "* Air & Armor referee <judge@example.org> [2027-03-03 15:53]:",
        "3 March 2027, Umpire:",
    ],
)
def test_a_heading_of_any_shape_is_known_by_the_report_below_it(game, heading, mark):
    report = game.latest(ANNA)
    headers = {"To": report.message["Reply-To"], "Subject": "Re: Air & Armor: trial"}
    for above in (heading, indent(heading, mark)):
        raw = game.fresh(ANNA, f"{ORDERS}\n{above}\n{indent(report.text, mark)}", **headers)
        with game.database.reading() as db:
            mail = read_mail(raw, recall=lambda m: recall(db, game.config, m, writer_of(db, m)))
        assert (mail.doubt, mail.text, mail.unread) == (None, ORDERS, ())


def test_a_question_may_be_copied_above_its_answer(game):
    question = "Your move.\nWhich brigade do you activate, or do you pass?"
    assert ran(game.write(ANNA, f"{question}\npass")) == ["pass"]


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("lost", [b"Nothing", b"References"])
def test_an_order_typed_in_the_quote_stops_the_mail_whatever_became_of_our_id(game, program, lost):
    report = with_another_id(game.latest(ANNA))
    for part in map(report.get_body, (["plain"], ["html"])):
        edited = re.sub(r"undecided(?!\"|</code|%)", "march 35-1 to 4120", part.get_content())
        part.set_content(edited, subtype=part.get_content_subtype())
    raw = without(program(Reply(report, "activate 35")), lost)
    assert doubt(game.serve(raw)) == ("edited_quote", "march 35-1 to 4120")


@pytest.mark.parametrize("lost", [b"Nothing", b"References"])
def test_with_no_plus_addresses_a_reply_to_an_old_report_answers_no_new_question(host, lost):
    host.config.plus_addresses = False
    host.start(nato=ANNA, pact="bot")
    old = with_another_id(host.serve()[0])
    assert ran(host.serve(without(Reply(old, "blow none").gmail(), lost))) == ["blow none"]
    (answer,) = host.serve(without(Reply(old, "auto").gmail(), lost))
    assert answer.says("Play has moved on")


def test_words_in_the_quote_or_the_signature_are_listed(game):
    report = game.latest(ANNA)
    text = f"pass\n\n> {report.text.splitlines()[1]}\n> say good luck\n\n-- \nAnna"
    (answer, *_) = game.serve(game.fresh(ANNA, text, To=report.message["Reply-To"]))
    assert answer.body.echo.unread == ("say good luck", "Anna")
    assert answer.says("below a signature runs: > say good luck > Anna")


def test_a_reply_to_his_own_mail_runs_only_his_new_words(game):
    first = game.latest(ANNA).reply("activate 35\nmarch 35-1 to 9999\nend")
    assert game.serve(first)[0].kind == "refusal"
    sent = parse(first)
    sent["Reply-To"] = sent["To"]
    sent.replace_header("To", ANNA)
    assert ran(game.serve(Reply(sent, ORDERS).outlook_plain())) == EXPECTED["orders"]


@pytest.mark.parametrize(
    ("remark", "end"),
    [
        ("Sorry for the delay. I need another day, as I cannot tell whether to", "pass."),
        ("I have looked at it for an hour, and the best may well be just a plain", "pass"),
        ("Not sure if I should", "pass"),
        ("activate 35 # and then hold all the line of the river right until the bitter", "end"),
        ("This is going so badly for me that I have been wondering about whether to", "resign"),
    ],
)
def test_the_wrapped_end_of_a_remark_never_runs(game, remark, end):
    assert doubt(game.write(ANNA, f"{remark}\n{end}")) == ("wrapped_remark", remark, end)
    assert game.write(ANNA, f"{remark}\n\n{end}")[0].kind != "doubt"


def test_a_long_order_in_everyday_words_is_no_remark(game):
    order = "hasty attack on Werneck with 60-1 and 60-2, all guns in support"
    assert game.write(ANNA, f"{order}\nend")[0].kind != "doubt"


@pytest.mark.parametrize(
    "above",
    [
        "Hello",
        "Sorry for the delay. It has been a busy week, and here are my orders:",
        "Sorry for the delay. It has been a busy week, and here are my orders.",
        "# hold on to",
    ],
)
def test_an_order_below_a_whole_remark_runs(game, above):
    assert ran(game.write(ANNA, f"{above}\npass")) == ["pass"]


def test_a_blank_line_ends_a_long_message_to_the_opponent(game):
    chat = "say That was a fine move of yours at the bridge, and I did not see it"
    assert ran(game.write(ANNA, f"{chat}\n\npass")[-2:])[-1] == "pass"


@pytest.mark.parametrize(
    "header",
    [
        {"Precedence": "bulk"},
        {"List_Id": "<relay.example.org>"},
        {"Subject": "Read: my orders"},
        {"Subject": "Mail delivery is slow today"},
        {"From": f"The Postmaster <{ANNA}>"},
    ],
)
def test_a_players_mail_that_only_looks_automatic_runs(game, header):
    assert game.write(ANNA, "I am away until Monday.", **header) == []
    assert ran(game.write(ANNA, ORDERS, **header)) == EXPECTED["orders"]


@pytest.mark.parametrize(
    "name", ["Anna@Home", "Berg, A. (NATO", "Anna [35: HQ]", "anna@example.org"]
)
def test_an_odd_display_name_loses_no_orders(game, name):
    raw = game.latest(ANNA).reply("pass", From=None)
    assert ran(game.serve(f"From: {name} <{ANNA}>\n".encode() + raw)) == ["pass"]


def test_if_reply_to_is_ignored_each_reply_is_told_an_address_that_works(game):
    report = game.latest(ANNA)
    for words in ("pass", "help", ORDERS):
        (answer,) = game.serve(report.reply(words, To=game.config.address))
        assert answer.says("your mail program ignored the reply address")
    (address,) = re.findall(r"judge\+\S+", answer.text)
    assert ran(game.serve(report.reply(ORDERS, To=address))) == EXPECTED["orders"]
    assert [row.played for row in game.rows(InboxRow)[-4:]] == [False, False, False, True]


def test_a_newcomer_whose_program_ignores_reply_to_is_told_the_address(game):
    (welcome,) = game.serve(game.fresh("carla@example.org", "help"))
    (again,) = game.serve(welcome.reply("games", To=game.config.address))
    assert again.says(welcome.message["Reply-To"])
