-- +goose Up
-- What each record's passages were made from. Both tables can be made again from the records.
CREATE TABLE embedded_records (
    firm_id   TEXTID NOT NULL REFERENCES firms (id),
    kind      TEXTID NOT NULL,
    record_id TEXTID NOT NULL,
    model     TEXT NOT NULL,
    version   BIGINT NOT NULL,
    digest    TEXT NOT NULL,
    PRIMARY KEY (firm_id, kind, record_id)
);

CREATE TABLE passages (
    firm_id   TEXTID NOT NULL REFERENCES firms (id),
    kind      TEXTID NOT NULL,
    record_id TEXTID NOT NULL,
    n         BIGINT NOT NULL,
    model     TEXT NOT NULL,
    page      BIGINT NOT NULL,
    vector    BYTEA NOT NULL, -- a signed byte for each dimension
    text      TEXT NOT NULL,
    PRIMARY KEY (firm_id, kind, record_id, n)
);
