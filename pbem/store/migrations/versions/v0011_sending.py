"""What has kept a mail from being sent, and the times when none could be."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("outbox", sa.Column("hindrance", sa.String(20), nullable=True))
    op.add_column("outbox", sa.Column("repeats", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("outbox", sa.Column("trimmed", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_outbox_finished_at", "outbox", ["finished_at"])
    op.create_table(
        "stoppage",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("began", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ended", sa.DateTime(timezone=True), nullable=True),
        sa.Column("cause", sa.String(), nullable=False),
        sa.Column("refusals", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_stoppage"),
    )
    op.create_index("ix_stoppage_ended", "stoppage", ["ended"])
