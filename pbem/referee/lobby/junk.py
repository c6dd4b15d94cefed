"""Telling a newcomer's first mail from junk, by its words.

The provider's verdict is no guide: it often files a newcomer's one-word mail under junk.
"""

import re

_READ = 3_000
"""How many characters are read. A person has said by then why he writes."""
_SHORT = 100
"""The most words in a mail that asks to join without naming this game."""


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns.split()).replace('_', ' ')})\b")


_THIS_GAME = _any_of(r"""
    air_?(?:&|and|n|\+)_?armou?r war_?gam\w+ pbe?m play.by.e?.?mail warsaw_pact w[uü]e?rzburg
    boardgamegeek bgg consimworld grognards? hex(?:es)? zocs? zones?_of_control command_points?
""")
_GAMES = _any_of(r"""
    play(?:s|ed|ing|ers?)? games? tutorial scenarios? referee opponents? tournaments? lobby nato
    pact soviets? rules? rulebook counters artillery helicopters? regiments? brigades? standings
    units? tanks? infantry stack(?:s|ing)? retreat\w* combat terrain dice reinforcements?
    battalions? headquarters recon minefields? commands knockout swiss round.robin
    (?:mit)?spiel\w* jouer jeu partie jugar juego partida giocare gioco jogar spelen spela
    zagra\w+ игра\w* сыгра\w+
""")
_ASKS = _any_of(r"""
    how_(?:\w+_){0,3}(?:start|begin|join|works?|register|enter|sign|use|get_going)
    (?:what|where)(?:'s)?_(?:\w+_){0,3}(?:do|next|now|start|begin|send|this)
    (?:how|what|where|which|when|who)(?:'s)?_(?:\w+_){0,2}(?:is|are|do|does|can|should|happens)
    (?:i|we)(?:'d|_would)?_(?:\w+_)?(?:like|love|want|wish|keen)_(?:to|a|in) wanna let'?s_\w+
    (?:can|may|could)_(?:i|we)_(?:play|have|get|come) tak(?:e|ing)_part first_steps? explain
    (?:heard|read)_about (?:saw|found)_(?:your|this|you) put_me_down am_interested joining
    keen_to signing_up new_members (?:this|you)_still_(?:run|work|open|accept|tak)\w*
    meedoen teilnehmen participer participar partecipare wie_geht comment_(?:ça|faire) c[oó]mo
    (?:sign|count|let|deal)_me_(?:up|in) (?:add|register|enrol+)_me get(?:ting)?_started
    (?:to|can_i|may_i|could_i)_(?:join|start|begin|try|take_part|sign_up|register|participate)
    (?:give_it|have)_a_(?:go|try|shot) new_(?:here|to_this) newbie beginner newcomer instructions
    (?:send_me|like|for)_(?:\w+_){0,2}info(?:rmation)?
    (?:told_me|said)_to_(?:write|e?.?mail) (?:gave_me|got|found)_this_address
    (?:need|some|please)_help i(?:'?m|_am)_(?:in|interested|new) any(?:one|body)_(?:there|home)
    is_this_(?:\w+_){0,2}(?:on|working|running|active|alive) mitmachen anfangen commencer empezar
""")
_OPENERS = _any_of(r"""
    hi hello hey howdy greetings good_(?:morning|afternoon|evening|day) there all hallo hola ciao
    bonjour salut help hilfe aide ayuda aiuto start begin join subscribe register sign_?up info
    information commands test(?:ing)? ping new me please pls thanks thank_you re no_subject
""")
_SELLS = _any_of(r"""
    buy cheap\w* discounts?
    \d+_?%_off (?:best|low\w*)_prices? pricing sale coupons? promo\w* order_now shop
    casinos? slots? poker bet(?:s|ting)? jackpot spins bonus\w* lottery prizes? winner cash
    bitcoin crypto\w* invest\w* trading loans? profits? earn\w* income funds? million inheritance
    beneficiary payments? invoices? refund bank wallet viagra pills? pharmacy weight dating sexy
    singles lonely webcam seo backlinks? marketing traffic leads_for your_(?:web_?)?site
    your_(?:business|company|brand|domain|account|mailbox|password|parcel|package|order|app)
    our_(?:services?|products?|company|team|agency|platform|catalog\w*|factory) supplier
    wholesale quotation webinar newsletter unsubscribe opt.out click verify suspended urgent\w*
    limited_time act_now (?:play|download|join|apply|install)_(?:now|today) gift_cards? whatsapp
    telegram guest_post partnership proposal dear_(?:friend|customer|user|beloved) tickets
""")
_LINK = re.compile(r"https?://\S*|www\.\S*|[$€£] ?\d")
_SIGNATURE = re.compile(r"\n(?:--|sent from |get outlook |this e-?mail ).*", re.DOTALL)
_HOME_PAGE = re.compile(r"\n\n(?:.{1,40}\n){1,3}.{0,40}(?:https?://|www\.)\S*\s*$")
"""A link at the end, below a name."""


def is_junk(subject: str, text: str, *, has_command: bool, is_known: bool) -> bool:
    """Whether a mail with no token deserves no answer.

    `has_command`: it holds a sound command. `is_known`: its sender has joined or been invited.
    """
    body = _HOME_PAGE.sub("", _SIGNATURE.sub("", _plain(f"\n{text}")))
    words = " ".join(f"{_plain(subject)} . {body}".split())
    selling = len(set(_SELLS.findall(words))) + bool(_LINK.search(words))
    games = len(set(_GAMES.findall(words)))
    if _THIS_GAME.search(words):
        return selling > games + 2
    if selling:
        return selling > 1 or has_command + is_known + games + bool(_ASKS.search(words)) < 2
    if has_command or is_known or games > 1:
        return False
    if games or _ASKS.search(words):
        return len(words.split()) > _SHORT
    return not _only_knocks(_plain(subject), body)


def _plain(text: str) -> str:
    return text[:_READ].lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def _only_knocks(subject: str, body: str) -> bool:
    """Whether the mail is empty, or says no more than "hello" or "help" above a name."""
    first, _, below = body.strip().partition("\n")
    others = [re.findall(r"[^\W\d]+", _OPENERS.sub("", each)) for each in (subject, first, below)]
    if _OPENERS.search(first) and not others[1]:
        return len(others[0]) + len(others[2]) <= 4
    is_name = bool(subject) and not _OPENERS.search(first)
    return not others[0] and len(others[1]) + len(others[2]) <= 2 * is_name
