-- +goose Up
-- The full-text index needs a lasting integer for each record, and VACUUM may renumber plain rowids.
CREATE TABLE search_keys (
    n         INTEGER PRIMARY KEY,
    firm_id   TEXTID NOT NULL,
    record_id TEXTID NOT NULL UNIQUE
);

-- Each newest-first index carries the text, so that scanning for a common term reads no rows.
CREATE INDEX claims_changed ON claims (firm_id, updated_at, id, status, team_id, search_text);
CREATE VIRTUAL TABLE claims_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1');
-- +goose StatementBegin
CREATE TRIGGER claims_search_insert AFTER INSERT ON claims BEGIN
    INSERT INTO search_keys (firm_id, record_id) VALUES (new.firm_id, new.id);
    INSERT INTO claims_search (rowid, words) VALUES (last_insert_rowid(), new.search_text);
END;
CREATE TRIGGER claims_search_update AFTER UPDATE OF search_text ON claims BEGIN
    UPDATE claims_search SET words = new.search_text WHERE rowid = (SELECT n FROM search_keys WHERE record_id = new.id);
END;
-- +goose StatementEnd

CREATE INDEX contacts_changed ON contacts (firm_id, updated_at, id, search_text);
CREATE VIRTUAL TABLE contacts_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1');
-- +goose StatementBegin
CREATE TRIGGER contacts_search_insert AFTER INSERT ON contacts BEGIN
    INSERT INTO search_keys (firm_id, record_id) VALUES (new.firm_id, new.id);
    INSERT INTO contacts_search (rowid, words) VALUES (last_insert_rowid(), new.search_text);
END;
CREATE TRIGGER contacts_search_update AFTER UPDATE OF search_text ON contacts BEGIN
    UPDATE contacts_search SET words = new.search_text WHERE rowid = (SELECT n FROM search_keys WHERE record_id = new.id);
END;
-- +goose StatementEnd
