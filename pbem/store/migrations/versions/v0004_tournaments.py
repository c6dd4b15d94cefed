"""Tournaments."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "tournament",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("data", sa.String(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_tournament"),
        sa.UniqueConstraint("name", name="uq_tournament_name"),
    )
    op.create_table(
        "board",
        sa.Column("game_id", sa.Integer(), nullable=False),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("entrant", sa.Integer(), nullable=False),
        sa.Column("mirror_id", sa.Integer(), nullable=True),
        sa.Column("nato_id", sa.Integer(), nullable=False),
        sa.Column("pact_id", sa.Integer(), nullable=False),
        sa.Column("counted", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["game.id"], name="fk_board_game_id"),
        sa.ForeignKeyConstraint(["mirror_id"], ["game.id"], name="fk_board_mirror_id"),
        sa.ForeignKeyConstraint(
            ["tournament_id"], ["tournament.id"], name="fk_board_tournament_id"
        ),
        sa.PrimaryKeyConstraint("game_id", name="pk_board"),
        sa.UniqueConstraint("tournament_id", "round", "entrant", name="uq_board_tournament_id"),
    )
