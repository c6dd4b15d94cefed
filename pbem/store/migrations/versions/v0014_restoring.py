"""Memos, the seeds that games have given up, and holds on tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("tournament", sa.Column("held_at", sa.DateTime(timezone=True), nullable=True))
    op.add_column("tournament", sa.Column("hold_reason", sa.String(), nullable=True))
    op.create_table(
        "memo",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("code", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("facts", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("after", sa.String(), nullable=True),
        sa.Column("by_mail", sa.Boolean(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_memo"),
        sa.UniqueConstraint("code", name="uq_memo_code"),
    )
    op.create_index("ix_memo_kind", "memo", ["kind"])
    op.create_index("ix_memo_number", "memo", ["number"])
    op.create_table(
        "old_seed",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("seed", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("submission_id", name="pk_old_seed"),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submission.id"], name="fk_old_seed_submission_id"
        ),
    )
