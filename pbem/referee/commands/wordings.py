"""The everyday ways of saying each command, listed under the command's own words.

A pattern is matched against a line without its politeness, its reason and its last punctuation.
It must match all of that, so no word is ever passed over. Whatever a group catches goes to the
command, which refuses what it does not understand.
"""

from collections.abc import Mapping
from functools import partial

from pbem.referee.commands.table import Wording

Wordings = Mapping[str, tuple[Wording, ...]]

_says = Wording
_may_say = partial(Wording, must_fit=True)
_remarks = partial(Wording, must_fit=True, remark=True)
_hints = partial(Wording, must_fit=True, remark=True, asks=True)

_THE = "(?:(?:the|a|an|my|our|this|that|your|his|her|all|all the|all my) )?"
_SHOW = (
    "(?:(?:show|list|send|give|tell|get|see|view|display|have|check|what (?:is|are)|what's|whats)"
    f"(?: me)?(?: {_THE}list of)? )?{_THE}"
)
_SET = f"(?:set|change|update|make|switch) {_THE}"
_DROP = "(?:remove|delete|drop|forget|erase|clear|cancel)"
_MAKE = "(?:create|make|start|set up|open|organi[sz]e|host|run|begin)"
_NAME = r"(?P<name>(?!(?:us|our|me|you|your|it|now|today|here)\b)[^:]{1,60}?)"
_WHO = "(?P<who>[^:]{1,60}?)"
_REST = "(?P<rest>.+)"
_ADDRESS = r"(?P<address>\S+@\S+)"
_EMAIL = "(?:e-?mail address|mail address|address|e-?mail)"
_COMPUTER = "(?:the |an? |your )?(?:computer|bot|ai|machine|cpu)(?: opponent| player)?"
_GAME = "(?:(?:an?|another|one more) )?(?:(?:new|quick|practice|friendly) )?(?:game|match)"
_BEGIN = (
    "(?:play|start|begin|have|try|create|set up|arrange|(?:give|get|start) me"
    "|set me up (?:with|for)"
    "|how about|what about)"
)
_TOURNAMENT = "(?:tournament|tourney)"
_NUMBER = r"(?:\d[\d.]*|an?|one|two|three|four|five|six|seven|eight|nine|ten)"
_LENGTH = (
    rf"(?:another |an extra )?{_NUMBER} ?(?:more |extra )?"
    "(?:days?|weeks?|fortnight|hours?|[dwh])(?: more)?"
)
_DATE = (
    r"(?:(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?[a-z]{3,9}|[a-z]{3,9} \d\d?(?:st|nd|rd|th)?"
    r"|\d{4}-\d\d-\d\d|today|tomorrow|[a-z]{3,6}day)(?:,? \d{4})?"
)
_PERIOD = rf"(?:of )?(?P<period>(?:from {_DATE} )?(?:(?:for )?{_LENGTH}|(?:until|till|to) {_DATE}))"
_LEAVE = "(?:leave|holiday|vacation|time off)"
_BOOK = "(?:take|book|request|have|use|ask for|apply for|give me|grant me)"
_OFFER = (
    "(?:offer|propose|suggest|request|ask for|how about|what about|fancy|care for|up for"
    "|(?:would|will|do) you (?:like|want|accept|take|agree to|care for)|are you up for)"
)
_YES = "(?:accept|agree to|agree on|take|grant|allow|approve|yes to)"
_NO = "(?:decline|refuse|reject|turn down|deny|no to)"
_TAKEBACK = "(?:take-? ?back|undo)"
_MOVE = "(?:that|it|(?:my|the|that) (?:last |previous )?(?:move|mail|orders|turn)|last move)"
_PAUSE = "(?:pause|break|time-?out)"


_ASKING = (
    "show|list|send|give|tell|get|see|view|display|know|remind|look|find|out|what|what's|whats"
    "|which|when|when's|how|much|many|long|is|are|am|do|does|have|has|got|can|could|there|any|i"
    "|i'm|i've|me|my|we|us|our|you|your|the|a|an|all|of|in|on|at|to|for|that|this|it|here|now"
    "|right|still|again|current|currently|moment|available|latest|full|whole|copy|like|up"
)


