"""Which unreadable lines are errors, and which are prose."""

import pytest

FAULTY = """
support 99-a9 77-zz
mrach 35-1 to 4120
35-1 to 4120
55 to Werneck
35-1 should hold the bridge
35
4019
activate
activate 36
activate the Germans
activte
marct 35 toward Würzburg along A7
march all excep t35-hq toward Arnstein
activaten35
mp 4019
advance al
35 toward Würzburg along A7
spl=it 35-3 into 35-5 steps 1
activate20g
advancenone
lea d55-1
fire with al
stop naver
dig 401p
blo Kitzingen (north)
hepl routes
react nome
raect none
standing react sometimes
Standing React Sometimes
attack 4019 with 55
shift 55 to 4120
Moving 35-1 to 4120
ned
Edn
psas
pass?
I pass
end of turn
none
Chek
checking
Check It
just chek them over
Dry run
check please
Can you check these orders?
activate 35 march 35-1 to 4120
I think I will march 35-1 to 4120
if attackers <= 9
toward 3718
dummy
march 4120
march 35-1 to 2026 quickly
march segf to 4120
blow the bridges
Blow Karlstat
dig Wernek
retreat if needed
kill their tanks first
next turn
help victory
strike 4018
flak
flak max
gas 4018
strik 4018 air
air strike
air hihg
air low bombng
by air
heli gunery
cover nome
jam please
jam with
lay mines
lose their tanks first
next enginering
standing jam sometimes
sweep none
fly 35-1
60 attacks Werneck from 3919
Nice shot on 35-1!
Has 35-1 fired yet?
Werneck must hold
I might as well retreat
Throw in the Leopards too
unless he is there
"""

PROSE = """
Ed
Ned
Max
Marc
Chuck,
Hi all
Here are my orders:
Your move!
Thanks for everything
Thanks for the help!
All the best
Good luck with 55
March 2026
March 7, 2026
March 30
7 March 2026
May 2026
2026
Sent: Saturday, March 7, 2026 9:00 AM
pass it on
pass it on to anyone else. Example Freight Ltd is registered in England.
Tel. +44 20 7946 0000
020 7946 0000
Support: +44 20 7946 0000
Support Engineer
React Developer
Help Desk
35 Main Street
Room 4019
Your next move
Endon
97070 Würzburg
Greetings from Würzburg
Sent from my iPhone
Map attached
Check out my blog about tanks
Dig deep
End of message
Next week I am away
Standing by
air is thin here
cover me
Cover me, I'm going in
fly safe
lay low
Strike while the iron is hot
Gas prices are high
Jam tomorrow
Sent by air mail
Engineer
Engineering
Senior Engineer
Jan
Jan 5, 2026
James
Sir,
Eli
Over
Over to you
Here's my move
That was a quick march south!
Looking forward to your attack
Your artillery hurt
Do you react, or not?
Look forward to your reply
Check the sender before you click on links
Air & Armor 20.1
say I will march 35-1 to 4120
> march 35-1 to 4120
and
--
:)
"""


@pytest.mark.parametrize("line", FAULTY.strip().splitlines())
def test_a_faulty_order_is_never_ignored(read, line):
    reading = read(line)
    assert [error.line for error in reading.errors] == [1]
    assert (reading.written[0].ignored, reading.lines, reading.requests) == (False, (), ())


@pytest.mark.parametrize("line", PROSE.strip().splitlines())
def test_prose_around_the_orders_is_ignored(read, line):
    reading = read(f"{line}\nreact 35-1\n{line}")
    assert reading.errors == ()
    assert [written.ignored for written in reading.written] == [True, False, True]
