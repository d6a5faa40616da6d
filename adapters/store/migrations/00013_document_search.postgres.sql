-- +goose Up
CREATE TABLE document_pages (
    n BIGINT GENERATED ALWAYS AS IDENTITY,
    firm_id TEXTID NOT NULL,
    document_id TEXTID NOT NULL,
    number BIGINT NOT NULL,
    text TEXT NOT NULL,
    words tsvector NOT NULL,
    PRIMARY KEY (firm_id, document_id, number),
    FOREIGN KEY (firm_id, document_id) REFERENCES documents (firm_id, id)
);

-- Whole words, unlike the index of claims: a full page holds nearly every common trigram.
CREATE INDEX document_words ON document_pages USING gin (words) WITH (fastupdate = off);
CREATE INDEX document_pages_latest ON document_pages (firm_id, n);