def _about(subject: str, others: str = "") -> str:
    """A pattern for any question about a subject: its word, among words that only ask."""
    word = f"(?:{_ASKING}{'|' + others if others else ''})"
    return f"(?:{word} )*(?:{subject})(?: {word})*"


def _offer_of(thing: str) -> str:
    return f"{_THE}(?:(?:offer|request) (?:of|for) an? )?{thing}(?: offer| request)?"


def _answers(thing: str, verbs: str, done: str) -> tuple[Wording, ...]:
    """The ways to answer an offer. One that does not say which counts for any that is open."""
    return (
        _says(f"{verbs} {_offer_of(thing)}"),
        _says(f"{_offer_of(thing)} (?:is )?{done}"),
        _may_say(f"{verbs} {_THE}(?:offer|request)"),
        _may_say(f"(?:offer|request) {done}"),
    )


_ANYWHERE: Wordings = {
    "lobby": (_says(f"{_SHOW}lobby"), _says("(?:go |back |go back |take me )to the lobby")),
    "games": (
        _may_say(
            _about(
                "games|challenges",
                "open|active|running|ongoing|pending|going|playing|join|watch|offer|progress|being"
                "|played|waiting|status",
            )
        ),
        _remarks("who(?:'s| is) (?:looking for a game|playing|available)"),
    ),
    "scenarios": (
        _may_say(_about("scenarios|scenario list", "play|choose|from|pick|offer|about|describe")),
    ),
    "tournaments": (
        _may_say(
            _about(
                f"{_TOURNAMENT}s|{_TOURNAMENT} list",
                "open|running|upcoming|coming|going|join|enter|play|soon|starting|planned|about",
            )
        ),
    ),
    "ratings": (
        _may_say(_about("ratings?|rankings?|rank|leaderboard|ladder|elo", "player|players|elo")),
    ),
    "tournament standings": (
        _may_say(_about("standings|pairings", _TOURNAMENT)),
        _says(f"{_SHOW}(?:standings|pairings|cross-?table) (?:(?:of|for|in) )?{_NAME}", "{name}"),
        _may_say(f"{_SHOW}(?:results|table|scores) (?:(?:of|for|in) )?{_NAME}", "{name}"),
        _may_say(f"{_SHOW}{_NAME}(?:'s)? (?:standings|pairings|results|table)", "{name}"),
        _may_say(f"how(?:'s| is) {_NAME} going", "{name}"),
        _may_say(f"who(?:'s| is) (?:winning|leading|ahead in)(?: in)? {_NAME}", "{name}"),
    ),
    "display name": (
        _says(f"{_SET}(?:display |user ?|nick ?)?name (?:to |as )?{_REST}", "{rest}"),
        _says(f"(?:my display name is|rename me(?: to| as)?|nickname:?) {_REST}", "{rest}"),
        _remarks(
            "(?:call me|my name is|name:?) "
            r"(?!(?:at|on|in|back|later|soon|when|some\w+|any\w*|to\w+|\w+day)\b)"
            r"(?P<name>\S+(?: \S+){0,2})",
            "{name}",
        ),
    ),
    "time zone": (
        _says(f"(?:{_SET}|my )time ?zone:? {_REST}", "{rest}"),
        _says(f"use {_NAME} time", "{name}"),
        _remarks(f"(?:i'm|i am|i live) (?:in|on) {_NAME}", "{name}"),
    ),
    "renew token": (
        _says(f"(?:renew|reset|change|replace|regenerate) {_THE}token"),
        _says(f"{_SHOW}new token"),
    ),
    "forget me": (
        _says(f"(?:{_DROP}|close) my (?:account|data|details|profile)"),
        _remarks("(?:delete|unsubscribe|unregister|forget about) me|unsubscribe"),
    ),
    "rule": (
        _says(rf"(?:{_SHOW}|explain |look up )rule (?P<rest>[\d.]+)", "{rest}"),
        _says(r"what does rule (?P<rest>[\d.]+) (?:say|mean)", "{rest}"),
    ),
    "rules": (
        _says(f"(?:{_SHOW}|explain {_THE})rules"),
        _remarks(f"(?:{_SHOW}|explain {_THE})rules? (?:on|for|about|of) {_REST}", "{rest}"),
        _remarks(f"(?:explain|how (?:does|do)) {_THE}{_NAME}(?: works?| rules?)?", "{name}"),
    ),
}

