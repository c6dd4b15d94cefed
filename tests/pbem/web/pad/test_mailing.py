"""Asking for the pad by mail. In 20.1 NATO blows bridges, the Pact plans, and NATO deploys."""

import json
import re
import textwrap
from urllib.parse import unquote

import pytest

from pbem.demo.correspondent import parse
from pbem.mail.reading.html import read_html
from tests.pbem.web.pad.positions import pad_in
from tests.support.hosting import NATO, PACT, who_got_what


def data_in(pad):
    return json.loads(re.search(r'id="data">(.*?)</script>', pad)[1])


def test_the_pad_goes_to_the_asker_alone_and_answers_his_present_question(game):
    saved = game.saved()
    (mail,) = mails = game.write(NATO, "pad")
    assert who_got_what(mails) == [(NATO, "pad")]
    assert mail.says("Do not forward it")
    assert unquote(data_in(pad_in(mail))["link"]) == (
        f"mailto:{mail.message['Reply-To']}?subject=Re: Air & Armor: trial&body="
    )
    assert game.saved() == saved
    assert pad_in(game.write(NATO, "pad")[0]) == pad_in(mail)


def test_out_of_turn_there_is_no_pad(game):
    (mail,) = game.write(PACT, "pad")
    assert mail.says("Nothing is asked of you now")
    assert pad_in(mail) is None


def test_one_comes_with_each_report_that_asks_something_until_it_is_stopped(game):
    game.write(PACT, "pad always")
    nato, pact = game.write(NATO, "blow none")
    assert pad_in(nato) is None
    assert pact.says("pad.html")
    assert pact.message["Reply-To"] in data_in(pad_in(pact))["link"]
    assert len(pact.raw) < 1_600_000
    (stopped,) = game.write(PACT, "pad never")
    assert stopped.says("without a pad")
    assert pad_in(stopped) is None
    assert pad_in(game.write(PACT, "resend")[0]) is None


def test_a_refused_mail_leaves_the_choice_as_it_was(game):
    assert who_got_what(game.write(NATO, "pad always\nmrach 35-1 to 4120")) == [(NATO, "refusal")]
    assert pad_in(game.write(NATO, "status")[0]) is None


def test_a_signature_is_not_taken_for_the_request(game):
    mails = game.write(NATO, "blow none\nToo bad\nas always\nPat")
    assert who_got_what(mails) == [(NATO, "report"), (PACT, "report")]


@pytest.mark.parametrize("shown", [str, lambda page: read_html(page).text], ids=["raw", "viewed"])
def test_a_reply_may_quote_the_pad_as_mutt_does(game, shown):
    (mail,) = game.write(NATO, "pad")
    answer = parse(mail.reply(""))
    quote = textwrap.indent(f"{mail.text}\n{shown(pad_in(mail))}", "> ")
    answer.clear_content()
    answer.set_content(f"blow none\n\nOn 7 March, judge@example.org wrote:\n{quote}")
    assert who_got_what(game.serve(answer.as_bytes())) == [(NATO, "report"), (PACT, "report")]
