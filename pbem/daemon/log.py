"""The daemon's log."""

import logging
import re

_TAGGED = re.compile(r"(?<=[+\[])[a-z2-7]{16}(?![a-z0-9])", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


class OneLine(logging.Formatter):
    """Formats a record as one line with no token, as addresses and servers' words may hold one."""

    def format(self, record: logging.LogRecord) -> str:
        return _CONTROLS.sub(" ", _TAGGED.sub("TOKEN", super().format(record)))


def start_log() -> logging.Logger:
    """Start pbem's own log. The mail libraries' logs stay off: they hold whole mails."""
    handler = logging.StreamHandler()
    handler.setFormatter(OneLine("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.getLogger().addHandler(logging.NullHandler())
    log = logging.getLogger("pbem")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    return log
