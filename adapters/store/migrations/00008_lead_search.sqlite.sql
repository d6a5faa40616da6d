-- +goose Up
CREATE INDEX leads_changed ON leads (firm_id, updated_at, id, status, search_text);
CREATE VIRTUAL TABLE leads_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1');
-- +goose StatementBegin
CREATE TRIGGER leads_search_insert AFTER INSERT ON leads BEGIN
    INSERT INTO search_keys (firm_id, record_id) VALUES (new.firm_id, new.id);
    INSERT INTO leads_search (rowid, words) VALUES (last_insert_rowid(), new.search_text);
END;
CREATE TRIGGER leads_search_update AFTER UPDATE OF search_text ON leads BEGIN
    UPDATE leads_search SET words = new.search_text WHERE rowid = (SELECT n FROM search_keys WHERE record_id = new.id);
END;
-- +goose StatementEnd
