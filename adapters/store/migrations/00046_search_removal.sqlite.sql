-- +goose Up
-- Undoing an import is the one thing that removes these rows.
-- +goose StatementBegin
CREATE TRIGGER claims_search_delete AFTER DELETE ON claims BEGIN
    DELETE FROM claims_search WHERE rowid = (SELECT n FROM search_keys WHERE record_id = old.id);
    DELETE FROM search_keys WHERE record_id = old.id;
END;
CREATE TRIGGER contacts_search_delete AFTER DELETE ON contacts BEGIN
    DELETE FROM contacts_search WHERE rowid = (SELECT n FROM search_keys WHERE record_id = old.id);
    DELETE FROM search_keys WHERE record_id = old.id;
END;
CREATE TRIGGER leads_search_delete AFTER DELETE ON leads BEGIN
    DELETE FROM leads_search WHERE rowid = (SELECT n FROM search_keys WHERE record_id = old.id);
    DELETE FROM search_keys WHERE record_id = old.id;
END;
CREATE TRIGGER notes_search_delete AFTER DELETE ON notes BEGIN
    DELETE FROM notes_search WHERE rowid = (SELECT n FROM search_keys WHERE record_id = old.id);
    DELETE FROM search_keys WHERE record_id = old.id;
END;
-- +goose StatementEnd