_HOW = _remarks(
    r"how (?:do|can) i (?:offer an? |take |ask for an? )?(?P<topic>\w+)(?: .*)?", "{topic}"
)
_HELP = f"{_SHOW}(?:some )?(?:help|commands|instructions|menu)|what can i (?:do|say|send|write)"

IN_THE_LOBBY: Wordings = {
    **_ANYWHERE,
    "help": (
        _says(_HELP),
        _HOW,
        _remarks("how does (?:this|it) work|what (?:now|next|do i do(?: now| next)?)|get started"),
        _remarks(f"(?:play|start|find|have)(?: {_GAME})?|{_GAME}"),
    ),
    "tutorial": (
        _says(
            f"(?:(?:{_BEGIN}|do|take|run|start with|begin with|send me|go through) )?{_THE}"
            "tutorial(?: game| first)?"
        ),
        _remarks("(?:teach me|learn)(?: (?:how )?to play| the game)?"),
    ),
    "challenge": (
        _says(
            f"(?:play|take on|try|fight|(?:{_BEGIN} )?{_GAME})"
            f"(?: against| with| vs.?| versus)? {_COMPUTER}(?P<rest>[ ,].*)?",
            "bot{rest}",
        ),
        _says(
            f"(?:play(?: {_GAME})? (?:solo|solitaire|alone)"
            f"|(?:{_BEGIN} )?(?:a )?(?:solo|solitaire) game)"
            "(?P<rest>[ ,].*)?",
            "bot{rest}",
        ),
        _says(
            f"(?:{_BEGIN}|(?:{_BEGIN} )?{_GAME}) "
            r"(?P<rest>(?:.* )?(?:against|vs.?|versus) (?!any|who).+)",
            "{rest}",
        ),
        _may_say(f"(?:play|take on|(?:{_BEGIN} )?{_GAME})(?: with)? {_REST}", "{rest}"),
        _may_say(
            f"(?:(?:{_BEGIN} )?{_GAME} of|play|start) {_NAME} with {_REST}", "{name} against {rest}"
        ),
        _may_say(f"(?:send |issue |make )?a challenge to {_REST}", "{rest}"),
        _may_say(f"invite {_WHO} (?:to play|(?:to|for) {_GAME}(?: of)?) {_REST}", "{who} {rest}"),
    ),
    "rematch": (
        _says(
            f"(?:(?:{_OFFER}|want|play|have) )?(?:a )?(?:re-?match|return (?:game|match))"
            "(?P<rest> (?:as|with|against) .+)?",
            "{rest}",
        ),
        _remarks("play again|(?:(?:play|fancy|want|how about) )?(?:another|one more)(?: game)?"),
        _says(f"(?:play|challenge) {_WHO} again", "{who}"),
    ),
    "post": (
        _says(
            f"(?:offer|advertise|{_MAKE}) (?:an? )?open (?:game|challenge)(?P<rest>.*)", "{rest}"
        ),
        _says("(?:offer|advertise|open) a game(?P<rest>.*)", "{rest}"),
        _says(
            "(?:(?:i'm |i am )?looking for|find(?: me)?) an? (?:opponent|game)"
            "(?P<rest> (?:for|of|in) .+)",
            "{rest}",
        ),
        _says(
            "(?:play|challenge)(?P<first>.*?)(?: against| with)? any(?:one|body)(?P<rest>.*)",
            "{first}{rest}",
        ),
    ),
    "accept": (
        _may_say(f"(?:join|take|take up|play|yes to) {_NAME}", "{name}"),
        _may_say("(?:challenge )?accepted"),
        _hints("yes|ok|okay|sure|play|(?:i'm|i am|count me) in"),
    ),
    "decline": (
        _may_say(f"{_NO}(?: {_NAME})?", "{name}"),
        _may_say("(?:challenge )?declined"),
        _hints("no|not now|not interested"),
    ),
    "withdraw": (_may_say(f"(?:{_DROP}|retract|take back|take down) {_NAME}", "{name}"),),
    "invite": (_says(f"(?:send )?an? (?:invitation|invite) to {_ADDRESS}", "{address}"),),
    "block challenges": (
        _says(
            "(?:block|stop|refuse|disable|turn off|no|no more|(?:don't|do not) (?:send me|want))"
            "(?: all| any| any more)? (?:challenges|invitations)"
        ),
    ),
    "allow challenges": (
        _says("(?:allow|unblock|enable|turn on|accept) (?:challenges|invitations)(?: again)?"),
    ),
    "watch": (_may_say(f"(?:observe|follow|spectate|kibitz) {_NAME}", "{name}"),),
    "unwatch": (
        _says(f"(?:stop|quit) (?:watching|observing|following)(?: {_NAME})?", "{name}"),
        _may_say(f"unfollow {_NAME}", "{name}"),
    ),
    "take seat": (_says(f"(?:take|accept) {_THE}seat (?:(?:in|at|of|for) )?{_REST}", "{rest}"),),
    "pause game": (
        _may_say(f"(?:pause|suspend|freeze|stop the clocks? (?:in|of|for|on)) {_REST}", "{rest}"),
        _may_say(f"put {_REST} on (?:hold|pause)", "{rest}"),
    ),
    "resume game": (
        _may_say(
            f"(?:resume|unpause|unfreeze|continue|(?:re)?start the clocks? (?:in|of|for"
            f"|on)) {_REST}",
            "{rest}",
        ),
        _may_say(f"take {_REST} off (?:hold|pause)", "{rest}"),
    ),
    "extend clock": (
        _may_say(f"extend {_REST}", "{rest}"),
        _may_say(
            f"(?:give|grant) {_WHO} (?P<time>{_LENGTH}) (?:in|on|for) {_NAME}",
            "{name} {who} by {time}",
        ),
        _may_say(f"add (?P<time>{_LENGTH}) (?:to|for) {_REST}", "{rest} by {time}"),
    ),
    "replace player": (_may_say(f"(?:replace|substitute) {_REST}", "{rest}"),),
    "keep player": (_may_say(f"keep {_REST}", "{rest}"),),
    "list checkpoints": (
        _says(f"{_SHOW}check ?points {_REST}", "{rest}"),
        _may_say(f"{_SHOW}{_NAME} check ?points", "{name}"),
    ),
    "roll back": (
        _says(f"roll-?back {_REST}", "{rest}"),
        _may_say(f"(?:rewind|revert|roll|restore|go back in) {_REST}", "{rest}"),
    ),
    "correct position": (
        _may_say(f"(?:correct|fix|edit) (?:{_THE}position )?(?:(?:in|of) )?{_REST}", "{rest}"),
    ),
    "declare result": (
        _may_say(f"(?:declare|award|adjudicate|(?:set )?{_THE}result) {_REST}", "{rest}"),
        _may_say(f"{_THE}(?:winner|result) (?:of|in|for) {_NAME}(?: is|:) {_WHO}", "{name} {who}"),
        _may_say(f"(?:give|record) {_THE}(?:win|victory) (?P<rest>.+)", "{rest}"),
        _may_say(
            "(?:end|call|make|record|mark|score) (?P<rest>.+ (?:a draw|drawn"
            "|a win for .+|the winner.*))",
            "{rest}",
        ),
        _remarks(
            "(?P<rest>.{1,60} (?:wins|won|is a draw|is drawn|is the winner)(?: .+)?)", "{rest}"
        ),
    ),
    "inspect game": (_may_say(f"(?:inspect|examine) {_REST}", "{rest}"),),
    "tournament show": (
        _says(f"(?:show|describe|view) {_THE}{_TOURNAMENT}(?: {_NAME})?", "{name}"),
        _may_say(
            "(?:show(?: me)?|describe|view|tell me about|(?:info|details)(?: on| of| about| for)?"
            f"|who(?:'s| is| has)(?: playing)? (?:in|entered)) {_NAME}",
            "{name}",
        ),
        _may_say(f"{_TOURNAMENT} (?:info|details|status) {_NAME}", "{name}"),
    ),
    "tournament enter": (
        _says(f"{_TOURNAMENT} (?:join|register|sign ?up)(?: {_NAME})?", "{name}"),
        _says(
            "(?:join|enter(?: me (?:in|for|into))?|(?:sign(?: me)? ?up|register(?: me)?|put me down"
            f"|count me in|enroll?(?: me)?) (?:for|in|to)|(?:take part|participate) in) {_NAME}",
            "{name}",
        ),
        _may_say(
            "(?:(?:play|compete|be|get) in|(?:add|put|include|get) (?:me|my name)(?: down)? "
            f"(?:to|in|into|on|for)|(?:i'm|i am) in for|register|sign ?up) {_NAME}(?: list)?",
            "{name}",
        ),
        _may_say(f"accept {_THE}(?:invitation|invite|place) (?:to|for|in) {_NAME}", "{name}"),
        _hints(
            f"yes|join|enter|sign me up|(?:i'm|i am|count me) in|accept(?: {_THE}invit(?:e|ation))?"
        ),
    ),
    "tournament withdraw": (
        _says(f"{_TOURNAMENT} (?:leave|quit)(?: {_NAME})?", "{name}"),
        _may_say(
            "(?:leave|quit|withdraw(?: me)?(?: from)?|(?:drop|pull|back|bow"
            "|take me) out (?:of|from)"
            f"|(?:remove|drop|scratch|take|unregister) (?:me|my name) (?:from|off)|resign from"
            f"|(?:cancel|withdraw) my (?:entry|registration) (?:in|to|for|from)) {_NAME}(?: list)?",
            "{name}",
        ),
    ),
    "tournament bid": (
        _may_say(f"(?:my )?bid(?: is)? {_REST} (?:in|for) {_NAME}", "{name}: {rest}"),
        _may_say(f"bid {_REST}", "{rest}"),
        _may_say(f"(?:my )?bid(?: is)? {_REST}", ": {rest}"),
    ),
    "tournament create": (
        _says(f"{_TOURNAMENT} (?:new|make) {_REST}", "{rest}"),
        _says(
            f"(?:{_MAKE} (?:an? )?(?:new )?|new )(?P<format>swiss|knock.?out|round.robin)"
            rf"(?: {_TOURNAMENT})?,? (?:called |named )?{_NAME},? "
            rf"(?P<rest>(?:with|using|on|playing|scenarios?) .+|\d+\.\d.*)",
            "{name} {format} {rest}",
        ),
        _says(
            f"(?:create(?: an?)?(?: new)?|{_MAKE} (?:an?|a new|new)|new) {_TOURNAMENT}"
            "(?P<rest>[ ,:].*)?",
            "{rest}",
        ),
    ),
    "tournament set": (
        _may_say(
            f"{_SET}(?P<setting>[a-z-]+) (?:of|for|in) {_NAME} to {_REST}",
            "{name}: {setting} {rest}",
        ),
        _may_say(f"(?:set|change) {_REST}", "{rest}"),
    ),
    "tournament invite": (_may_say(f"invite {_REST} (?:to|into|for) {_NAME}", "{name}: {rest}"),),
    "tournament start": (
        _says(f"{_TOURNAMENT} begin {_REST}", "{rest}"),
        _may_say(
            f"(?:start|begin|launch) (?:{_THE}(?:next|first) round (?:of|in) )?{_REST}", "{rest}"
        ),
    ),
    "tournament extend": (_may_say(f"extend (?:{_THE}round (?:of|in) )?{_REST}", "{rest}"),),
    "tournament remove": (
        _says(f"{_TOURNAMENT} (?:kick|drop|expel) {_REST}", "{rest}"),
        _may_say(
            rf"(?:remove|kick|drop|expel|take) (?!me\b){_WHO} (?:from|out of) {_NAME}",
            "{name}: {who}",
        ),
    ),
    "tournament replace": (
        _may_say(f"replace {_WHO} (?:with|by) {_REST} in {_NAME}", "{name}: {who} with {rest}"),
        _may_say(f"replace {_WHO} in {_NAME} (?:with|by) {_REST}", "{name}: {who} with {rest}"),
    ),
    "tournament appoint": (
        _may_say(
            f"(?:make|appoint|add) {_WHO} (?:as )?(?:an? )?(?:co-?)?(?:moderator|organi[sz]er) "
            f"(?:of|for|in|to) {_NAME}",
            "{name}: {who}",
        ),
    ),
    "tournament dismiss": (
        _may_say(
            f"(?:dismiss|remove|drop) {_WHO} as (?:an? )?(?:moderator|organi[sz]er) "
            f"(?:of|for|in|from) {_NAME}",
            "{name}: {who}",
        ),
        _may_say(f"dismiss {_WHO} from {_NAME}", "{name}: {who}"),
    ),
    "tournament cancel": (
        _says(f"{_TOURNAMENT} delete {_REST}", "{rest}"),
        _may_say(f"(?:cancel|delete|call off|scrap) {_NAME}", "{name}"),
    ),
}

