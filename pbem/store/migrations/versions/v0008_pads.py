"""Whether a seat has an order pad with every report."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("seat", sa.Column("pad_always", sa.Boolean(), nullable=True))
