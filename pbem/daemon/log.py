"""The daemon's log."""

import logging
import re

_TAGGED = re.compile(r"(?<=[+\[])[a-z2-7]{16}(?![a-z0-9])", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class OneLine(logging.Formatter):
    """Addresses and the words of servers come from outside, and may hold a token."""

    def format(self, record: logging.LogRecord) -> str:
        return _CONTROLS.sub(" ", _TAGGED.sub("TOKEN", super().format(record)))


def start_log() -> logging.Logger:
    """Ours alone: the mail libraries' logs hold whole mails, tokens included."""
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.getLogger().addHandler(logging.NullHandler())
    log = logging.getLogger("pbem")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    return log
