-- +goose Up
-- The monthly statement reads when bots were disabled and enabled.
CREATE INDEX audit_entries_bots ON audit_entries (firm_id, created_at, id)
    WHERE operation IN ('update_bot', 'disable_my_bot', 'set_mcp_access', 'update_member');
