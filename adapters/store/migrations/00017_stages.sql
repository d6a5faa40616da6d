-- +goose Up
CREATE TABLE checklist_marks (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    item TEXT NOT NULL,
    waiver BOOLEAN NOT NULL,
    subject TEXT NOT NULL,
    reason TEXT NOT NULL,
    author_kind TEXT NOT NULL,
    author_id TEXTID NOT NULL,
    author_name TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX checklist_marks_claim ON checklist_marks (firm_id, claim_id, created_at, id);

CREATE TABLE checklist_switches (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    item TEXT NOT NULL,
    PRIMARY KEY (firm_id, id),
    UNIQUE (firm_id, item)
);
