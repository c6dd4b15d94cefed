"""What the clocks need to know of bounces, of the times between readings, and of stoppages."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("clock", sa.Column("bounced_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("shift", sa.Column("gaps", sa.String(), nullable=False, server_default="[]"))
    op.add_column("stoppage", sa.Column("credited_from", sa.DateTime(timezone=True), nullable=True))
