-- +goose Up
CREATE INDEX claims_changed ON claims (firm_id, updated_at, id);
CREATE INDEX claims_search ON claims USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);

CREATE INDEX contacts_changed ON contacts (firm_id, updated_at, id);
CREATE INDEX contacts_search ON contacts USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);
