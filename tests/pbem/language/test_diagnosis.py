"""What an error says, and the corrected line that it offers."""

import pytest

from pbem.catalog import Catalog
from pbem.language.reader import read_orders


@pytest.mark.parametrize(
    ("line", "cause", "fix"),
    [
        ("mrach 35-1 to 4120", "`mrach` is not an order word", "march 35-1 to 4120"),
        ("attack 4019 with 55", "`attack` is not an order word", "assault 4019 with 55"),
        ("guns35-a1 on 3919", "with a space after it", "guns 35-a1 on 3919"),
        ("ned", "`ned` is not an order word", "end"),
        ("35-1 to 4120", "no order word", "march 35-1 to 4120"),
        ("35-1 at 4718", "no order word", "place 35-1 at 4718"),
        ("55 assault", "no order word", "plan 55 assault"),
        ("35-1 march to 4120", "order word goes first", "march 35-1 to 4120"),
        ("I will pass", "starts with its order word", "pass"),
        ("react nome", "`nome` should be `none`", "react none"),
        ("react never", "for standing orders", "standing react never"),
        ("standing blow never", "cannot be set to `never`", "standing blow none"),
        ("activate none", "`pass`", "pass"),
        ("activate 35-1", "needs a formation", "activate 35"),
        ("march 351 to 4120", "no counter or formation `351`", "march 35-1 to 4120"),
        ("march 35 - 1 to 4120", "no spaces", "march 35-1 to 4120"),
        ("mrach 35-hg to Wernek", "`mrach`", "march 35-hq to 4019"),
        ("march 35-1 4120", "`to` is missing", "march 35-1 to 4120"),
        ("march 35-1 too Werneck", "`too` should be `to`", "march 35-1 to 4019"),
        ("march 35 near Werneck", "should be `toward`", "march 35 toward 4019"),
        ("march 35-1 to hex 4120", "`hex` is not part", "march 35-1 to 4120"),
        ("march 35-3 2 steps to 4120", "after `steps`", "march 35-3 to 4120 steps 2"),
        ("march 35-1 to 4120 to cover the flank", "`#` before a remark", "march 35-1 to 4120"),
        ("march 35 toward Kissingen", "nearest is Bad Kissingen", "march 35 toward Bad Kissingen"),
        ("march 35-1 to Kitzingen", "covers 5711 and 5811", "march 35-1 into Kitzingen"),
        ("place 35 at Kitzingen", "covers 5711 and 5811", "place 35 near Kitzingen"),
        ("assault Kitzingen with 55", "covers 5711 and 5811", "assault 5711 with 55"),
        ("march 55 via Bad Kisingen", "no place `bad kisingen`", "march 55 via 2324"),
        ("place 35 within 2 of Werneck", "takes `near`", "place 35 near 4019"),
        ("place 35-1 in Werneck", "`in` should be `at`", "place 35-1 at 4019"),
        ("assault 4019 55", "`with` is missing", "assault 4019 with 55"),
        ("assault Schwarzenau with 55", "is a bridge", "assault 5211/5210 with 55"),
        ("hasty Volkach bridge with 55", "goes before", "hasty bridge Volkach with 55"),
        ("blow Karlstat", "nearest is Karlstadt", "blow Karlstadt"),
        ("blow 5413-5412", "with `/` between", "blow 5413/5412"),
        ("blow Haßfurt - Volkach", "should be `to`", "blow Haßfurt to Volkach"),
        ("plan assault 55", "mission goes last", "plan 55 assault"),
        ("guns 35-a1 at 3919", "`at` should be `on`", "guns 35-a1 on 3919"),
        ("kill armor", "needs `first`", "kill armor first"),
        ("retreat if saves => 2", "should be `>=`", "retreat if saves >= 2"),
        ("activate 35 march 35-1 end", "line of its own", "activate 35\nmarch 35-1\nend"),
        ("Activate 35. March 35-1. End.", "line of its own", "activate 35\nmarch 35-1\nend"),
        ("activate 35 and then end", "line of its own", "activate 35\nend"),
        ("move 55 to 3919, 60 to 3918", "line of its own", "move 55 to 3919\nmove 60 to 3918"),
        ("dig 4019 4020 with 35-1", "one hex", "dig 4019 4020"),
    ],
)
def test_errors_with_a_corrected_line(read, orders, line, cause, fix):
    [error] = read(line).errors
    assert cause in error.reason
    assert list(error.fix) == orders(fix)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("activate", "`activate` needs a formation"),
        ("assault 4019", "needs `with`"),
        ("march to 4120", "comes a counter or formation, not `to`"),
        ("march 35-1 to 412", "four digits"),
        ("march 35-1 to 9999", "no hex 9999"),
        ("march 35-1 to Frankfurt", "no place `frankfurt`"),
        ("march 35-1 north", "`north` is not a counter"),
        ("march 35- to 4120", "the nearest are 35-1, 35-2"),
        ("march all towardArnstein", "does not belong after `march all`"),
        ("march 55 via 3920 411", "four digits"),
        ("march 35-9 to 4120", "the nearest are 35-1, 35-2"),
        ("march 35-1 to 4120 toward 4121", "both `to` and `toward`"),
        ("march 35-1 to 4120 steps 0", "from 1 up"),
        ("march 35-3 to 4120 as 35-5", "`as` needs `steps`"),
        ("march 35 along 19", "19 north or 19 south"),
        ("place 35-1 steps 2", "needs `at`"),
        ("place 35-1 at 4019 steps 2 dummy", "not both"),
        ("blow Kitzingen", "Kitzingen (north) or Kitzingen (south)"),
        ("blow Werneck", "3918/4019 and 4019/4118"),
        ("blow 4120/4520", "not neighbours"),
        ("kill 35", "one of its counters: 35-1"),
        ("split 35-3 into 35-5", "`dummy`, `leaving` or `steps`"),
        ("standing react sometimes", "`sometimes` is not"),
        ("retreat if saves > 2 or hits > 4", "only by `and`"),
        ("retreat for 35-1", "belongs in a standing order"),
        ("place ask", "cannot be set to `ask`"),
        ("help victory", "no help on `victory`"),
    ],
)
def test_errors_that_do_not_guess(read, line, cause):
    [error] = read(line).errors
    assert cause in error.reason
    assert error.fix == ()
    assert error.advice.endswith(".")


