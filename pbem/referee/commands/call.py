"""What a seated player's command acts on."""

from dataclasses import dataclass

from pbem.referee.post import Post, Prompt
from pbem.referee.sitting import Sitting
from pbem.reports.letters import Body
from pbem.store.tables import Seat


@dataclass(frozen=True)
class Call:
    post: Post
    seat: Seat
    prompt: Prompt
    sitting: Sitting | None
    """None while the game is held."""

    def answer(self, body: Body) -> None:
        self.post.send(self.seat, body, self.prompt)
