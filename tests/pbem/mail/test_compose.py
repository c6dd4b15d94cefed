from dataclasses import replace
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.header import decode_header, make_header

import pytest

from pbem.mail.compose import Attachment, Heading, Rendered, compose
from pbem.mail.reading.incoming import read_mail

LONG_ID = f"<{'A' * 90}@outlook.example.org>"
HEADING = Heading(
    sender="judge@example.org",
    sender_name="Air & Armor, Würzburg",
    recipient="nato@example.org",
    reply_to="judge+token.1@example.org",
    date=datetime(2026, 3, 7, tzinfo=UTC),
    message_id="<2@example.org>",
    references=("<1@example.org>", LONG_ID),
    is_answer=True,
)
CONTENT = Rendered(
    subject="[demo] Würzburg",
    text="ü" * 2000,
    html='<img src="cid:action.png">',
    inline=(Attachment("action.png", "image/png", b"\x89PNG"),),
    attachments=(Attachment("view.json", "application/json", b"{}"),),
)


def parse(data):
    return message_from_bytes(data, policy=policy.default)


def test_the_parts_come_back_whole():
    mail = parse(compose(HEADING, CONTENT))
    picture = next(part for part in mail.walk() if part.get_content_type() == "image/png")
    assert mail["Subject"] == CONTENT.subject
    assert mail["From"].addresses[0].display_name == HEADING.sender_name
    assert mail.get_body(("plain",)).get_content().strip() == CONTENT.text
    assert f'"cid:{picture["Content-ID"][1:-1]}"' in mail.get_body(("html",)).get_content()
    assert picture.get_content() == b"\x89PNG"
    assert [part.get_content() for part in mail.iter_attachments()] == [b"{}"]


def test_any_server_can_carry_it():
    data = compose(HEADING, CONTENT)
    assert data.isascii()
    assert max(map(len, data.split(b"\r\n"))) <= 998


def test_a_long_id_keeps_the_thread():
    data = compose(HEADING, CONTENT).decode()
    assert f"\r\nIn-Reply-To: {LONG_ID}\r\n" in data
    assert f"\r\nReferences: <1@example.org> {LONG_ID} {HEADING.message_id}\r\n" in data


@pytest.mark.parametrize("words", ["Würzburger Strategiespielverein ", "審判", "ü", "ü a, é  b "])
@pytest.mark.parametrize("times", [1, 3, 6, 40])
def test_encoded_words_are_short_and_come_back_whole(words, times):
    text = " ".join((words * times).split())[:200].strip()
    data = compose(replace(HEADING, sender_name=text), replace(CONTENT, subject=text))
    head = message_from_bytes(data)
    assert all(len(line) <= 76 for line in data.split(b"\r\n") if b"=?utf-8?" in line)
    assert str(make_header(decode_header(head["Subject"]))) == text
    assert str(make_header(decode_header(head["From"]))) == f"{text} <{HEADING.sender}>"


@pytest.mark.parametrize("text", ["a\r\nX: b", "a\n", "=?utf-8?q?a=0D=0AX:_b?=", "a\u2028X: b"])
def test_names_and_subjects_cannot_write_a_header(text):
    mail = parse(compose(replace(HEADING, sender_name=text), replace(CONTENT, subject=text)))
    assert mail.keys() == parse(compose(HEADING, CONTENT)).keys()


@pytest.mark.parametrize("is_answer", [True, False])
def test_no_referee_would_answer_it(is_answer):
    assert read_mail(compose(replace(HEADING, is_answer=is_answer), CONTENT)).kind == "auto-reply"


@pytest.mark.parametrize(
    "text", ["<script>a</script>", "{{ 7 * 7 }} {% raw %}", 'a" <b@example.org>, "c', "ü, \\ (é"]
)
def test_markup_and_addresses_in_a_name_or_subject_stay_text(text):
    mail = parse(compose(replace(HEADING, sender_name=text), replace(CONTENT, subject=text)))
    (sender,) = mail["From"].addresses
    assert (sender.display_name, sender.addr_spec, mail["Subject"]) == (text, HEADING.sender, text)


@pytest.mark.parametrize("field", ["recipient", "reply_to"])
def test_an_address_cannot_add_a_recipient(field):
    with pytest.raises(ValueError, match="not a plain mail address"):
        compose(replace(HEADING, **{field: "nato@example.org, pact@example.org"}), CONTENT)


def test_an_id_cannot_write_a_header():
    references = ("<1@example.org>\r\nX: b", "<=?utf-8?q?a=0D=0AX:_b?=@example.org>")
    mail = parse(compose(replace(HEADING, references=references), CONTENT))
    assert (mail["References"], mail["X"]) == ("<1@example.org> <2@example.org>", None)