@pytest.mark.parametrize("name", ["55hs", "55h", "57t", "57g", "57t-1", "55hs-1", "20"])
def test_near_neighbours_are_never_put_for_each_other(read, name):
    [error] = read(f"march {name} to 4120").errors
    assert "the nearest" in error.reason
    assert error.fix == ()


def test_all_near_neighbours_are_listed():
    bear_trap = Catalog().scenario("20.2")
    [error] = read_orders("plan 57 march", bear_trap.board, bear_trap.forces).errors
    assert all(name in error.reason for name in ("57g", "57t", "57dtb"))
    assert error.fix == ()


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("activate", "`activate FORMATION`"),
        ("assault 4019 55", "`assault HEX with GROUP`"),
        ("mrach 35-1 toward 9999", "`march GROUP toward PLACE`"),
        ("retreat if needed", "`saves >= N`"),
    ],
)
def test_an_error_gives_the_form(read, line, form):
    assert form in read(line).errors[0].advice


def test_a_corrected_request_is_in_the_advice(read):
    [error] = read("chek").errors
    assert (error.advice, error.fix) == ("Perhaps `check`.", ())


def test_a_move_without_its_word_gets_that_of_its_mission(read, orders):
    attack, march = read("hasty with 55\n55 to 3919\nend\n60 to 3918").errors
    assert [*attack.fix, *march.fix] == orders("move 55 to 3919\nmarch 60 to 3918")


@pytest.mark.parametrize(
    "wrapped",
    [
        "standing react 35-1 to 4019\nif attackers <= 9",
        "march 35-1 to\n4120",
        "blow Haßfurt Obertheres Bergrheinfeld Volkach Schwarzenau Karlstadt\nZellingen",
    ],
)
def test_an_order_wrapped_by_the_mail_program_is_put_together(read, orders, wrapped):
    [error] = read(wrapped).errors
    assert error.line == 2
    assert list(error.fix) == orders(wrapped.replace("\n", " "))
