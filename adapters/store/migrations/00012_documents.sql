-- +goose Up
CREATE TABLE documents (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    file_name TEXT NOT NULL,
    search_text TEXT NOT NULL,
    mime_type TEXT NOT NULL,
    document_type TEXT NOT NULL,
    size_bytes BIGINT NOT NULL,
    sha256 TEXT NOT NULL,
    author_kind TEXT NOT NULL,
    author_id TEXTID NOT NULL,
    author_name TEXT NOT NULL,
    reading_status TEXT NOT NULL,
    reading_reason TEXT NOT NULL,
    reading_pages BIGINT NOT NULL,
    reading_damaged BOOLEAN NOT NULL,
    reading_format TEXT NOT NULL,
    rereads BIGINT NOT NULL,
    deleted_at DATETIME,
    deleted_by TEXT,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
CREATE INDEX documents_claim ON documents (firm_id, claim_id, created_at, id);
CREATE INDEX documents_deleted ON documents (firm_id, updated_at, id) WHERE deleted_at IS NOT NULL;

-- Bytes that are being stored, or were, and have no document yet.
CREATE TABLE pending_blobs (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    blob_key TEXT NOT NULL,
    PRIMARY KEY (firm_id, id)
);

CREATE TABLE upload_links (
    id         TEXTID NOT NULL,
    firm_id    TEXTID NOT NULL REFERENCES firms (id),
    version    BIGINT NOT NULL,
    created_at DATETIME NOT NULL,
    updated_at DATETIME NOT NULL,
    claim_id TEXTID NOT NULL,
    claim_number TEXT NOT NULL,
    document_type TEXT NOT NULL,
    expires_at DATETIME NOT NULL,
    files BIGINT NOT NULL,
    PRIMARY KEY (firm_id, id),
    FOREIGN KEY (firm_id, claim_id) REFERENCES claims (firm_id, id)
);
