-- +goose Up
CREATE TABLE emails (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID,
    claim_number TEXT NOT NULL,
    message_id TEXT NOT NULL,
    from_name TEXT NOT NULL,
    from_address TEXT NOT NULL,
    reply_to_name TEXT NOT NULL,
    reply_to_address TEXT NOT NULL,
    to_address TEXT NOT NULL,
    cc TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    attachments TEXT NOT NULL,
    sealed_body TEXT NOT NULL,
    sender_kind TEXT NOT NULL,
    sender_id TEXTID NOT NULL,
    sender_name TEXT NOT NULL,
    requested_by TEXT,
    status TEXT NOT NULL,
    reason TEXT NOT NULL,
    transport TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    sent_at DATETIME,
    reports TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX emails_claim ON emails (firm_id, claim_id, created_at, id);
-- PostgreSQL does not take its order from the index above for IS NULL.
CREATE INDEX emails_account ON emails (firm_id, created_at, id) WHERE claim_id IS NULL;

CREATE TABLE blocked_addresses (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    address TEXTID NOT NULL,
    cause TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    UNIQUE (firm_id, address)
);
CREATE INDEX blocked_addresses_newest ON blocked_addresses (firm_id, created_at, id);

CREATE TABLE outbox (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_number TEXT NOT NULL,
    message_id TEXT NOT NULL,
    from_name TEXT NOT NULL,
    from_address TEXT NOT NULL,
    reply_to_name TEXT NOT NULL,
    reply_to_address TEXT NOT NULL,
    to_address TEXT NOT NULL,
    cc TEXT NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    attachments TEXT NOT NULL,
    PRIMARY KEY (firm_id, id)
);
CREATE INDEX outbox_newest ON outbox (firm_id, created_at, id);
