"""Each fetched mail is remembered, in place of one mark for each folder.

The marked mail gets a stamp that fits none, so the folder is compared with the inbox table once.
"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "fetched",
        sa.Column("folder", sa.String(), nullable=False),
        sa.Column("uid", sa.BigInteger(), nullable=False),
        sa.Column("validity", sa.BigInteger(), nullable=False),
        sa.Column("stamp", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("folder", "uid", name="pk_fetched"),
    )
    op.execute(
        "INSERT INTO fetched (folder, uid, validity, stamp) "
        "SELECT name, uid, validity, 'unknown' FROM folder"
    )
    op.drop_table("folder")
