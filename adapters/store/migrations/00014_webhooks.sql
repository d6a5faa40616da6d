-- +goose Up
CREATE TABLE webhooks (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    url TEXT NOT NULL,
    description TEXT NOT NULL,
    events TEXT NOT NULL,
    enabled BOOLEAN NOT NULL,
    disabled_reason TEXT NOT NULL,
    failures_in_a_row INTEGER NOT NULL,
    failing_since DATETIME,
    sealed_secret TEXT NOT NULL,
    PRIMARY KEY (firm_id, id)
);

-- webhook_id is no foreign key: deleting a webhook must neither fail a change that is
-- publishing to it nor hold the writer for a month of history, which expires by itself.
CREATE TABLE webhook_deliveries (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    webhook_id TEXTID NOT NULL,
    event_id TEXT NOT NULL,
    event TEXT NOT NULL,
    status TEXT NOT NULL,
    next_attempt_at DATETIME,
    attempts TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (firm_id, id)
);
CREATE INDEX webhook_deliveries_history ON webhook_deliveries (firm_id, webhook_id, created_at, id);
CREATE INDEX webhook_deliveries_status ON webhook_deliveries (firm_id, webhook_id, status, created_at, id);
CREATE INDEX webhook_deliveries_due ON webhook_deliveries (firm_id, webhook_id, next_attempt_at, id) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX webhook_deliveries_age ON webhook_deliveries (firm_id, created_at);
