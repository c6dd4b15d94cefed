"""How the daemon's threads wait: for work, and after trouble."""

import logging
from threading import Condition

log = logging.getLogger(__name__)


class Wakeup:
    """A signal that there may be new work. A ring between `rings` and `wait` is not missed."""

    def __init__(self) -> None:
        self._condition = Condition()
        self.rings = 0

    def ring(self) -> None:
        with self._condition:
            self.rings += 1
            self._condition.notify_all()

    def wait(self, rings: int, seconds: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: self.rings != rings, seconds)


class BackOff:
    """The pauses between tries, doubling from a second to five minutes."""

    def __init__(self) -> None:
        self._pause = 0.0

    def fail(self, trouble: str) -> float:
        self._pause = min(max(self._pause * 2, 1.0), 300.0)
        log.warning("%s (trying again in %.0f s)", trouble, self._pause)
        return self._pause

    def succeed(self) -> None:
        self._pause = 0.0
