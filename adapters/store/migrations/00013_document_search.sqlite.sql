-- +goose Up
CREATE TABLE document_pages (
    n INTEGER PRIMARY KEY,
    firm_id TEXTID NOT NULL,
    document_id TEXTID NOT NULL,
    number BIGINT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (firm_id, document_id, number),
    FOREIGN KEY (firm_id, document_id) REFERENCES documents (firm_id, id)
);

-- Whole words, unlike the index of claims: a full page holds nearly every common trigram. Its rowid is a page's n.
-- For a length that is not listed under prefix, a search for a word's start first gathers every page that has it.
CREATE VIRTUAL TABLE document_words USING fts5 (
    words, content = '', detail = none, columnsize = 0, tokenize = 'ascii', prefix = '3 4 5 6 7 8 9 10 11 12 13 14 15 16'
);
-- Every search also names the firm, whose long list of pages can be skipped through only a page at a time.
INSERT INTO document_words (document_words, rank) VALUES ('pgsz', 500);
