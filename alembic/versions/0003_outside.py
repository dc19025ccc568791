"""What passes between docagent and other systems: registrations, notifications, exports, and what inlets took."""

from alembic import op

revision = "0003"
down_revision = "0002"

SCHEMA = """
-- Filed under the file's hash and free of its text, so that it may outlive the document: the bill does too.
CREATE TABLE registrations (
    workspace text NOT NULL REFERENCES workspaces,
    sha256 bytea NOT NULL,
    origin uuid NOT NULL UNIQUE,
    marks uuid[] NOT NULL DEFAULT '{}',
    fingerprint bytea NOT NULL DEFAULT '',
    tries integer NOT NULL DEFAULT 0,
    open_tries integer NOT NULL DEFAULT 0 CHECK (open_tries BETWEEN 0 AND tries),
    refusals integer NOT NULL DEFAULT 0,
    tried_at timestamptz,
    registered_at timestamptz,
    reference text,
    remark text,
    differs boolean NOT NULL DEFAULT false,
    status text NOT NULL GENERATED ALWAYS AS (CASE
        WHEN registered_at IS NOT NULL THEN 'registered' WHEN open_tries > 0 THEN 'unconfirmed'
        WHEN remark IS NOT NULL THEN 'refused' ELSE 'unsent' END) STORED,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (workspace, sha256)
);
CREATE INDEX registrations_by_mark ON registrations USING gin (marks);

CREATE TABLE notifications (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    document_id uuid NOT NULL REFERENCES documents ON DELETE CASCADE,
    destination text NOT NULL,
    event text NOT NULL,
    version integer,
    review jsonb,
    error jsonb,
    created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    attempts integer NOT NULL DEFAULT 0,
    due_at timestamptz,
    sent_at timestamptz
);
CREATE INDEX notifications_of_document ON notifications (document_id);
CREATE INDEX notifications_due ON notifications (due_at) WHERE due_at IS NOT NULL;

-- Queues the news of a document's present state for each destination that wants it.
CREATE FUNCTION queue_notifications(d documents, only_untold boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    news text := CASE d.status WHEN 'waiting_human' THEN 'review_needed' ELSE d.status END;
    destinations jsonb := (SELECT policy -> 'notifications' FROM workspaces WHERE name = d.workspace);
BEGIN
    IF destinations IS NULL OR news NOT IN ('review_needed', 'completed', 'failed', 'refused', 'blocked')
       OR (news = 'completed' AND d.children <> '{}') THEN
        RETURN;
    END IF;
    INSERT INTO notifications (document_id, destination, event, version, review, error, due_at)
    SELECT d.id, key, news, d.version, CASE WHEN news = 'review_needed' THEN d.review END, d.error,
           now() + CASE WHEN news = 'blocked' THEN interval '15 minutes' ELSE interval '0' END
    FROM jsonb_each(destinations)
    WHERE coalesce(value -> 'events' ? news, true)
      AND NOT (only_untold AND EXISTS (
          SELECT FROM notifications WHERE document_id = d.id AND destination = key AND event = news));
END $$;

-- Whichever transaction brings a document to rest also queues the news, so none is lost and none repeated.
CREATE FUNCTION announce_rest() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM queue_notifications(NEW, NEW.status = 'blocked');
    RETURN NULL;
END $$;
CREATE TRIGGER announce_rest AFTER UPDATE OF status ON documents FOR EACH ROW
    WHEN (NEW.status <> OLD.status AND NEW.status NOT IN ('queued', 'running')) EXECUTE FUNCTION announce_rest();
CREATE TRIGGER announce_refusal AFTER INSERT ON documents FOR EACH ROW
    WHEN (NEW.status = 'refused') EXECUTE FUNCTION announce_rest();

CREATE TABLE exports (
    workspace text NOT NULL REFERENCES workspaces,
    batch integer NOT NULL,
    actor text NOT NULL,
    delivered_at timestamptz,
    PRIMARY KEY (workspace, batch)
);
CREATE TABLE exported (
    document_id uuid PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    version integer NOT NULL,
    workspace text NOT NULL,
    batch integer NOT NULL,
    seq bigint NOT NULL,
    FOREIGN KEY (workspace, batch) REFERENCES exports ON DELETE CASCADE
);
CREATE INDEX exported_by_batch ON exported (workspace, batch, seq);

-- Digests of what a watched folder or mailbox has handed over. They stay, so a deleted document does not come back.
CREATE TABLE taken (
    workspace text NOT NULL REFERENCES workspaces,
    inlet bytea NOT NULL,
    item bytea NOT NULL,
    PRIMARY KEY (workspace, inlet, item)
);

ALTER TABLE documents ADD COLUMN first_pages integer[];
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA)
