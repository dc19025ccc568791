"""Sign-ins to the review desk, and the fields that a search can filter by."""

from alembic import op

revision = "0002"
down_revision = "0001"

SCHEMA = """
-- A link is a session that its first visitor exchanges for one of their own.
CREATE TABLE sessions (
    digest bytea PRIMARY KEY,
    kind text NOT NULL CHECK (kind IN ('link', 'cookie')),
    workspace text NOT NULL REFERENCES workspaces,
    role text NOT NULL CHECK (role IN ('submitter', 'reviewer', 'admin')),
    actor text NOT NULL,
    key_digest bytea REFERENCES api_keys (digest) ON DELETE CASCADE,
    expires_at timestamptz NOT NULL
);

-- `workspace` and `seq` repeat the document's, so that matches can be sorted before any document is read.
ALTER TABLE search_terms
    ADD workspace text, ADD seq bigint, ADD field_terms tsvector, ADD issue_date date, ADD total numeric;
UPDATE search_terms s SET workspace = d.workspace, seq = d.seq FROM documents d WHERE d.id = s.document_id;
ALTER TABLE search_terms ALTER workspace SET NOT NULL, ALTER seq SET NOT NULL;
CREATE INDEX search_by_field ON search_terms USING gin (field_terms) WHERE field_terms IS NOT NULL;
CREATE INDEX search_by_date ON search_terms (workspace, issue_date) INCLUDE (seq, total) WHERE issue_date IS NOT NULL;
CREATE INDEX search_by_total ON search_terms (workspace, total) INCLUDE (seq) WHERE total IS NOT NULL;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA)
