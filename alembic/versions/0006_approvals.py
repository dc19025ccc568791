"""Approvals of an agent's tool calls."""

from alembic import op

revision = "0006"
down_revision = "0005"

SCHEMA = """
ALTER TABLE runs ADD interrupt_id text;

-- A run pauses once at most, so the run that asked is the key.
CREATE TABLE approvals (
    run_id uuid PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    tool text NOT NULL,
    arguments json NOT NULL,
    decision text CHECK (decision IN ('approve', 'reject')),
    actor text,
    comment text NOT NULL DEFAULT '',
    decided_at timestamptz,
    used_at timestamptz CHECK (used_at IS NULL OR decision = 'approve')
);
CREATE INDEX undecided_approvals ON approvals (run_id) WHERE decision IS NULL;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA)
