"""Whether a seat has full reports, and the orders that its player has used."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("seat", sa.Column("full_reports", sa.Boolean(), nullable=True))
    op.add_column("seat", sa.Column("orders_used", sa.String(), nullable=True))
