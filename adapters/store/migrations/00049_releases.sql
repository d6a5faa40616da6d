-- +goose Up
-- Who sent or discarded what a restore had held back.
CREATE TABLE releases (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    discarded BOOLEAN NOT NULL,
    emails BIGINT NOT NULL,
    webhook_deliveries BIGINT NOT NULL,
    PRIMARY KEY (firm_id, id)
);

CREATE INDEX emails_held ON emails (firm_id, created_at, id) WHERE status = 'held';
CREATE INDEX webhook_deliveries_held ON webhook_deliveries (firm_id, created_at, id) WHERE status = 'held';
