"""What keeps a database of many games quick."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("clock", sa.Column("quiet_until", sa.DateTime(timezone=True), nullable=True))
    op.create_index("ix_outbox_created_at", "outbox", ["created_at"])
