"""Moderators, their acts, and who has seen which side."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "moderator",
        sa.Column("address", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("address", name="pk_moderator"),
    )
    op.create_table(
        "intervention",
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("snapshot", sa.Integer(), nullable=True),
        sa.Column("corrections", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submission.id"], name="fk_intervention_submission_id"
        ),
        sa.PrimaryKeyConstraint("submission_id", name="pk_intervention"),
    )
    op.create_table(
        "seat_offer",
        sa.Column("seat_id", sa.Integer(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("moderator", sa.String(), nullable=True),
        sa.Column("reason", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"], name="fk_seat_offer_seat_id"),
        sa.PrimaryKeyConstraint("seat_id", name="pk_seat_offer"),
    )
    op.create_table(
        "takeback",
        sa.Column("seat_id", sa.Integer(), nullable=False),
        sa.Column("question", sa.Integer(), nullable=False),
        sa.Column("snapshot", sa.Integer(), nullable=False),
        sa.Column("refused", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"], name="fk_takeback_seat_id"),
        sa.PrimaryKeyConstraint("seat_id", name="pk_takeback"),
    )
    op.create_table(
        "seen",
        sa.Column("seat_id", sa.Integer(), nullable=False),
        sa.Column("mailbox", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"], name="fk_seen_seat_id"),
        sa.PrimaryKeyConstraint("seat_id", "mailbox", name="pk_seen"),
    )
    op.create_table(
        "alias",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("one", sa.String(), nullable=False),
        sa.Column("other", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_alias"),
    )
    op.create_index("ix_alias_one", "alias", ["one"])
    op.create_index("ix_alias_other", "alias", ["other"])
