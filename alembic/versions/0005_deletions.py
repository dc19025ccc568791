"""The trace of deleted documents."""

from alembic import op

revision = "0005"
down_revision = "0004"

SCHEMA = """
CREATE TABLE deletions (
    document_id uuid PRIMARY KEY,
    workspace text NOT NULL REFERENCES workspaces,
    actor text NOT NULL,
    deleted_at timestamptz NOT NULL DEFAULT now(),
    file_removed boolean NOT NULL DEFAULT false
);
CREATE INDEX deletions_unfinished ON deletions (document_id) WHERE NOT file_removed;
CREATE INDEX documents_by_child ON documents USING gin (children) WHERE children <> '{}';

-- A tool call may outlive the document that it is about, and must not bring its words back into the audit.
CREATE FUNCTION blank_step_of_deleted() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM deletions WHERE document_id = NEW.document_id) THEN
        NEW.reason = '';
        NEW.input = '{}';
        NEW.output = NULL;
        NEW.error = NULL;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER blank_if_deleted BEFORE INSERT ON steps FOR EACH ROW EXECUTE FUNCTION blank_step_of_deleted();
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA)
