"""The base of immutable values that are stored as JSON."""

from datetime import UTC
from typing import Annotated, Self

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict

UtcTime = Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]
"""A time kept in UTC, because Python subtracts two times of one zone by the wall clock."""


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """A changed copy, checked like a new one."""
        return self.model_validate({**dict(self), **changes})
