"""Commands that end a game or a tournament run only when sent again with a code.

The code comes from the referee, so no slip, sentence or other game's mail can hold it. It is
derived and not drawn, so a restore that replays the mails accepts it again.
"""

from pbem.language.cleaning import uncommented
from pbem.referee.commands.callers import PersonCall
from pbem.referee.people import secret_token
from pbem.reports.letters import Notice

CODE_LENGTH = 5


def has_code(text: str, code: str) -> bool:
    """Whether the code is among the words of a line."""
    return code in (word.strip(".,!`\"'") for word in uncommented(text).lower().split())


def request_to_confirm(
    call: PersonCall, said: str, line: str, state: object, effect: str, reason: str = ""
) -> Notice | None:
    """The notice that asks a person to confirm `line`. None if what he `said` has the code.

    The code holds for this person and line, while `state` stays the same. `effect` tells him what
    the line does.
    """
    purpose = f"confirm {call.person.address} {line} {state}"
    code = secret_token(call.context.db, purpose)[:CODE_LENGTH]
    if has_code(said, code):
        return None
    return Notice("confirm", facts={"line": line, "code": code, "effect": effect, "reason": reason})
