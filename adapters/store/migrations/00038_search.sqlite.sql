-- +goose Up
-- Each newest-first index carries the text, so that scanning for a common term reads no rows. A note's is too long.
CREATE INDEX claims_changed ON claims (firm_id, updated_at, id, search_lacks, status, team_id, search_text);
CREATE INDEX contacts_changed ON contacts (firm_id, updated_at, id, search_text);
CREATE INDEX leads_changed ON leads (firm_id, updated_at, id, status, search_text);
CREATE INDEX documents_changed ON documents (firm_id, updated_at, id, deleted_at, search_text);
CREATE INDEX notes_changed ON notes (firm_id, updated_at, id);

-- These indexes only ever grow. They name candidates, and a search checks each against the row as it now is.
CREATE VIRTUAL TABLE claims_search USING fts5 (grams, content = '', columnsize = 0, detail = none, tokenize = ascii);
CREATE VIRTUAL TABLE contacts_search USING fts5 (grams, content = '', columnsize = 0, detail = none, tokenize = ascii);
CREATE VIRTUAL TABLE leads_search USING fts5 (grams, content = '', columnsize = 0, detail = none, tokenize = ascii);
CREATE VIRTUAL TABLE notes_search USING fts5 (grams, content = '', columnsize = 0, detail = none, tokenize = ascii);
CREATE VIRTUAL TABLE documents_search USING fts5 (grams, content = '', columnsize = 0, detail = none, tokenize = ascii);
-- Small pages make for quick look-ups. Segments are merged many at a time, since a daily chore makes them one anyway.
INSERT INTO claims_search (claims_search, rank) VALUES ('pgsz', 900), ('automerge', 16), ('crisismerge', 64);
INSERT INTO contacts_search (contacts_search, rank) VALUES ('pgsz', 900), ('automerge', 16), ('crisismerge', 64);

-- The record behind each row of an index. VACUUM may renumber the records' own rowids.
CREATE TABLE search_keys (
    n         INTEGER PRIMARY KEY,
    record_id TEXTID NOT NULL
);

-- Texts wait here, where searches read them too, until there are enough to index together. That costs a fraction of one at a time.
CREATE TABLE search_backlog (
    kind        TEXT NOT NULL,
    firm_id     TEXTID NOT NULL,
    record_id   TEXTID NOT NULL,
    search_text TEXT NOT NULL
);

-- +goose StatementBegin
CREATE TRIGGER search_backlog_full AFTER INSERT ON search_backlog WHEN new.rowid >= 100 BEGIN
    INSERT INTO claims_search (rowid, grams)
        SELECT rowid + (SELECT coalesce(max(n), 0) FROM search_keys), grams(firm_id, search_text) FROM search_backlog WHERE kind = 'claims';
    INSERT INTO contacts_search (rowid, grams)
        SELECT rowid + (SELECT coalesce(max(n), 0) FROM search_keys), grams(firm_id, search_text) FROM search_backlog WHERE kind = 'contacts';
    INSERT INTO leads_search (rowid, grams)
        SELECT rowid + (SELECT coalesce(max(n), 0) FROM search_keys), grams(firm_id, search_text) FROM search_backlog WHERE kind = 'leads';
    INSERT INTO notes_search (rowid, grams)
        SELECT rowid + (SELECT coalesce(max(n), 0) FROM search_keys), grams(firm_id, search_text) FROM search_backlog WHERE kind = 'notes';
    INSERT INTO documents_search (rowid, grams)
        SELECT rowid + (SELECT coalesce(max(n), 0) FROM search_keys), grams(firm_id, search_text) FROM search_backlog WHERE kind = 'documents';
    INSERT INTO search_keys SELECT rowid + (SELECT coalesce(max(n), 0) FROM search_keys), record_id FROM search_backlog;
    DELETE FROM search_backlog;
END;

CREATE TRIGGER claims_search_insert AFTER INSERT ON claims BEGIN
    INSERT INTO search_backlog VALUES ('claims', new.firm_id, new.id, new.search_text);
END;
CREATE TRIGGER claims_search_update AFTER UPDATE OF search_text ON claims BEGIN
    INSERT INTO search_backlog VALUES ('claims', new.firm_id, new.id, new.search_text);
END;

CREATE TRIGGER contacts_search_insert AFTER INSERT ON contacts BEGIN
    INSERT INTO search_backlog VALUES ('contacts', new.firm_id, new.id, new.search_text);
END;
CREATE TRIGGER contacts_search_update AFTER UPDATE OF search_text ON contacts BEGIN
    INSERT INTO search_backlog VALUES ('contacts', new.firm_id, new.id, new.search_text);
END;

CREATE TRIGGER leads_search_insert AFTER INSERT ON leads BEGIN
    INSERT INTO search_backlog VALUES ('leads', new.firm_id, new.id, new.search_text);
END;
CREATE TRIGGER leads_search_update AFTER UPDATE OF search_text ON leads BEGIN
    INSERT INTO search_backlog VALUES ('leads', new.firm_id, new.id, new.search_text);
END;

CREATE TRIGGER notes_search_insert AFTER INSERT ON notes BEGIN
    INSERT INTO search_backlog VALUES ('notes', new.firm_id, new.id, new.search_text);
END;

CREATE TRIGGER documents_search_insert AFTER INSERT ON documents BEGIN
    INSERT INTO search_backlog VALUES ('documents', new.firm_id, new.id, new.search_text);
END;
CREATE TRIGGER documents_search_update AFTER UPDATE OF search_text ON documents BEGIN
    INSERT INTO search_backlog VALUES ('documents', new.firm_id, new.id, new.search_text);
END;
-- +goose StatementEnd
