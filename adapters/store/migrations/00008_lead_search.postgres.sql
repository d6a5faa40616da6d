-- +goose Up
CREATE INDEX leads_changed ON leads (firm_id, updated_at, id);
CREATE INDEX leads_search ON leads USING gin (search_text gin_trgm_ops) WITH (fastupdate = off);