IN_A_GAME: Wordings = {
    **_ANYWHERE,
    "help": (_HOW,),
    "status": (
        _says(f"{_SHOW}(?:game |current )?(?:status|situation|score)"),
        _says("(?:show(?: me)?|what(?:'s| is)) (?:my |the )?(?:defen[cs]e plan|defen[cs]e|plan)"),
        _remarks(_about("status|situation|score|position", "game")),
        _remarks("(?:whose|who's) (?:turn|move)(?: is it)?|is it my (?:turn|move)|where are we"),
    ),
    "resend": (
        _says(f"re-?send(?: me)? {_THE}(?:last |latest )?(?:report|mail|turn)"),
        _says(f"send(?: me)? (?:it|that|{_THE}(?:last |latest )?(?:report|mail)) again"),
    ),
    "map": (_says(f"{_SHOW}(?:whole |full |current )?map"), _remarks(_about("map", "game"))),
    "pad": (_says(f"{_SHOW}(?:order )?pad"),),
    "send archive": (
        _says(f"(?:{_SHOW}|download {_THE})(?:game )?archive"),
        _says(f"(?:export|download) {_THE}game|{_SHOW}game (?:log|record)"),
        _remarks(_about("archive", "game|download|zip")),
    ),
    "say": (
        _says(
            "(?:tell|message) (?:my opponent|the opponent|opponent|him|her)[:,]? (?P<rest>.+)",
            "{rest}",
        ),
        _says("(?:chat|message|msg): ?(?P<rest>.+)", "{rest}"),
    ),
    "list messages": (
        _says(f"{_SHOW}(?:messages|chat (?:log|history))|show {_THE}chat"),
        _remarks(_about("messages|chat", "history|log|old|past|earlier")),
    ),
    "note": (_says("(?:add|make|keep|save) (?:a )?note[:,]? (?:that )?(?P<rest>.+)", "{rest}"),),
    "list notes": (_says(f"(?!notes){_SHOW}notes"), _remarks(_about("notes", "saved|private"))),
    "remove note": (_says(rf"{_DROP} {_THE}note (?:number |no\.? ?)?(?P<n>\d\d?)", "{n}"),),
    "show clock": (
        _says(f"{_SHOW}(?:clocks?|deadline|time left|remaining time|time remaining)"),
        _says(
            "how (?:much time|long|much leave|many days(?: of leave)?) "
            "(?:(?:do i have|have i got|have i)(?: left)?|is left|left)(?: on my clock| to move)?"
        ),
        _says("when(?:'s| is) (?:my|the) (?:deadline|(?:move|turn) due)"),
        _says("(?:by )?when (?:do i (?:have|need) to|must i) (?:move|reply|answer)(?: by)?"),
        _remarks(
            _about(
                "clock|deadline|(?:much|my|remaining) (?:time|leave)|time left|many days",
                "left|remaining|remains|next|move|turn|clock|time|leave|run|runs",
            )
        ),
    ),
    "take leave": (
        _says(
            f"(?:(?:{_BOOK}|go on|put me on) )?(?:a |some )?{_LEAVE} {_PERIOD}",
            "{period}",
        ),
        _says(
            f"(?:{_BOOK} )?(?P<period>{_LENGTH})(?:'s?)? (?:(?:of )?{_LEAVE}|off)",
            "{period}",
        ),
        _remarks(f"(?:{_BOOK}|go on) (?:a |some )?{_LEAVE}"),
        # Not "I am away until Monday", which is what robots write.
    ),
    "return from leave": (
        _says(f"(?:end|cancel|stop|return from) {_THE}{_LEAVE}"),
        _remarks(f"(?:i'm |i am )back|(?:i'm |i am )?back from {_THE}{_LEAVE}"),
    ),
    "resign": (
        _says(f"(?:resign|concede|forfeit|quit|abandon|give up)(?: from)? {_THE}game"),
        _remarks("give up|concede|surrender|capitulate|forfeit|quit|throw in the towel"),
    ),
    "offer draw": (
        _says(
            f"{_OFFER}(?: you| him| her| my opponent)? (?:a )?draw(?: to my opponent)?|draw offer"
        ),
        _remarks("(?:call it|agree(?: to| on)?|settle for) a draw"),
        _hints("(?:a )?draw"),
    ),
    "accept draw": (
        *_answers("draw", _YES, "(?:accepted|agreed)"),
        _hints("accept|agreed?|(?:call it )?(?:a )?draw"),
    ),
    "decline draw": (*_answers("draw", _NO, "(?:declined|refused|rejected)"), _may_say("no draw")),
    "offer pause": (
        _says(f"(?:(?:{_OFFER}|take|have) )?(?:a )?{_PAUSE}(?: {_THE}game)? {_PERIOD}", "{period}"),
        _says(f"(?:(?:{_OFFER}|take|have) )?(?:a )?(?P<period>{_LENGTH}) {_PAUSE}", "{period}"),
        _remarks(f"(?:{_OFFER} (?:a )?)?pause(?: the game)?"),
    ),
    "accept pause": (*_answers(_PAUSE, _YES, "(?:accepted|agreed)"), _hints("accept|agreed?")),
    "decline pause": _answers(_PAUSE, _NO, "(?:declined|refused|rejected)"),
    "ask takeback": (
        _says(f"(?:(?:{_OFFER}|ask|have) )?(?:an? )?take-? ?back"),
        _says(f"{_TAKEBACK} {_MOVE}|take {_MOVE} back"),
        _remarks("undo"),
    ),
    "grant takeback": (
        *_answers(_TAKEBACK, _YES, "(?:granted|accepted|allowed)"),
        _hints("accept|agreed?|granted"),
    ),
    "refuse takeback": (
        *_answers(_TAKEBACK, _NO, "(?:refused|declined|denied)"),
        _may_say(f"no {_TAKEBACK}s?"),
    ),
    "add address": (
        _says(f"add (?:{_THE}(?:new |other |second |work )?{_EMAIL}:? )?{_ADDRESS}", "{address}"),
    ),
    "change address": (
        _says(f"{_SET}{_EMAIL}:? (?:to )?{_ADDRESS}", "{address}"),
        _says(f"(?:my )?new {_EMAIL}(?: is|:)? {_ADDRESS}", "{address}"),
        _says(f"send {_THE}reports to {_ADDRESS}", "{address}"),
    ),
    "allow change": (_says(r"allow the change(?: of address)?:? (?P<code>\w+)", "{code}"),),
    "remove address": (_says(f"{_DROP} (?:{_THE}{_EMAIL}:? )?{_ADDRESS}", "{address}"),),
    "list addresses": (_says(f"{_SHOW}(?:e-?mail )?addresses"),),
    "roll back": (_says(r"roll-?back (?P<rest>\S+ to \d{1,3})", "{rest}"),),
}
