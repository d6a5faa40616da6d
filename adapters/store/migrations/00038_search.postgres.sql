-- +goose Up
CREATE INDEX claims_changed ON claims (firm_id, updated_at, id);
CREATE INDEX claims_search ON claims USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);

CREATE INDEX contacts_changed ON contacts (firm_id, updated_at, id);
CREATE INDEX contacts_search ON contacts USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX leads_changed ON leads (firm_id, updated_at, id);
CREATE INDEX leads_search ON leads USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);
CREATE INDEX notes_changed ON notes (firm_id, updated_at, id);
-- Notes are written far more often than searched, so theirs is brought up to date in small batches.
CREATE INDEX notes_search ON notes USING gin (search_text gin_trgm_ops) WITH (gin_pending_list_limit = 256);

CREATE INDEX documents_changed ON documents (firm_id, updated_at, id);
CREATE INDEX documents_search ON documents USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);
