-- +goose Up
-- A firm's own entries: carriers that the directory lacks, and contacts that go ahead of the directory's.
CREATE TABLE carriers (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    name_key TEXTID NOT NULL,
    name TEXT NOT NULL,
    claims_phone TEXT NOT NULL DEFAULT '',
    claims_email TEXT NOT NULL DEFAULT '',
    claims_fax TEXT NOT NULL DEFAULT '',
    claims_mailing_address TEXT NOT NULL DEFAULT '',
    notes TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (firm_id, id),
    UNIQUE (firm_id, name_key)
);
