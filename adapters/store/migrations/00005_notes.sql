-- +goose Up
CREATE TABLE notes (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    author_kind TEXT NOT NULL,
    author_id TEXTID NOT NULL,
    author_name TEXT NOT NULL,
    search_text TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX notes_claim ON notes (firm_id, claim_id, created_at, id);
