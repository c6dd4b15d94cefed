"""Challenges and observers."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "challenge",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("challenger_id", sa.Integer(), nullable=False),
        sa.Column("opponent_id", sa.Integer(), nullable=True),
        sa.Column("scenario_id", sa.String(), nullable=False),
        sa.Column("side", sa.String(20), nullable=True),
        sa.Column("terms", sa.String(), nullable=False),
        sa.Column("state", sa.String(20), nullable=False),
        sa.Column("made_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_challenge"),
        sa.UniqueConstraint("name", name="uq_challenge_name"),
        sa.ForeignKeyConstraint(["challenger_id"], ["person.id"], "fk_challenge_challenger_id"),
        sa.ForeignKeyConstraint(["opponent_id"], ["person.id"], "fk_challenge_opponent_id"),
    )
    op.create_index("ix_challenge_challenger_id", "challenge", ["challenger_id"])
    op.create_index("ix_challenge_opponent_id", "challenge", ["opponent_id"])
    op.create_table(
        "observer",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("person_id", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("submission_id", sa.Integer(), nullable=False),
        sa.Column("saw_end", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_observer"),
        sa.UniqueConstraint("game_id", "person_id", name="uq_observer_game_id"),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], "fk_observer_game_id"),
        sa.ForeignKeyConstraint(["person_id"], ["person.id"], "fk_observer_person_id"),
    )
    op.create_index("ix_observer_person_id", "observer", ["person_id"])
