"""Several queries in one mail get one answer."""

from tests.support.club import on_sqlite
from tests.support.hosting import NATO, PACT


def files_of(mail):
    return [name for part in mail.message.walk() if (name := part.get_filename())]


def test_it_answers_each_query_and_has_every_picture_and_file_once(game):
    asked = "map 4431\nmap 3230\nmap\nrule 8.2\nshow clock\nhelp march\nsend archive\n"
    asked += "pad always\nstatus"
    (answer,) = game.write(NATO, asked)
    for words in ("Around 4431", "Around 3230", "The whole map", "Rule 8.2", "Your clock"):
        assert answer.says(words)
    for words in ("help on march", "history is attached", "Your order pad", "Your forces"):
        assert answer.says(words)
    files = files_of(answer)
    assert len(files) == len(set(files))
    assert {"map.png", "pad.html", "trial-nato.zip", "view.json"} < set(files)
    html = answer.message.get_body(("html",)).get_content()
    shown = [part["Content-ID"] for part in answer.message.walk() if part["Content-ID"]]
    assert len(set(shown)) == html.count("<img") >= 4
    assert game.serve(answer.reply("blow none"))[0].kind == "report"


@on_sqlite
def test_it_says_only_once_which_game_it_is_of(game):
    (answer,) = game.write(NATO, "map 4431\nmap 3230")
    assert answer.text.count("Race for the Bridges") == answer.text.count("    status\n") == 1


@on_sqlite
def test_a_check_and_its_queries_get_one_answer(game):
    (answer,) = game.write(NATO, "check\nblow Volkach\nmap Volkach")
    assert answer.says("Your orders check out") and answer.says("Around 46")


@on_sqlite
def test_queries_beside_orders_get_one_answer_before_the_report(game):
    mails = game.write(NATO, "blow none\nmap 4431\nmap 3230")
    assert [(mail.to, mail.kind) for mail in mails if mail.to == NATO] == [
        (NATO, "map"),
        (NATO, "report"),
    ]


@on_sqlite
def test_two_mails_get_two_answers(game):
    asking = [game.latest(address).reply("map 4431") for address in (NATO, NATO, PACT)]
    assert [mail.text.count("Around 4431") for mail in game.serve(*asking)] == [1, 1, 1]


@on_sqlite
def test_the_lobby_also_answers_once(host):
    host.join(NATO)
    (answer,) = host.ask(NATO, "games\nscenarios\nrule 8.2")
    assert answer.says("Bear Trap") and answer.says("Rule 8.2")
