import tomllib
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.language.reader import normalised_orders
from pbem.mail.addresses import Tag, is_own
from pbem.mail.reading.incoming import read_mail

SAMPLES = Path(__file__).parents[2] / "mail-samples"
EXPECTED = tomllib.loads((SAMPLES / "expected.toml").read_text(encoding="utf-8"))
TOKEN = "abcdefgh234567ij"


def mail(headers="", body="end", sender="nato@example.org"):
    return read_mail(f"From: {sender}\r\n{headers}\r\n{body}".encode())


def test_every_sample_is_expected():
    assert {path.name for path in SAMPLES.glob("*.eml")} == set(EXPECTED["files"])


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_sample_with_no_game(name):
    """As `pbem read` sees it. tests/pbem/referee/incoming/test_replies.py gives each to a game."""
    read, expected = sample(name), EXPECTED["files"][name]
    assert read.kind == expected["kind"]
    assert (read.doubt and read.doubt.kind) == expected.get("doubt")
    if read.kind != "orders" or read.doubt:
        assert read.text == ""
        return
    assert normalised_orders(read.text) == expected.get("orders", EXPECTED["orders"])
    assert not any(quoted in read.text for quoted in ("36", "your report", "wrote:"))
    assert (read.sender, read.tags) == (
        "anna@example.org",
        () if "answer" in expected else (Tag(TOKEN),),
    )


@pytest.mark.parametrize(
    ("sender", "address"),
    [
        ("Side, NATO <NATO@Example.org>", "nato@example.org"),
        ('"pact@example.org" <nato@example.org>', "nato@example.org"),
        ("=?utf-8?q?pact=40example=2Eorg?= <nato@example.org>", "nato@example.org"),
        ("nato@example.org <pact@example.org>", None),
        ("nato@example.org, pact@example.org", None),
        ("nato@example.org\r\nFrom: nato@example.org", None),
        ("a@[", None),
        ("", None),
    ],
)
def test_the_sender_is_one_address_or_nobody(sender, address):
    assert mail(sender=sender).sender == address


@pytest.mark.parametrize(
    ("headers", "tag"),
    [
        (f"To: Referee <JUDGE+{TOKEN.upper()}.12@example.org>", Tag(TOKEN, 12)),
        (f"To: me+judge+{TOKEN}.3@example.org", Tag(TOKEN, 3)),
        (f"To: pact@example.org\r\nCc: judge+{TOKEN}.3@example.org", Tag(TOKEN, 3)),
        (f"Subject: Re: demo [{TOKEN}.7]", Tag(TOKEN, 7)),
        (f"Subject: =?utf-8?q?R=C3=A9_=5B{TOKEN[:5]}?=\r\n =?utf-8?q?{TOKEN[5:]}=5D?=", Tag(TOKEN)),
    ],
)
def test_tags(headers, tag):
    assert mail(f"{headers}\r\n").tags == (tag,)


@pytest.mark.parametrize(
    "header",
    [
        "Message-ID: <>",
        'To: "',
        "Content-Type: text/plain; a*",
        "Content-Type: text/plain; name*0*=x; name*=y",
        "Content-Type: text/plain; charset=windows-874",
        "Content-Type: text/plain; charset=base64",
        "Content-Type: text/plain; charset=\0",
        "Subject: =?nonsense?b?*?= é",
        "Auto-Submitted: no",
        "Subject: Re: Automatic reply: demo",
    ],
)
def test_odd_headers_do_not_lose_the_orders(header):
    assert mail(f"{header}\r\n").text == "end"


def test_a_message_id_that_would_write_a_header_is_dropped():
    assert mail("Message-ID: <=?utf-8?q?a=0D=0AX:_b?=@example.org>\r\n").message_id is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_mail_saved_by_a_text_editor(encoding):
    read = read_mail("From: nato@example.org\n\nblow Haßfurt\n".encode(encoding))
    assert (read.sender, read.text) == ("nato@example.org", "blow Haßfurt")


def test_flowed_text_with_deleted_spaces():
    flowed = "Content-Type: text/plain; format=Flowed; DelSp=yes\r\n"
    assert mail(flowed, "march 35-1 to 41 \r\n20\r\n> quoted \r\nend").text == (
        "march 35-1 to 4120\n\nend"
    )


def test_an_empty_html_part_gives_way_to_the_plain_one():
    message = EmailMessage()
    message.set_content("end")
    message.add_alternative(" ", subtype="html")
    assert read_mail(message.as_bytes()).text == "end"


def test_a_forwarded_mail_and_other_files_are_not_orders():
    report, message = EmailMessage(), EmailMessage()
    report.set_content("pass")
    message.set_content("end")
    message.add_attachment(report)
    message.add_attachment("pass", filename="view.json")
    assert read_mail(message.as_bytes()).text == "end"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from(sorted(EXPECTED["files"])), st.integers(0, 1500), st.binary(max_size=12))
def test_damaged_mail_reads_as_text_that_can_be_stored(name, at, noise):
    raw = (SAMPLES / name).read_bytes()
    read = read_mail(raw[:at] + noise + raw[at + len(noise) :])
    assert b"\0" not in (read.text + read.headers).encode()


def sample(name):
    return read_mail((SAMPLES / name).read_bytes().replace(b"+TOKEN@", f"+{TOKEN}@".encode()))


@pytest.mark.parametrize(
    ("name", "failed", "status"),
    [
        ("dsn", True, "5.1.1"),
        ("plain-text", True, "5.2.2"),
        ("qmail", True, "5.1.1"),
        ("expired", True, "4.4.7"),
        ("delayed", False, "4.4.1"),
    ],
)
def test_a_bounce_names_the_mail_that_failed(name, failed, status):
    bounce = sample(f"bounce-{name}.eml").bounce
    assert (bounce.failed, bounce.status, bounce.tags) == (failed, status, (Tag(TOKEN),))
    assert "<report-1.demo@example.org>" in bounce.message_ids
    assert "anna@example.org" in bounce.recipients


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("two-files", ("new.txt", "old.txt")),
        ("word-file", ("Turn 1.docx",)),
        ("parts", ("march 35-1 to 4121",)),
        ("wrapped-quote", ("pass",)),
    ],
)
def test_a_doubt_shows_its_cause_and_whom_to_tell(name, lines):
    read = sample(f"doubt-{name}.eml")
    assert (read.doubt.lines, read.sender, read.tags) == (lines, "anna@example.org", (Tag(TOKEN),))


def test_of_an_oversized_mail_the_sender_is_known_and_robots_still_get_no_answer():
    def head(name):
        return read_mail((SAMPLES / name).read_bytes(), oversized=True)

    person, robot = head("gmail-web.eml"), head("away-gmail.eml")
    assert (person.doubt.kind, person.sender, person.text) == ("too_large", "anna@example.org", "")
    assert (robot.kind, robot.doubt) == ("auto-reply", None)


def test_a_subject_is_one_line():
    assert mail("Subject: =?utf-8?q?a=0D=0AX:_<b>=E2=80=A8=1B?=\r\n").subject == "a X: <b>"


@pytest.mark.parametrize(
    ("sender", "own"),
    [("judge@example.org", True), ("judge+a@example.org", True), ("judges@example.org", False)],
)
def test_the_referee_knows_its_own_address(sender, own):
    assert is_own(sender, "judge@example.org") is own
