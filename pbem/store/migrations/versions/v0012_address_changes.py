"""A change of address needs the word of both addresses, or a wait."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for name in ("old_agrees", "new_agrees"):
        op.add_column(
            "address", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
