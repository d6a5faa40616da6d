-- +goose Up
-- A note is too long for its newest-first index to carry the text. It is never edited, so it needs one trigger.
CREATE INDEX notes_changed ON notes (firm_id, updated_at, id);
CREATE VIRTUAL TABLE notes_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1');
-- +goose StatementBegin
CREATE TRIGGER notes_search_insert AFTER INSERT ON notes BEGIN
    INSERT INTO search_keys (firm_id, record_id) VALUES (new.firm_id, new.id);
    INSERT INTO notes_search (rowid, words) VALUES (last_insert_rowid(), new.search_text);
END;
-- +goose StatementEnd

CREATE INDEX documents_changed ON documents (firm_id, updated_at, id, deleted_at, search_text);
CREATE VIRTUAL TABLE documents_search USING fts5 (words, content = '', contentless_delete = 1, detail = none, tokenize = 'trigram case_sensitive 1');
-- +goose StatementBegin
CREATE TRIGGER documents_search_insert AFTER INSERT ON documents BEGIN
    INSERT INTO search_keys (firm_id, record_id) VALUES (new.firm_id, new.id);
    INSERT INTO documents_search (rowid, words) VALUES (last_insert_rowid(), new.search_text);
END;
CREATE TRIGGER documents_search_update AFTER UPDATE OF search_text ON documents BEGIN
    UPDATE documents_search SET words = new.search_text WHERE rowid = (SELECT n FROM search_keys WHERE record_id = new.id);
END;
-- +goose StatementEnd
