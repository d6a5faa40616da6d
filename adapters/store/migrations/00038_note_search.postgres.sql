-- +goose Up
CREATE INDEX notes_changed ON notes (firm_id, updated_at, id);
CREATE INDEX notes_search ON notes USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);

CREATE INDEX documents_changed ON documents (firm_id, updated_at, id);
CREATE INDEX documents_search ON documents USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);
