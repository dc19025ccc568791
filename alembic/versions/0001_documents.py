"""Workspaces, keys, documents, threads, runs and the queue."""

from alembic import op
from procrastinate.schema import SchemaManager

revision = "0001"
down_revision = None

SCHEMA = """
CREATE TABLE workspaces (
    name text PRIMARY KEY,
    policy jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO workspaces (name) VALUES ('default');

CREATE TABLE api_keys (
    id text PRIMARY KEY,
    digest bytea NOT NULL UNIQUE,
    workspace text NOT NULL REFERENCES workspaces,
    role text NOT NULL CHECK (role IN ('submitter', 'reviewer', 'admin', 'worker')),
    name text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    revoked_at timestamptz
);

-- `name` is the caller's thread_id. Checkpoints are filed under `id`, so workspaces cannot meet there.
CREATE TABLE threads (
    id uuid PRIMARY KEY,
    workspace text NOT NULL REFERENCES workspaces,
    name text NOT NULL,
    metadata jsonb NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (workspace, name)
);
CREATE INDEX threads_by_age ON threads (workspace, created_at);

CREATE TABLE runs (
    id uuid PRIMARY KEY,
    thread uuid NOT NULL REFERENCES threads ON DELETE CASCADE,
    assistant text NOT NULL,
    actor text NOT NULL,
    role text NOT NULL,
    command jsonb NOT NULL,
    metadata jsonb NOT NULL DEFAULT '{}',
    status text NOT NULL DEFAULT 'pending'
        CHECK (status IN ('pending', 'running', 'blocked', 'success', 'interrupted', 'error', 'cancelled')),
    error jsonb,
    lease uuid,
    attempts integer NOT NULL DEFAULT 0,
    blocks integer NOT NULL DEFAULT 0,
    not_before timestamptz,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    updated_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX one_open_run_a_thread ON runs (thread) WHERE status IN ('pending', 'running', 'blocked');
CREATE INDEX runs_of_thread ON runs (thread, created_at);

CREATE TABLE documents (
    id uuid PRIMARY KEY,
    seq bigint GENERATED ALWAYS AS IDENTITY,
    workspace text NOT NULL REFERENCES workspaces,
    sha256 bytea NOT NULL,
    filename text NOT NULL,
    media_type text,
    size bigint NOT NULL,
    thread uuid UNIQUE REFERENCES threads,
    parent_id uuid REFERENCES documents ON DELETE SET NULL,
    children uuid[] NOT NULL DEFAULT '{}',
    status text NOT NULL DEFAULT 'queued' CHECK (status IN
        ('queued', 'running', 'waiting_human', 'blocked', 'completed', 'rejected', 'failed', 'cancelled', 'refused')),
    error jsonb,
    lease uuid,
    version integer,
    saved_version integer,
    hold jsonb,
    review jsonb,
    approval jsonb,
    tags text[] NOT NULL DEFAULT '{}',
    notes text NOT NULL DEFAULT '',
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (workspace, sha256)
);
CREATE INDEX documents_by_age ON documents (workspace, seq);
CREATE INDEX documents_by_status ON documents (workspace, status, seq);
CREATE INDEX documents_by_parent ON documents (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE contents (
    document_id uuid PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    content bytea NOT NULL,
    page_count integer NOT NULL,
    scanned_pages integer[] NOT NULL
);
-- Stored compressed already.
ALTER TABLE contents ALTER content SET STORAGE EXTERNAL;

CREATE TABLE ocr_pages (
    document_id uuid NOT NULL REFERENCES documents ON DELETE CASCADE,
    number integer NOT NULL,
    reading integer NOT NULL CHECK (reading IN (1, 2)),
    page bytea NOT NULL,
    PRIMARY KEY (document_id, number)
);

CREATE TABLE analyses (
    document_id uuid NOT NULL REFERENCES documents ON DELETE CASCADE,
    version integer NOT NULL,
    analysis json NOT NULL,
    doubts jsonb NOT NULL DEFAULT '[]',
    author text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    saved_at timestamptz,
    PRIMARY KEY (document_id, version)
);

CREATE TABLE search_terms (
    document_id uuid PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    terms tsvector NOT NULL
);
CREATE INDEX search_terms_index ON search_terms USING gin (terms);

CREATE TABLE decisions (
    document_id uuid NOT NULL REFERENCES documents ON DELETE CASCADE,
    interrupt_id text NOT NULL,
    decision text NOT NULL CHECK (decision IN ('approve', 'reject', 'retry')),
    actor text NOT NULL,
    comment text NOT NULL,
    reasons jsonb NOT NULL,
    changes jsonb NOT NULL,
    version integer,
    decided_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (document_id, interrupt_id)
);

CREATE TABLE steps (
    id uuid PRIMARY KEY,
    workspace text NOT NULL,
    document_id uuid,
    run_id uuid,
    actor text NOT NULL,
    tool text NOT NULL,
    reason text NOT NULL,
    input json NOT NULL,
    output json,
    status text NOT NULL CHECK (status IN ('ok', 'error', 'denied')),
    error json,
    duration_ms real NOT NULL,
    started_at timestamptz NOT NULL
);
CREATE INDEX steps_of_document ON steps (document_id) WHERE document_id IS NOT NULL;
CREATE INDEX steps_of_run ON steps (run_id) WHERE run_id IS NOT NULL;

-- The checked data, for whoever reads it with SQL.
CREATE VIEW saved_documents AS
SELECT d.id AS document_id, d.workspace, d.filename, a.version, a.saved_at,
       a.analysis ->> 'document_type' AS document_type,
       a.analysis #>> '{fields,invoice_number,value}' AS invoice_number,
       (a.analysis #>> '{fields,issue_date,value}')::date AS issue_date,
       (a.analysis #>> '{fields,due_date,value}')::date AS due_date,
       a.analysis #>> '{fields,vendor_name,value}' AS vendor_name,
       a.analysis #>> '{fields,vendor_tax_id,value}' AS vendor_tax_id,
       a.analysis #>> '{fields,currency,value}' AS currency,
       (a.analysis #>> '{fields,subtotal,value}')::numeric AS subtotal,
       (a.analysis #>> '{fields,tax_total,value}')::numeric AS tax_total,
       (a.analysis #>> '{fields,total,value}')::numeric AS total,
       a.analysis
FROM documents d JOIN analyses a ON (a.document_id, a.version) = (d.id, d.saved_version)
WHERE d.status NOT IN ('rejected', 'cancelled');
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SchemaManager.get_schema())
    op.get_bind().exec_driver_sql(SCHEMA)
