-- +goose Up
CREATE TABLE imports (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    position BIGINT NOT NULL,
    row_count INTEGER NOT NULL,
    made INTEGER NOT NULL,
    already_here INTEGER NOT NULL,
    bad INTEGER NOT NULL,
    stateless INTEGER NOT NULL,
    nameless INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    kept INTEGER NOT NULL,
    author_kind TEXT NOT NULL,
    author_id TEXTID NOT NULL,
    author_name TEXT NOT NULL,
    worker_id TEXTID NOT NULL,
    via TEXT NOT NULL,
    file_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    source TEXT NOT NULL,
    strangers TEXT,
    matching TEXT NOT NULL,
    columns TEXT NOT NULL,
    PRIMARY KEY (firm_id, id)
);
CREATE INDEX imports_newest ON imports (firm_id, created_at, id);

CREATE TABLE import_receipts (
    firm_id   TEXTID NOT NULL,
    import_id TEXTID NOT NULL,
    line      INTEGER NOT NULL,
    row_key   TEXTID NOT NULL,
    digest    TEXT NOT NULL,
    record_id TEXTID NOT NULL,
    PRIMARY KEY (firm_id, import_id, line),
    UNIQUE (firm_id, row_key),
    FOREIGN KEY (firm_id, import_id) REFERENCES imports (firm_id, id)
);

CREATE TABLE import_bad_rows (
    firm_id   TEXTID NOT NULL,
    import_id TEXTID NOT NULL,
    line      INTEGER NOT NULL,
    problems  TEXT NOT NULL,
    cells     TEXT NOT NULL,
    PRIMARY KEY (firm_id, import_id, line),
    FOREIGN KEY (firm_id, import_id) REFERENCES imports (firm_id, id)
);

-- Removing a claim looks for what still refers to it.
CREATE INDEX requests_of_claim ON requests (firm_id, claim_id);
CREATE INDEX leads_of_claim ON leads (firm_id, claim_id) WHERE claim_id IS NOT NULL;
