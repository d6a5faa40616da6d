-- +goose Up
CREATE TABLE tasks (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    status TEXT NOT NULL,
    due_at DATETIME,
    urgency DATETIME, -- higher when due sooner; NULL once resolved
    completed_at DATETIME,
    assignee_id TEXTID,
    for_contract BOOLEAN NOT NULL,
    author_kind TEXT NOT NULL,
    author_id TEXTID NOT NULL,
    author_name TEXT NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id),
    FOREIGN KEY (firm_id, assignee_id) REFERENCES members (firm_id, id)
);
CREATE INDEX tasks_changed ON tasks (firm_id, updated_at, id);
CREATE INDEX tasks_status ON tasks (firm_id, status, updated_at, id);
CREATE INDEX tasks_claim ON tasks (firm_id, claim_id, updated_at, id);
CREATE INDEX tasks_due ON tasks (firm_id, urgency, id) WHERE urgency IS NOT NULL;
CREATE INDEX tasks_assignee_due ON tasks (firm_id, assignee_id, urgency, id) WHERE urgency IS NOT NULL;
