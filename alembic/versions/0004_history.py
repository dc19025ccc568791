"""What documents are compared by, and what approvals have taught."""

from alembic import op

revision = "0004"
down_revision = "0003"

SCHEMA = """
-- A mark is the digest of a fact, such as a vendor with an invoice number. `seq` is the document's.
CREATE TABLE marks (
    mark uuid NOT NULL,
    seq bigint NOT NULL,
    version integer NOT NULL,
    document_id uuid NOT NULL REFERENCES documents ON DELETE CASCADE,
    PRIMARY KEY (mark, seq, version)
);
CREATE INDEX marks_of_document ON marks (document_id);

-- OFFSET 0 keeps a plan that was cached while the table was small from reading every document.
CREATE VIEW saved_marks AS
SELECT m.*, d.filename FROM marks m, LATERAL (
    SELECT filename FROM documents
    WHERE id = m.document_id AND saved_version = m.version AND status NOT IN ('rejected', 'cancelled') OFFSET 0) d;

-- One row a vendor. Its pages hold all of `terms`, and `cue` is the one by which they find it.
CREATE TABLE lessons (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    workspace text NOT NULL REFERENCES workspaces,
    name_key text NOT NULL,
    lessons jsonb NOT NULL,
    cue text NOT NULL,
    terms text[] NOT NULL,
    document_id uuid NOT NULL REFERENCES documents ON DELETE CASCADE,
    taught_by text NOT NULL,
    taught_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (workspace, name_key)
);
CREATE INDEX lessons_by_cue ON lessons (workspace, cue);
CREATE INDEX lessons_of_document ON lessons (document_id);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA)
